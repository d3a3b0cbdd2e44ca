package io.halite.planner.route;

import com.google.common.math.LongMath;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.Times;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.type.Bounds;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The conjuncts that a segment's bounds can decide. One that holds for a whole run is dropped for
 * it, so a range of whole segments needs no time dimension.
 */
final class PartitionFilter {
  /**
   * A conjunct on something that never falls as {@code base}, the partition value or time, rises.
   */
  private record Test(Expr conjunct, Constraint constraint, Expr base, ValueSet rejected) {}

  private final @Nullable Partitioning partitioning;
  private final List<Test> tests = new ArrayList<>();
  private final List<Expr> others = new ArrayList<>();

  /** For some columns of the second partition level, by position, the values that may pass. */
  private final Map<Integer, ValueSet> levels = new HashMap<>();

  /** Every partition value that may pass. It rules most runs out with nothing to evaluate. */
  private ValueSet possible = ValueSet.ALL;

  /** {@code canonical} writes a conjunct with the columns that the partitioning uses. */
  PartitionFilter(
      @Nullable Partitioning partitioning, UnaryOperator<Expr> canonical, List<Expr> conjuncts) {
    this.partitioning = partitioning;
    for (Expr conjunct : conjuncts) {
      Test test =
          partitioning == null ? null : test(conjunct, canonical.apply(conjunct), partitioning);
      if (test == null) {
        others.add(conjunct);
        if (partitioning != null && !partitioning.thenBy().isEmpty()) {
          noteLevel(Constraints.of(canonical.apply(conjunct)), partitioning.thenBy());
        }
      } else {
        tests.add(test);
      }
    }
    if (partitioning != null
        && !tests.isEmpty()
        && partitioning.value() instanceof Expr.ColumnRef column) {
      possible = Constraints.byColumn(conjuncts).getOrDefault(column.index(), ValueSet.ALL);
    }
  }

  private void noteLevel(@Nullable Constraint constraint, List<Expr> thenBy) {
    if (constraint != null && thenBy.contains(constraint.expression())) {
      levels.merge(
          thenBy.indexOf(constraint.expression()), constraint.values(), ValueSet::intersect);
    }
  }

  private static @Nullable Test test(Expr conjunct, Expr canonical, Partitioning partitioning) {
    if (!Exprs.contains(canonical, partitioning.value()::equals)) {
      return null;
    }
    Constraint constraint = Constraints.of(canonical);
    Expr part = constraint == null ? null : constraint.expression();
    while (part != null
        && !part.equals(partitioning.value())
        && !part.equals(partitioning.time())) {
      part = risingOperand(part);
    }
    return constraint == null || part == null
        ? null
        : new Test(conjunct, constraint, part, constraint.values().complement());
  }

  private static @Nullable Expr risingOperand(Expr expression) {
    if (!(expression instanceof Expr.Call call) || Exprs.canFail(call)) {
      return null;
    }
    if (call.function() == Cast.CAST
        && isDateOrTimestamp(call)
        && isDateOrTimestamp(call.argument(0))) {
      return call.argument(0);
    }
    boolean isYear =
        call.function() == TimeFunction.EXTRACT
            && call.argument(0).equals(Exprs.literal(TimeField.YEAR.text()));
    return isYear
            || (call.function() == TimeFunction.DATE_TRUNC && Exprs.isConstant(call.argument(0)))
        ? call.argument(1)
        : null;
  }

  private static boolean isDateOrTimestamp(Expr expression) {
    return expression.type().kind() == TypeKind.DATE
        || expression.type().kind() == TypeKind.TIMESTAMP;
  }

  /** The conjuncts that say nothing of the partition column, or nothing that bounds can decide. */
  List<Expr> others() {
    return others;
  }

  /** The conjuncts that only some of a run's rows may pass; null if none passes them all. */
  @Nullable List<Expr> undecided(CubeState.FreshRun fresh) {
    if (!allowsValues(fresh.range())) {
      return null;
    }
    Run run = fresh.run();
    if (tests.isEmpty()) {
      return List.of();
    }
    if (!possible.overlaps(run.partitionValues())) {
      return null;
    }
    List<Expr> undecided = new ArrayList<>();
    for (Test test : tests) {
      Bounds bounds = through(test, isTime(test) ? run.partitionTimes() : run.partitionValues());
      if (!test.constraint.values().overlaps(bounds)) {
        return null;
      }
      if (test.rejected.overlaps(bounds)) {
        undecided.add(test.conjunct);
      }
    }
    return undecided;
  }

  /** Whether a row in this range may pass. */
  boolean allows(SegmentRange range) {
    return allowsValues(range) && allows(Cells.times(range));
  }

  private boolean allowsValues(SegmentRange range) {
    if (partitioning != null && !levels.isEmpty()) {
      for (Map.Entry<Integer, ValueSet> level : levels.entrySet()) {
        if (!level.getValue().contains(partitioning.valueOf(range, level.getKey()))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether a row at one of these partition times may pass. */
  boolean allows(ValueSet times) {
    List<Bounds> pieces =
        new ArrayList<>(times.hasNull() ? List.of(new Bounds(null, null, true, false)) : List.of());
    for (int i = 0; i < times.rangeCount(); i++) {
      ValueSet.Range range = times.rangeAt(i);
      Object last =
          range.high() instanceof Long end && !range.includesHigh()
              ? (Object) (end - 1)
              : range.high();
      pieces.add(new Bounds(range.low(), last, false, true));
    }
    return pieces.stream()
        .anyMatch(
            piece ->
                tests.stream()
                    .allMatch(
                        test ->
                            test.constraint
                                .values()
                                .overlaps(
                                    through(
                                        test, isTime(test) ? piece : values(piece, test.base)))));
  }

  private boolean isTime(Test test) {
    return partitioning != null && test.base.equals(partitioning.time());
  }

  /** Bounds of the partition value, from those of its time. */
  private static Bounds values(Bounds times, Expr value) {
    return switch (value.type().kind()) {
      case DATE -> map(times, Times::day, Times::day);
      // No zone is a day away from UTC.
      case TIMESTAMP_TZ ->
          map(
              times,
              micros -> LongMath.saturatedSubtract(micros, Times.DAY),
              micros -> LongMath.saturatedAdd(micros, Times.DAY));
      default -> Bounds.UNKNOWN;
    };
  }

  private static Bounds map(Bounds bounds, LongUnaryOperator low, LongUnaryOperator high) {
    return new Bounds(
        bounds.min() instanceof Long min ? low.applyAsLong(min) : null,
        bounds.max() instanceof Long max ? high.applyAsLong(max) : null,
        bounds.mayHaveNull(),
        bounds.mayHaveValue());
  }

  /** Bounds of the tested expression, from those of its base. */
  private static Bounds through(Test test, Bounds base) {
    Expr tested = test.constraint.expression();
    if (tested.equals(test.base)) {
      return base;
    }
    LongUnaryOperator at =
        value ->
            (Long)
                Objects.requireNonNull(
                    Evaluators.evaluate(
                        Exprs.replace(
                            tested,
                            part ->
                                part.equals(test.base)
                                    ? Exprs.literal(value, part.type())
                                    : null)));
    return map(base, at, at);
  }
}
