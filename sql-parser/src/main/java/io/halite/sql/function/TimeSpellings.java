package io.halite.sql.function;

import static io.halite.engine.expr.Argument.DATE;
import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Argument.TIME;
import static io.halite.engine.expr.TimeFunction.retype;
import static io.halite.sql.function.Overload.spelling;
import static io.halite.sql.function.TimeArithmetic.byUnit;
import static io.halite.sql.function.TimeArithmetic.difference;
import static io.halite.sql.function.TimeArithmetic.extract;
import static io.halite.sql.function.TimeArithmetic.micros;
import static io.halite.sql.function.TimeArithmetic.minus;
import static io.halite.sql.function.TimeArithmetic.move;
import static io.halite.sql.function.TimeArithmetic.plus;
import static io.halite.sql.function.TimeArithmetic.quotient;
import static io.halite.sql.function.TimeArithmetic.times;

import io.halite.engine.expr.Argument;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The date and time functions, in terms of the engine's few. */
final class TimeSpellings {
  static final Expr NOW = new Expr.Parameter(Expr.Parameter.NOW, DataType.TIMESTAMP_TZ);

  /** A long of microseconds, read as milliseconds. */
  private static final DataType MILLISECONDS = DataType.decimal(19, 3);

  private TimeSpellings() {}

  static List<Overload> all() {
    List<Overload> all = new ArrayList<>();
    all.addAll(clock());
    all.addAll(parts());
    all.addAll(arithmetic());
    all.addAll(epochs());
    return all;
  }

  private static List<Overload> clock() {
    return List.of(
        spelling("now current_timestamp transaction_timestamp", call -> NOW),
        spelling("current_date curdate today", call -> call.cast(NOW, DataType.DATE)),
        spelling("current_time curtime localtime", call -> call.cast(NOW, DataType.TIME)),
        spelling("localtimestamp", call -> call.cast(NOW, DataType.TIMESTAMP)),
        spelling("timezone", TimeSpellings::atTimeZone, TEXT, MOMENT),
        spelling(
            "from_utc_timestamp",
            call -> TimeFunction.TO_LOCAL.call(instant(call.get(0)), zone(call, 1)),
            MOMENT,
            TEXT),
        spelling(
            "to_utc_timestamp",
            call ->
                ZonedCasts.utc(
                    TimeFunction.FROM_LOCAL.call(ZonedCasts.utc(call.get(0)), zone(call, 1))),
            MOMENT,
            TEXT),
        spelling("date to_date", call -> call.get(0), DATE),
        spelling("to_timestamp", call -> call.cast(call.get(0), DataType.TIMESTAMP), TEXT),
        spelling(
            "make_timestamp",
            TimeSpellings::makeTimestamp,
            INTEGER,
            INTEGER,
            INTEGER,
            INTEGER,
            INTEGER,
            DOUBLE));
  }

  private static List<Overload> parts() {
    List<Overload> parts = new ArrayList<>();
    String fields =
        "microsecond millisecond second minute hour day dayofmonth dayofweek weekday isodow"
            + " dayofyear week weekofyear yearweek isoyear month quarter year decade century"
            + " millennium era epoch";
    for (Argument source : List.of(MOMENT, TIME, INTERVAL)) {
      parts.add(spelling("date_part datepart", TimeSpellings::datePart, TEXT, source));
      for (String field : fields.split(" ", -1)) {
        parts.add(spelling(field, call -> extract(field, call.get(0), call.zone()), source));
      }
    }
    parts.add(spelling("date_trunc datetrunc", call -> truncate(call, 0, 1), TEXT, MOMENT));

    parts.add(spelling("ceil ceiling", TimeSpellings::ceiling, MOMENT, TEXT));
    parts.add(
        spelling("trunc", call -> call.cast(truncate(call, 1, 0), DataType.DATE), MOMENT, TEXT));
    parts.add(spelling("time_bucket", TimeSpellings::bucket, INTERVAL, MOMENT));
    return parts;
  }

  private static List<Overload> arithmetic() {
    return List.of(
        spelling(
            "date_add dateadd",
            call -> plus(call.get(0), call.get(1), call.zone()),
            MOMENT,
            INTERVAL),
        spelling(
            "date_add dateadd", call -> plus(call.get(0), call.get(1), call.zone()), DATE, INTEGER),
        spelling("date_add dateadd timestampadd", TimeSpellings::addUnits, TEXT, INTEGER, MOMENT),
        spelling(
            "date_sub", call -> minus(call.get(0), call.get(1), call.zone()), MOMENT, INTERVAL),
        spelling("date_sub", call -> minus(call.get(0), call.get(1), call.zone()), DATE, INTEGER),
        spelling("add_months", TimeSpellings::addMonths, MOMENT, INTEGER),
        spelling(
            "date_diff datediff",
            call -> difference(TimeFunction.DATE_DIFF, call),
            TEXT,
            MOMENT,
            MOMENT),
        spelling(
            "date_diff datediff", call -> minus(call.get(0), call.get(1), call.zone()), DATE, DATE),
        spelling(
            "timestampdiff date_sub datesub",
            call -> difference(TimeFunction.TIMESTAMP_DIFF, call),
            TEXT,
            MOMENT,
            MOMENT));
  }

  private static List<Overload> epochs() {
    List<Overload> epochs = new ArrayList<>();

    epochs.add(spelling("epoch_us unix_micros", call -> micros(call.get(0)), MOMENT));
    epochs.add(
        spelling(
            "epoch_ms",
            call -> Exprs.cast(retype(micros(call.get(0)), MILLISECONDS), DataType.BIGINT),
            MOMENT));
    epochs.add(
        spelling("unix_millis", call -> since1970(TimeUnit.MILLISECOND, call.get(0)), MOMENT));
    epochs.add(spelling("epoch_ms", call -> times(call.get(0), 1000, DataType.TIMESTAMP), INTEGER));
    epochs.add(
        spelling("make_timestamp", call -> retype(call.get(0), DataType.TIMESTAMP), INTEGER));
    epochs.add(spelling("unix_timestamp", call -> since1970(TimeUnit.SECOND, NOW)));
    epochs.add(
        spelling(
            "unix_timestamp unix_seconds to_unix_timestamp",
            call -> since1970(TimeUnit.SECOND, call.cast(call.get(0), DataType.TIMESTAMP_TZ)),
            MOMENT));
    epochs.add(spelling("to_timestamp timestamp_seconds", call -> ofSeconds(call.get(0)), DOUBLE));
    return epochs;
  }

  static Expr ofSeconds(Expr seconds) {
    Expr micros = Exprs.cast(times(seconds, Times.SECOND, DataType.DOUBLE), DataType.BIGINT);
    return retype(micros, DataType.TIMESTAMP_TZ);
  }

  static Expr since1970(TimeUnit unit, Expr time) {
    return quotient(micros(TimeFunction.truncate(unit, ZonedCasts.utc(time))), unit.micros());
  }

  /** A plain timestamp is read as UTC. */
  private static Expr instant(Expr time) {
    return ZonedCasts.cast(time, DataType.TIMESTAMP_TZ, ZoneOffset.UTC);
  }

  private static Expr zone(Arguments call, int position) {
    String name = call.text(position);
    return name == null ? call.get(position) : TimeFunction.literal(Times.zone(name));
  }

  private static Expr atTimeZone(Arguments call) {
    Expr time = call.get(1);
    return time.type().kind() == TypeKind.TIMESTAMP_TZ
        ? TimeFunction.TO_LOCAL.call(time, zone(call, 0))
        : TimeFunction.FROM_LOCAL.call(Exprs.cast(time, DataType.TIMESTAMP), zone(call, 0));
  }

  private static Expr makeTimestamp(Arguments call) {
    Expr time = TimeFunction.MAKE_TIME.call(call.all().subList(3, 6));
    Expr date = TimeFunction.MAKE_DATE.call(call.all().subList(0, 3));
    return plus(date, time, call.zone());
  }

  private static Expr datePart(Arguments call) {
    String field = call.text(0);
    if (field != null) {
      return extract(field, call.get(1), call.zone());
    }
    if (!CommonTypes.isOnTimeLine(call.get(1).type())) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "the field of a TIME or an INTERVAL must be written out, as in DATE_PART('hour', x)");
    }
    return TimeFunction.EXTRACT.call(call.get(0), call.cast(call.get(1), DataType.TIMESTAMP));
  }

  private static Expr truncate(Arguments call, int unitPosition, int timePosition) {
    return byUnit(
        call.get(unitPosition),
        unit -> TimeArithmetic.truncate(unit, call.get(timePosition), call.zone()));
  }

  private static Expr ceiling(Arguments call) {
    return byUnit(
        call.get(1),
        unit -> {
          Expr floor = TimeArithmetic.truncate(unit, call.get(0), call.zone());
          Expr next = move(unit, Exprs.literal(1), floor, call.zone());
          return Exprs.when(Exprs.equal(floor, call.get(0)), floor, next);
        });
  }

  /** As in DuckDB, instants are bucketed in UTC. */
  private static Expr bucket(Arguments call) {
    Expr bucket = TimeFunction.TIME_BUCKET.call(call.get(0), ZonedCasts.utc(call.get(1)));
    return ZonedCasts.cast(bucket, call.get(1).type(), ZoneOffset.UTC);
  }

  private static Expr addUnits(Arguments call) {
    Expr time = call.get(2);
    Expr start = time.type().kind() == TypeKind.DATE ? Exprs.cast(time, DataType.TIMESTAMP) : time;
    return byUnit(call.get(0), unit -> move(unit, call.get(1), start, call.zone()));
  }

  private static Expr addMonths(Arguments call) {
    Expr months = IntervalSpellings.of(TimeUnit.MONTH, call.get(1));
    return call.cast(plus(call.get(0), months, call.zone()), call.get(0).type());
  }
}
