package io.halite.planner.match;

import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A time of the query's, which a layout holds only by its bucket.
 *
 * @param time a TIMESTAMP
 * @param start the TIMESTAMP at which a layout row's bucket starts
 */
public record TimeGrain(Buckets buckets, Expr time, Expr start) {
  /** A month at whose two ends every finer field differs, even the year that its weeks count in. */
  private static final long PROBE = LocalDate.of(2024, 12, 1).toEpochDay() * Times.DAY;

  private static final List<TimeUnit> PROBED_UNITS =
      List.of(TimeUnit.SECOND, TimeUnit.MINUTE, TimeUnit.HOUR, TimeUnit.DAY, TimeUnit.MONTH);

  /** Whether a call of {@link #time} has one value throughout each bucket. */
  public boolean isConstantInBuckets(Call call) {
    Buckets cut = Buckets.cutBy(call);
    if (cut != null) {
      return buckets.divide(cut);
    }
    if (call.function() == TimeFunction.EXTRACT
        && Exprs.valueOf(call.argument(0)) instanceof String field) {
      return buckets.divide(Buckets.of(TimeFunction.field(field).grain()));
    }
    if (call.function() == TimeFunction.LAST_DAY) {
      return buckets.divide(Buckets.of(TimeUnit.MONTH));
    }
    if (call.function() == TimeFunction.FORMAT_TIME) {
      return showsNothingFiner(call);
    }
    if (call.function() instanceof Comparison comparison
        && Exprs.valueOf(call.argument(1)) instanceof Long micros) {
      return switch (comparison) {
        case LESS, GREATER_OR_EQUAL -> buckets.floor(micros) == micros;
        case LESS_OR_EQUAL, GREATER -> buckets.floor(micros + 1) == micros + 1;
        case EQUAL, NOT_EQUAL, IS_NOT_DISTINCT, IN -> false;
      };
    }
    return call.function() == Logic.IS_NULL || call.function() == Logic.IS_NOT_NULL;
  }

  /** A pattern that writes both ends of a unit alike has no field finer than that unit. */
  private boolean showsNothingFiner(Call format) {
    if (Exprs.canFail(format)
        || !format.arguments().stream()
            .skip(1)
            .allMatch(setting -> setting instanceof Expr.Literal)) {
      return false;
    }
    return PROBED_UNITS.stream()
        .map(Buckets::of)
        .filter(buckets::divide)
        .findFirst()
        .filter(
            unit ->
                Objects.equals(
                    written(format, PROBE), written(format, unit.ceiling(PROBE + 1) - 1)))
        .isPresent();
  }

  private @Nullable Object written(Call format, long micros) {
    return Evaluators.evaluate(
        Exprs.mapArguments(
            format,
            argument ->
                argument.equals(time) ? Exprs.literal(micros, DataType.TIMESTAMP) : argument));
  }
}
