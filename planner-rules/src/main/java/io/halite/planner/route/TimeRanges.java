package io.halite.planner.route;

import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.Times;
import io.halite.planner.match.TimeGrain;
import io.halite.type.TypeKind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * Splits a filter on a time into the whole buckets of a dimension, and the edges left over.
 *
 * <pre>
 * ts &gt;= '01-01 08:00' AND ts &lt; '01-05'
 *
 * day &gt;= '01-02' AND day &lt; '01-05' on the cube, and ts &lt; '01-02' on the source
 * </pre>
 */
final class TimeRanges {
  /**
   * About 100,000 years from 1970. Arithmetic on the ends of a range within that cannot overflow.
   */
  private static final long FARTHEST = Long.MAX_VALUE / 3;

  /** {@code edges} is null where the range fits the grain. */
  record Split(Expr onCube, @Nullable Expr edges) {}

  private TimeRanges() {}

  /** Null if the constraint is not on the grain's time, or holds no whole bucket. */
  static @Nullable Split split(Constraint constraint, TimeGrain grain) {
    ValueSet wanted = ValueSet.NONE.withNull(constraint.values().hasNull());
    ValueSet whole = wanted;
    for (int i = 0; i < constraint.values().rangeCount(); i++) {
      ValueSet.Range range = constraint.values().rangeAt(i);
      Long start =
          range.low() == null
              ? null
              : cut(range.low(), !range.includesLow(), constraint.expression(), grain);
      Long end =
          range.high() == null
              ? null
              : cut(range.high(), range.includesHigh(), constraint.expression(), grain);
      if ((range.low() != null && start == null)
          || (range.high() != null && end == null)
          || (start == null && end == null)) {
        return null;
      }
      wanted = wanted.union(ValueSet.range(start, true, end, false));
      whole =
          whole.union(
              ValueSet.range(
                  start == null ? null : grain.buckets().ceiling(start),
                  true,
                  end == null ? null : grain.buckets().floor(end),
                  false));
    }
    if (whole.rangeCount() == 0) {
      return null;
    }
    ValueSet edges = wanted.intersect(whole.complement());
    return new Split(
        Constraints.toExpr(grain.start(), whole),
        edges.isEmpty() ? null : Constraints.toExpr(grain.time(), edges));
  }

  /**
   * The grain's time that parts the values before this one, or up to and with it, from the rest.
   */
  private static @Nullable Long cut(
      Object value, boolean after, Expr constrained, TimeGrain grain) {
    long unit = constrained.type().kind() == TypeKind.DATE ? Times.DAY : 1;
    if (!(value instanceof Long point) || point > FARTHEST / unit || point < -FARTHEST / unit) {
      return null;
    }
    long micros = (after ? point + 1 : point) * unit;
    if (grain.time().equals(constrained)) {
      return micros;
    }
    if (!(grain.time() instanceof Expr.Call call) || !call.argument(0).equals(constrained)) {
      return null;
    }
    if (call.function() == TimeFunction.TO_LOCAL
        && call.argument(1) instanceof Expr.Literal zone
        && zone.value() instanceof String name) {
      ZoneRules rules = Times.zone(name).getRules();
      return isAmbiguous(Times.toInstant(micros), rules) ? null : Times.toLocal(micros, rules);
    }
    return call.function() == Cast.CAST && unit == Times.DAY ? micros : null;
  }

  /** While clocks repeat an hour, a later instant may show an earlier time. */
  private static boolean isAmbiguous(Instant instant, ZoneRules rules) {
    return rules.getValidOffsets(LocalDateTime.ofInstant(instant, rules.getOffset(instant))).size()
        > 1;
  }
}
