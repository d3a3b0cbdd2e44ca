package io.halite.planner.route;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.segment.SegmentRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fact rows that are in some segments' ranges, or else those that are {@code outside} them. */
record Cells(List<SegmentRange> ranges, boolean outside) {
  static final Cells ALL = new Cells(List.of(), true);

  /** The partition times of a segment's rows. */
  static ValueSet times(SegmentRange range) {
    return switch (range.kind()) {
      case ALL -> ValueSet.ALL;
      case NULLS -> ValueSet.NULL;
      case TIME ->
          ValueSet.range(
              range.start() == Long.MIN_VALUE ? null : range.start(),
              true,
              range.end() == Long.MAX_VALUE ? null : range.end(),
              false);
    };
  }

  /** The partition times of any of their rows. */
  static ValueSet times(List<SegmentRange> ranges) {
    if (ranges.size() <= 1) {
      return ranges.isEmpty() ? ValueSet.NONE : times(ranges.get(0));
    }
    int half = ranges.size() / 2;
    return times(ranges.subList(0, half)).union(times(ranges.subList(half, ranges.size())));
  }

  /** Conjuncts that are true on just these rows. */
  List<Expr> conjuncts(Partitioning partitioning) {
    Map<List<@Nullable String>, List<SegmentRange>> byValues = new LinkedHashMap<>();
    ranges.forEach(r -> byValues.computeIfAbsent(r.values(), absent -> new ArrayList<>()).add(r));
    ValueSet forAnyValues =
        times(Objects.requireNonNullElse(byValues.remove(List.of()), List.of()));
    Map<ValueSet, List<SegmentRange>> byTimes = new LinkedHashMap<>();
    for (List<SegmentRange> same : byValues.values()) {
      byTimes.computeIfAbsent(times(same), absent -> new ArrayList<>()).add(same.get(0));
    }
    List<Expr> alternatives = new ArrayList<>();
    byTimes.forEach(
        (times, same) -> {
          if (!forAnyValues.containsAll(times)) {
            alternatives.add(
                Exprs.and(
                    Constraints.toExpr(partitioning.time(), times), hasValues(same, partitioning)));
          }
        });
    Expr atTimes =
        Constraints.toExpr(partitioning.time(), outside ? forAnyValues.complement() : forAnyValues);
    if (alternatives.isEmpty()) {
      return Exprs.conjuncts(atTimes);
    }
    Expr any = Exprs.or(alternatives);
    return Exprs.conjuncts(
        outside ? Exprs.and(atTimes, Exprs.test(Logic.IS_NOT_TRUE, any)) : Exprs.or(atTimes, any));
  }

  /** Those that differ only in the last column make one IN list. */
  private static Expr hasValues(List<SegmentRange> ranges, Partitioning partitioning) {
    int last = partitioning.thenBy().size() - 1;
    Map<List<@Nullable String>, List<SegmentRange>> byOthers = new LinkedHashMap<>();
    for (SegmentRange range : ranges) {
      byOthers
          .computeIfAbsent(range.values().subList(0, last), absent -> new ArrayList<>())
          .add(range);
    }
    List<Expr> alternatives = new ArrayList<>();
    for (List<SegmentRange> same : byOthers.values()) {
      List<Expr> tests = new ArrayList<>();
      for (int level = 0; level <= last; level++) {
        List<Object> values = new ArrayList<>();
        for (SegmentRange range : same) {
          Object value = partitioning.valueOf(range, level);
          if (value != null) {
            values.add(value);
          }
        }
        ValueSet wanted = ValueSet.of(values).withNull(values.size() < same.size());
        tests.add(Constraints.toExpr(partitioning.thenBy().get(level), wanted));
      }
      alternatives.add(Exprs.and(tests));
    }
    return Exprs.or(alternatives);
  }
}
