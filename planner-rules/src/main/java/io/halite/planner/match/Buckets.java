package io.halite.planner.match;

import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.type.Interval;
import io.halite.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** A way to cut time: into a unit, or into so many microseconds that a day holds a whole number. */
public record Buckets(TimeUnit unit, long multiple) {
  static Buckets of(TimeUnit unit) {
    return new Buckets(unit, 1);
  }

  /** The buckets whose start the call gives for its last argument, if it is such a call. */
  static @Nullable Buckets cutBy(Call call) {
    Object setting = Exprs.valueOf(call.argument(0));
    if (call.function() == TimeFunction.DATE_TRUNC && setting instanceof String unit) {
      return of(TimeFunction.unit(unit));
    }
    if (call.function() == TimeFunction.TIME_BUCKET
        && setting instanceof Interval width
        && width.length() instanceof Long micros
        && micros > 0
        && Times.DAY % micros == 0) {
      return new Buckets(TimeUnit.MICROSECOND, micros);
    }
    boolean toDate =
        call.function() == Cast.CAST
            && call.type().kind() == TypeKind.DATE
            && call.argument(0).type().kind() == TypeKind.TIMESTAMP;
    return toDate ? of(TimeUnit.DAY) : null;
  }

  /** The length in microseconds, or 0 if it varies. */
  long micros() {
    return unit.micros() * multiple;
  }

  boolean areWholeDays() {
    return micros() % Times.DAY == 0;
  }

  /** Whether no bucket straddles two of the other's. Weeks straddle months. */
  boolean divide(Buckets coarser) {
    if (equals(coarser)) {
      return true;
    }
    if (unit.months() > 0) {
      return unit.months() <= TimeUnit.YEAR.months()
          && coarser.unit.months() > 0
          && coarser.unit.months() % unit.months() == 0;
    }
    return unit != TimeUnit.WEEK && coarser.micros() % micros() == 0;
  }

  /** The start of the bucket that holds a time. */
  public long floor(long time) {
    return multiple == 1 ? unit.truncate(time) : time - Math.floorMod(time, micros());
  }

  /** The start of the first bucket that starts at or after a time. */
  public long ceiling(long time) {
    long floor = floor(time);
    if (floor == time) {
      return time;
    }
    return unit.months() > 0 ? Times.addMonths(floor, unit.months()) : floor + micros();
  }

  /** The same for an expression, where the buckets are whole days. */
  Expr floor(Expr time) {
    return TimeFunction.truncate(multiple == 1 ? unit : TimeUnit.DAY, time);
  }
}
