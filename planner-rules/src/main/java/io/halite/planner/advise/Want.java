package io.halite.planner.advise;

import com.google.common.collect.Maps;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.route.Coverage;
import io.halite.planner.route.Question;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one shape needs of its host's layouts, or what a likely neighbour of it would. */
final class Want {
  /**
   * A dimension may have this many times the values of an expression of it, and still be preferred.
   */
  static final double GENERALITY = 40;

  /** For a way that leaves rows to the source, or that some runs may not allow. */
  private static final double DOUBT = 1000;

  private static final double RANGE_SHARE = 0.25;

  final Host host;
  final Shape shape;
  final double weight;
  final @Nullable Coverage ofCube;
  final @Nullable Coverage ofTable;

  /** By dimension, what the filters allow. */
  final Map<Integer, ValueSet> filters = new HashMap<>();

  /** What the source costs, and the tables that must be read beside any layout. */
  final double sourceCost;

  final double otherCost;

  /** The dimension by whose order only the first rows are wanted, or -1. */
  final int firstBy;

  private final Map<Integer, Double> rangeShares = new HashMap<>();

  Want(Host host, Shape shape, Site site) {
    this.host = host;
    this.shape = shape;
    weight = shape.query.runs();
    ModelMatch match = shape.in(host.wide);
    Question asked = shape.question;
    Question ofRows =
        shape.isDetail()
            ? asked
            : new Question(
                Question.Kind.GROUPS_FROM_TABLE, asked.block(), asked.keys(), asked.calls(), null);
    ofCube =
        match == null || shape.isDetail()
            ? null
            : forAnyDays(Coverage.of(match, asked, shape.bind));
    ofTable = match == null ? null : Coverage.of(match, ofRows, shape.bind);
    for (Coverage coverage : Stream.of(ofCube, ofTable).filter(Objects::nonNull).toList()) {
      coverage.needs().forEach(need -> need.ways().forEach(this::noteFilter));
    }
    filters.forEach(
        (dimension, values) -> {
          if (!values.isPoints()
              && shape.query.knowsValues()
              && host.wide.dimension(dimension) instanceof Expr.ColumnRef column
              && host.wide.fact().has(column.index())) {
            Relation.Table fact = shape.star.fact();
            rangeShares.put(
                dimension,
                site.scans.selectivity(
                    fact,
                    Exprs.conjuncts(
                        Constraints.toExpr(fact.columns().get(column.index()), values))));
          }
        });
    List<Expr.ColumnRef> first =
        match == null || asked.first() == null
            ? List.of()
            : match.stored().dimensions(asked.first().key());
    firstBy = match == null || first.isEmpty() ? -1 : match.stored().slot(first.get(0));
    otherCost = Costs.ofTablesBeside(shape, match, site);
    sourceCost = Costs.ofSource(shape, site);
  }

  /** A neighbour, which needs exactly these slots of a cube and filters as these two do. */
  Want(Want near, Want other, BitSet slots, double weight) {
    host = near.host;
    shape = near.shape;
    this.weight = weight;
    ofCube =
        new Coverage(
            List.of(new Coverage.Need(List.of(Coverage.Way.of(slots)), /* isFilter= */ false)));
    ofTable = null;
    filters.putAll(Maps.filterKeys(other.filters, slots::get));
    filters.putAll(near.filters);
    firstBy = -1;
    otherCost = near.otherCost;
    sourceCost = near.sourceCost;
  }

  private void noteFilter(Coverage.Way way) {
    if (way.values() != null) {
      filters.merge(
          way.slots().nextSetBit(0),
          way.values(),
          shape.query.knowsValues() ? ValueSet::intersect : (one, other) -> one);
    }
  }

  /** This run's range may be whole months, but the next one's need not be. */
  private @Nullable Coverage forAnyDays(@Nullable Coverage coverage) {
    if (coverage == null) {
      return null;
    }
    return new Coverage(
        Lists.map(
            coverage.needs(),
            need -> {
              List<Coverage.Way> fine =
                  Lists.filter(
                      need.ways(),
                      way ->
                          host.dimensions(way.slots()).stream()
                              .map(host::truncation)
                              .noneMatch(
                                  unit ->
                                      unit != null
                                          && (unit.months() > 0 || unit == TimeUnit.WEEK)));
              return need.isFilter() && !fine.isEmpty()
                  ? new Coverage.Need(fine, /* isFilter= */ true)
                  : need;
            }));
  }

  /** The share of rows that its filter on a dimension keeps; 1 if it has none. */
  double share(int dimension, ToDoubleFunction<Integer> distinct) {
    ValueSet values = filters.get(dimension);
    if (values == null) {
      return 1;
    }
    if (values.isPoints()) {
      return Math.min(
          1, Math.max(1, values.rangeCount()) / Math.max(1, distinct.applyAsDouble(dimension)));
    }
    return values.complement().isPoints() ? 1 : rangeShares.getOrDefault(dimension, RANGE_SHARE);
  }

  /**
   * The slots of the smallest layout that gives a coverage, by the product of its dimensions'
   * values.
   *
   * @param generality how much is forgiven a dimension or measure that other queries can use too
   */
  BitSet footprint(Coverage coverage, double generality, ToDoubleFunction<Integer> distinct) {
    BitSet slots = new BitSet();
    List<Coverage.Need> needs = new ArrayList<>(coverage.needs());
    needs.sort(Comparator.comparingInt(need -> need.ways().size()));
    for (Coverage.Need need : needs) {
      slots.or(
          Collections.min(
                  need.ways(),
                  Comparator.comparingDouble(way -> growth(way, slots, generality, distinct)))
              .slots());
    }
    // What a later need took may serve an earlier one too, as days serve for years.
    for (int slot : ((BitSet) slots.clone()).stream().toArray()) {
      slots.clear(slot);
      slots.set(
          slot,
          !needs.stream()
              .map(need -> need.in(slots))
              .allMatch(way -> way != null && !way.hasEdges() && !way.needsProof()));
    }
    return slots;
  }

  private double growth(
      Coverage.Way way, BitSet taken, double generality, ToDoubleFunction<Integer> distinct) {
    double growth = way.hasEdges() || way.needsProof() ? DOUBT : 1;
    for (int slot :
        way.slots().stream()
            .filter(each -> !taken.get(each) && each != host.rowCountSlot())
            .toArray()) {
      growth *=
          1.1
              * (host.isDimension(slot) ? Math.max(1, distinct.applyAsDouble(slot)) : 1)
              * (host.isSpecific(slot) ? generality : 1);
    }
    return growth;
  }
}
