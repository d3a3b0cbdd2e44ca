package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.summary.Reading;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.route.Coverage;
import io.halite.planner.size.Size;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A layout of a host: a cube's or a table index's, present or not. */
final class LayoutProposal implements Proposal {
  /** A cube's column is searched if the rows that agree on those before it are this many. */
  private static final int LEAST_STRETCH = 24;

  private static final int SHARD_ROWS = 250_000;
  private static final int LEAST_SHARDS = 4;

  /** Shards and Bloom filters are for columns with at least this many values. */
  private static final int MANY_VALUES = 1000;

  private final Host host;
  private final BitSet slots = new BitSet();
  private final double appeal;
  private final Supplier<Size> size;

  /** With its id only if it {@link #exists}. */
  final LayoutEntity layout;

  final List<Integer> measures;
  final boolean exists;

  private LayoutProposal(
      Host host,
      LayoutEntity layout,
      List<Integer> measures,
      boolean exists,
      double appeal,
      @Nullable Size built) {
    this.host = host;
    this.layout = layout;
    this.measures = measures;
    this.exists = exists;
    this.appeal = appeal;
    layout.dimensions().forEach(slots::set);
    measures.forEach(id -> slots.set(host.wide.measureSlot(id)));
    size = built != null ? () -> built : Suppliers.memoize(this::estimate);
  }

  /** {@code built} is null unless its files stand for all the data. */
  static LayoutProposal present(Host host, LayoutEntity layout, @Nullable Size built) {
    return new LayoutProposal(
        host,
        layout,
        host.wide.model().indexPlan().indexOf(layout).measures(),
        /* exists= */ true,
        1,
        built);
  }

  /**
   * A cube for some wants. The dimensions of which most of them pick single values lead, then those
   * with ranges. Otherwise those with fewer values come first, which compresses best.
   */
  static LayoutProposal cube(
      Host host,
      BitSet slots,
      List<Want> wants,
      ToDoubleFunction<Integer> distinct,
      double appeal) {
    List<Integer> order = new ArrayList<>(host.dimensions(slots));
    Map<Integer, Double> picked = weights(wants, ValueSet::isPoints);
    Map<Integer, Double> filtered = weights(wants, values -> true);
    order.sort(
        Comparator.<Integer>comparingDouble(dimension -> -picked.getOrDefault(dimension, 0.0))
            .thenComparingDouble(dimension -> -filtered.getOrDefault(dimension, 0.0))
            .thenComparingDouble(distinct));
    BitSet stored = (BitSet) slots.clone();
    stored.set(host.rowCountSlot());
    return new LayoutProposal(
        host,
        new LayoutEntity(0, order, List.of(), List.of()),
        host.measures(stored),
        /* exists= */ false,
        appeal,
        null);
  }

  /**
   * A table index that is sorted for one want; null if that neither filters nor takes the first
   * rows.
   */
  static @Nullable LayoutProposal table(
      Want want, BitSet slots, ToDoubleFunction<Integer> distinct) {
    List<Integer> columns = want.host.dimensions(slots);
    List<Integer> filtered = Lists.filter(columns, column -> want.share(column, distinct) < 1);
    List<Integer> sortBy = new ArrayList<>();
    filtered.stream()
        .min(Comparator.comparingDouble(column -> want.share(column, distinct)))
        .ifPresent(sortBy::add);
    boolean points = sortBy.isEmpty() || requireNonNull(want.filters.get(sortBy.get(0))).isPoints();
    if (points && columns.contains(want.firstBy) && !sortBy.contains(want.firstBy)) {
      sortBy.add(want.firstBy);
    }
    if (sortBy.isEmpty()) {
      return null;
    }
    LayoutEntity layout = new LayoutEntity(0, columns, List.of(), List.of(), sortBy, List.of());
    return new LayoutProposal(want.host, layout, List.of(), /* exists= */ false, 1, null);
  }

  /** By dimension, how often it has such a filter. */
  private static Map<Integer, Double> weights(List<Want> wants, Predicate<ValueSet> test) {
    Map<Integer, Double> weights = new HashMap<>();
    for (Want want : wants) {
      Maps.filterValues(want.filters, test::test)
          .keySet()
          .forEach(dimension -> weights.merge(dimension, want.weight, Double::sum));
    }
    return weights;
  }

  /**
   * The same, where the wants that its order does not help can find their rows too: by shards of
   * the key that they most often look up, and in a table index by Bloom filters of any others.
   */
  LayoutProposal withLookups(List<Want> wants) {
    if (layout.order().isEmpty() || rows() < (double) SHARD_ROWS * LEAST_SHARDS) {
      return this;
    }
    List<Want> unhelped =
        Lists.filter(wants, want -> !want.filters.containsKey(layout.order().get(0)));
    Map<Integer, Double> picked = weights(unhelped, ValueSet::isPoints);
    List<Integer> keys =
        Lists.filter(
            layout.dimensions(),
            dimension -> picked.containsKey(dimension) && distinct(dimension) >= MANY_VALUES);
    if (keys.isEmpty()) {
      return this;
    }
    keys.sort(Comparator.comparingDouble(dimension -> -picked.getOrDefault(dimension, 0.0)));
    List<Integer> bloom = layout.isTable() ? keys : List.of();
    LayoutEntity sharded =
        new LayoutEntity(
            0,
            layout.dimensions(),
            keys.subList(0, 1),
            List.of(),
            layout.sortBy(),
            List.copyOf(bloom));
    return new LayoutProposal(host, sharded, measures, /* exists= */ false, appeal, null);
  }

  boolean isAdvised() {
    return !exists || host.placement.model().model().indexPlan().isAdvised(layout);
  }

  @Override
  public Host host() {
    return host;
  }

  boolean covers(Want want) {
    Coverage coverage = layout.isTable() ? want.ofTable : want.ofCube;
    if (coverage == null || !want.host.equals(host)) {
      return false;
    }
    for (Coverage.Need need : coverage.needs()) {
      if (need.in(slots) == null) {
        return false;
      }
    }
    return true;
  }

  boolean leavesEdges(Want want) {
    return want.ofCube != null
        && want.ofCube.needs().stream()
            .map(need -> need.in(slots))
            .anyMatch(way -> way != null && way.hasEdges());
  }

  @Override
  public @Nullable Reading read(Want want) {
    if (!covers(want)) {
      return null;
    }
    Reading own = layout.isTable() ? readTable(want) : readCube(want);
    double edges = leavesEdges(want) ? Costs.EDGES_SHARE * want.sourceCost : 0;
    return new Reading(own.cost() + edges + want.otherCost, own.rows());
  }

  private Reading readCube(Want want) {
    double rows = rows();
    double share = shardShare(want);
    double searches = 0;
    List<Integer> order = layout.dimensions();
    for (int i = 0; i < order.size(); i++) {
      double kept = want.share(order.get(i), this::distinct);
      if (kept < 1) {
        double stretches = (double) host.sizes().rows(order.subList(0, i));
        if (i > 0 && stretches * LEAST_STRETCH > rows) {
          break;
        }
        searches += stretches * share;
        // Filters on a year and on its month are not independent.
        share =
            Math.min(
                share,
                Math.max(
                    share * kept,
                    1.0 / (double) Math.max(1, host.sizes().distinct(order.subList(0, i + 1)))));
      }
    }
    return new Reading(Costs.CUBE_QUERY + searches * Costs.SEARCH + rows * share, rows * share);
  }

  private Reading readTable(Want want) {
    double share = 1;
    for (int column : layout.sortBy()) {
      ValueSet values = want.filters.get(column);
      if (column == want.firstBy && layout.sortBy().containsAll(want.filters.keySet())) {
        share = 0;
      }
      share *= want.share(column, this::distinct);
      if (values == null || !values.isPoints()) {
        break;
      }
    }
    double rows = rows() * share * shardShare(want);
    for (int column : layout.bloom()) {
      if (want.filters.containsKey(column) && want.filters.get(column).isPoints()) {
        rows = Math.min(rows, rows() * want.share(column, this::distinct) * Lookups.ROW_GROUP_ROWS);
      }
    }
    rows =
        Math.min(
            rows(), Math.max(rows, (double) Lookups.PAGE_ROWS * (double) host.sizes().segments()));
    return new Reading(Costs.CUBE_QUERY * 2 + rows * Costs.TABLE_INDEX_ROW, rows);
  }

  private double shardShare(Want want) {
    double keys = layout.shardBy().isEmpty() ? Double.POSITIVE_INFINITY : 1;
    for (int dimension : layout.shardBy()) {
      ValueSet values = want.filters.get(dimension);
      keys *=
          values != null && values.isPoints()
              ? Math.max(1, values.rangeCount())
              : Double.POSITIVE_INFINITY;
    }
    return Math.min(
        1,
        keys
            / Math.max(
                LEAST_SHARDS, rows() / (double) Math.max(1, host.sizes().segments()) / SHARD_ROWS));
  }

  private double distinct(int dimension) {
    return (double) host.sizes().distinct(List.of(dimension));
  }

  double rows() {
    return (double)
        (layout.isTable() ? host.sizes().flatRows() : host.sizes().rows(layout.dimensions()));
  }

  private Size estimate() {
    if (layout.isTable()) {
      return host.sizes().table(layout.dimensions(), layout.sortBy(), layout.bloom());
    }
    return host.sizes().aggregate(layout.dimensions(), measures);
  }

  @Override
  public Size size() {
    return size.get();
  }

  @Override
  public double leastBytes() {
    return rows() / 4;
  }

  @Override
  public double appeal() {
    return appeal;
  }
}
