package io.halite.planner.advise;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.model.Dimension;
import io.halite.model.LayoutEntity;
import io.halite.model.Measure;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.size.ModelSizes;
import io.halite.table.TableName;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A model that is widened by all that its shapes might use. Layouts are sets of its slots. */
final class Host {
  final Placement placement;
  final ResolvedModel wide;
  private final Site site;
  private final List<Set<Object>> excluded;
  private final Supplier<ModelSizes> sizes;
  private final Map<Integer, BitSet> determined = new HashMap<>();

  Host(Placement placement, Site site, boolean readsData) {
    this.placement = placement;
    this.site = site;
    Vocabulary vocabulary = new Vocabulary(placement.model(), site, readsData);
    placement.shapes().forEach(vocabulary::add);
    wide = vocabulary.widened();
    excluded = vocabulary.excluded();
    // Each shape leads to some dozens of sets of dimensions.
    sizes =
        Suppliers.memoize(
            () ->
                site.planner
                    .sizes()
                    .of(wide, site.version, site.execution)
                    .forMany(64 * placement.shapes().size()));
  }

  String name() {
    return wide.name();
  }

  /** The first call samples the data. */
  ModelSizes sizes() {
    site.execution.checkCancelled();
    return sizes.get();
  }

  /** Those that the model has now. */
  List<LayoutEntity> layouts() {
    Set<Long> kept = wide.model().indexPlan().layoutIds();
    return placement.isNew()
        ? List.of()
        : Lists.filter(
            placement.model().model().indexPlan().layouts(), layout -> kept.contains(layout.id()));
  }

  boolean isDimension(int slot) {
    return wide.measureId(slot) < 0;
  }

  /** The dimensions' ids among some slots, which are the same numbers. */
  List<Integer> dimensions(BitSet slots) {
    return slots.stream().filter(this::isDimension).boxed().toList();
  }

  List<Integer> measures(BitSet slots) {
    return slots.stream().map(wide::measureId).filter(id -> id >= 0).boxed().toList();
  }

  int rowCountSlot() {
    return wide.measureSlot(wide.model().rowCount().id());
  }

  /** A column, or a field of one. */
  static boolean isPlain(Expr value) {
    return value instanceof Expr.ColumnRef || Exprs.isCall(value, NestedFunction.FIELD);
  }

  /**
   * Whether it serves only the queries that spell it out, where a plainer one would serve others
   * too.
   */
  boolean isSpecific(int slot) {
    if (isDimension(slot)) {
      TimeUnit unit = truncation(slot);
      return !isPlain(wide.dimension(slot)) && unit != TimeUnit.DAY;
    }
    AggregateCall call = wide.measure(wide.measureId(slot));
    return call.filter() != null
        || call.arguments().stream().anyMatch(argument -> Exprs.isCall(argument, Logic.CASE));
  }

  /** The unit of a dimension that is a DATE_TRUNC. */
  @Nullable TimeUnit truncation(int dimension) {
    Expr value = wide.dimension(dimension);
    while (value instanceof Call call
        && (call.function() == Cast.CAST || call.function() == TimeFunction.FROM_LOCAL)) {
      value = call.argument(0);
    }
    return value instanceof Call call
            && call.function() == TimeFunction.DATE_TRUNC
            && Exprs.valueOf(call.argument(0)) instanceof String unit
        ? TimeFunction.unit(unit)
        : null;
  }

  /** The measures whose state is one number. */
  BitSet cheapMeasures() {
    BitSet slots = new BitSet();
    for (Measure measure : wide.model().measures()) {
      if (measure.stateType().isExact() || measure.stateType().isFloating()) {
        slots.set(wide.measureSlot(measure.id()));
      }
    }
    return slots;
  }

  /**
   * With each of the {@code wanted} dimensions that adds no row, as a country adds none to its
   * cities.
   */
  BitSet closure(BitSet slots, BitSet wanted) {
    BitSet closed = new BitSet();
    dimensions(slots)
        .forEach(dimension -> closed.or(determined.computeIfAbsent(dimension, this::determinedBy)));
    closed.and(wanted);
    BitSet columns =
        Exprs.columns(
            Lists.filter(
                Lists.map(dimensions(slots), wide::dimension), Expr.ColumnRef.class::isInstance));
    // An expression of what is there already is computed when asked.
    dimensions(closed).stream()
        .filter(dimension -> Conjuncts.isWithin(wide.dimension(dimension), columns))
        .forEach(closed::clear);
    closed.or(slots);
    return closed;
  }

  private BitSet determinedBy(int dimension) {
    BitSet others = new BitSet();
    for (Dimension other : wide.model().dimensions()) {
      others.set(other.id(), sizes().determines(dimension, other.id()));
    }
    return others;
  }

  /** Whether the model's {@code exclude} rules out an aggregate index of these dimensions. */
  boolean excludes(List<Integer> dimensions) {
    if (excluded.isEmpty()) {
      return false;
    }
    List<Expr> implied = wide.partitioning() == null ? List.of() : wide.partitioning().thenBy();
    Set<Object> keys = new HashSet<>(Lists.map(dimensions, wide::dimension));
    keys.addAll(implied);
    return excluded.stream().anyMatch(set -> Sets.union(set, Set.copyOf(implied)).equals(keys));
  }

  /** About what a new model stores beside its layouts: a byte for each key that each run saw. */
  long overheadBytes() {
    if (!placement.isNew()) {
      return 0;
    }
    Map<TableName, Long> rows = new HashMap<>();
    placement
        .shapes()
        .forEach(
            shape ->
                shape
                    .star
                    .links()
                    .forEach(link -> rows.put(link.table().name(), site.rows(link.table()))));
    long bytes = 0;
    for (FlatTable.Lookup lookup : wide.flat().lookups()) {
      bytes += sizes().segments() * rows.getOrDefault(lookup.member().table().name(), 0L);
    }
    return bytes;
  }
}
