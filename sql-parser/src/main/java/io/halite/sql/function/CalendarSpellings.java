package io.halite.sql.function;

import static io.halite.engine.expr.Argument.DATE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Argument.TIMESTAMP;
import static io.halite.engine.expr.TimeFunction.retype;
import static io.halite.sql.function.Overload.spelling;
import static io.halite.sql.function.TimeArithmetic.minus;
import static io.halite.sql.function.TimeArithmetic.plus;
import static io.halite.sql.function.TimeArithmetic.times;
import static java.time.ZoneOffset.UTC;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeField;
import io.halite.type.DataType;
import java.util.List;

/** Buckets with an origin, and Spark's and PostgreSQL's other names for dates and times. */
final class CalendarSpellings {
  private CalendarSpellings() {}

  static List<Overload> all() {
    return List.of(
        spelling("time_bucket date_bin", CalendarSpellings::fromOrigin, INTERVAL, MOMENT, MOMENT),
        spelling("time_bucket", CalendarSpellings::shifted, INTERVAL, MOMENT, INTERVAL),
        spelling(
            "days_in_month",
            call -> TimeFunction.extract(TimeField.DAY, TimeFunction.LAST_DAY.call(call.get(0))),
            TIMESTAMP),
        spelling(
            "convert_timezone",
            call ->
                TimeFunction.TO_LOCAL.call(
                    TimeFunction.FROM_LOCAL.call(call.get(2), call.get(0)), call.get(1)),
            TEXT,
            TEXT,
            TIMESTAMP),
        spelling("unix_date", call -> retype(call.get(0), DataType.INTEGER), DATE),
        spelling(
            "date_from_unix_date make_date",
            call -> retype(Exprs.cast(call.get(0), DataType.INTEGER), DataType.DATE),
            INTEGER),
        spelling(
            "timestamp_millis", call -> times(call.get(0), 1000, DataType.TIMESTAMP_TZ), INTEGER),
        spelling("timestamp_micros", call -> retype(call.get(0), DataType.TIMESTAMP_TZ), INTEGER),
        spelling(
            "current_timestamp",
            call ->
                Exprs.when(
                    Exprs.isNotNull(call.get(0)),
                    TimeSpellings.NOW,
                    Exprs.nullOf(DataType.TIMESTAMP_TZ)),
            INTEGER),
        spelling("get_current_timestamp statement_timestamp getdate", call -> TimeSpellings.NOW));
  }

  private static Expr fromOrigin(Arguments call) {
    Expr bucket =
        TimeFunction.TIME_BUCKET_FROM.call(
            call.get(0), ZonedCasts.utc(call.cast(call.get(2), call.get(1).type())), utc(call));
    return ZonedCasts.cast(bucket, call.get(1).type(), UTC);
  }

  private static Expr shifted(Arguments call) {
    Expr bucket = TimeFunction.TIME_BUCKET.call(call.get(0), minus(utc(call), call.get(2), UTC));
    return ZonedCasts.cast(plus(bucket, call.get(2), UTC), call.get(1).type(), UTC);
  }

  private static Expr utc(Arguments call) {
    return ZonedCasts.utc(call.get(1));
  }
}
