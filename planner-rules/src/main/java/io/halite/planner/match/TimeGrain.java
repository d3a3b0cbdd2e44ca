package io.halite.planner.match;

import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A dimension that cuts a time into buckets.
 *
 * @param time the query's TIMESTAMP expression that is cut
 * @param start the TIMESTAMP at which a layout row's bucket starts
 */
public record TimeGrain(TimeUnit unit, Expr time, Expr start) {
  /** The grain of a dimension, whose stored value is {@code stored}. */
  static Optional<TimeGrain> of(Expr dimension, Expr stored) {
    if (!(dimension instanceof Call call)) {
      return Optional.empty();
    }
    if (call.function() == TimeFunction.DATE_TRUNC) {
      return text(call.argument(0))
          .map(unit -> new TimeGrain(TimeFunction.unit(unit), call.argument(1), stored));
    }
    if (isCastToDate(call)) {
      Expr midnight = Exprs.cast(stored, DataType.TIMESTAMP);
      return of(call.argument(0), midnight)
          .filter(grain -> grain.unit.isWholeDays())
          .or(() -> Optional.of(new TimeGrain(TimeUnit.DAY, call.argument(0), midnight)));
    }
    if (call.function() == TimeFunction.FROM_LOCAL
        && call.argument(1) instanceof Expr.Literal name
        && name.value() != null) {
      ZoneId zone = Times.zone((String) name.value());
      // A bucket may start at a midnight that clocks skipped, and is then stored as later that day.
      return of(call.argument(0), TimeFunction.toLocal(stored, zone))
          .filter(grain -> zone.getRules().isFixedOffset() || grain.unit.isWholeDays())
          .map(
              grain ->
                  new TimeGrain(
                      grain.unit, grain.time, TimeFunction.truncate(grain.unit, grain.start)));
    }
    return Optional.empty();
  }

  private static boolean isCastToDate(Call call) {
    return call.function() == Cast.CAST
        && call.type().kind() == TypeKind.DATE
        && call.argument(0).type().kind() == TypeKind.TIMESTAMP;
  }

  private static Optional<String> text(Expr expression) {
    return expression instanceof Expr.Literal literal && literal.value() instanceof String text
        ? Optional.of(text)
        : Optional.empty();
  }

  /** Whether a call of {@link #time} has one value throughout each bucket. */
  public boolean isConstantInBuckets(Call call) {
    if (call.function() == TimeFunction.DATE_TRUNC) {
      return text(call.argument(0)).map(TimeFunction::unit).filter(this::divides).isPresent();
    }
    if (call.function() == TimeFunction.EXTRACT) {
      return text(call.argument(0))
          .map(field -> TimeFunction.field(field).grain())
          .filter(this::divides)
          .isPresent();
    }
    if (call.function() == TimeFunction.LAST_DAY) {
      return divides(TimeUnit.MONTH);
    }
    if (call.function() == Logic.IS_NULL || call.function() == Logic.IS_NOT_NULL) {
      return true;
    }
    if (call.function() instanceof Comparison comparison
        && call.argument(1) instanceof Expr.Literal literal
        && literal.value() instanceof Long micros) {
      return switch (comparison) {
        case LESS, GREATER_OR_EQUAL -> unit.truncate(micros) == micros;
        case LESS_OR_EQUAL, GREATER -> unit.truncate(micros + 1) == micros + 1;
        case EQUAL, NOT_EQUAL, IS_NOT_DISTINCT, IN -> false;
      };
    }
    return isCastToDate(call) && divides(TimeUnit.DAY);
  }

  /** Whether no bucket straddles two of the other unit's. Weeks straddle months. */
  private boolean divides(TimeUnit coarser) {
    if (unit == coarser) {
      return true;
    }
    if (unit.months() > 0) {
      return unit.months() <= TimeUnit.YEAR.months()
          && coarser.months() > 0
          && coarser.months() % unit.months() == 0;
    }
    return unit != TimeUnit.WEEK && (coarser.months() > 0 || coarser.micros() % unit.micros() == 0);
  }

  /** The start of the first bucket that starts at or after a time. */
  public long ceiling(long micros) {
    long floor = unit.truncate(micros);
    if (floor == micros) {
      return micros;
    }
    return unit.months() > 0 ? Times.addMonths(floor, unit.months()) : floor + unit.micros();
  }
}
