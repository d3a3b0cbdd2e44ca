package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Argument.TIMESTAMP;
import static io.halite.engine.expr.Definition.define;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.RememberingKernel;
import io.halite.engine.expr.kernel.TimeKernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.expr.value.TimeFormat.Dialect;
import io.halite.engine.expr.value.TimeText;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times. A DATE is cast to TIMESTAMP first, and a TIMESTAMP WITH TIME ZONE goes through
 * {@link #TO_LOCAL}. Units, fields, zones and dialects are text, in the form that the builders
 * give.
 */
public enum TimeFunction implements LibraryFunction {
  /** Of a {@link TimeField} and a timestamp or TIME. */
  EXTRACT(
      define("", DataType.BIGINT, TEXT, TIMESTAMP)
          .prepared(0, 1, (call, settings) -> TimeKernels.extract(field(text(settings, 0))))),
  /** Of a {@link TimeUnit} and a timestamp. */
  DATE_TRUNC(
      define("", DataType.TIMESTAMP, TEXT, TIMESTAMP)
          .prepared(0, 1, (call, settings) -> TimeKernels.truncate(unit(text(settings, 0))))),
  /** The canonical name of the {@link TimeUnit} that some text names. */
  UNIT_NAME(define("", DataType.VARCHAR, TEXT).rows(row -> unit((String) row[0]).text()).failing()),
  /** Of an instant and a zone. */
  TO_LOCAL(
      define("", DataType.TIMESTAMP, MOMENT, TEXT)
          .prepared(1, 2, (call, settings) -> TimeKernels.toLocal(zone(settings, 0)))),
  /** Of a timestamp and a zone. */
  FROM_LOCAL(
      define("", DataType.TIMESTAMP_TZ, TIMESTAMP, TEXT)
          .prepared(1, 2, (call, settings) -> TimeKernels.fromLocal(zone(settings, 0)))),
  /** Of a unit, a count of them, and a timestamp of either kind, or a DATE if the unit is a day. */
  DATE_ADD(
      define("", arguments -> arguments.get(2).type(), TEXT, INTEGER, MOMENT)
          .prepared(0, 1, (call, settings) -> TimeKernels.add(unit(text(settings, 0)), call.type()))
          .failing()),
  /** The boundaries of a unit between two timestamps. */
  DATE_DIFF(
      define("", DataType.BIGINT, TEXT, TIMESTAMP, TIMESTAMP)
          .prepared(0, 1, (call, settings) -> TimeKernels.boundaries(unit(text(settings, 0))))
          .failingIf(TimeFunction::countsMicroseconds)),
  /** The whole units between two timestamps. */
  TIMESTAMP_DIFF(
      define("", DataType.BIGINT, TEXT, TIMESTAMP, TIMESTAMP)
          .prepared(0, 1, (call, settings) -> TimeKernels.wholeUnits(unit(text(settings, 0))))
          .failingIf(TimeFunction::countsMicroseconds)),
  /** The long that holds a date or time, as another type; see {@link #retype}. */
  RETYPE(define("", DataType.BIGINT, ANY).kernel(call -> (arguments, size) -> arguments[0])),
  TIME_BUCKET(
      define("", DataType.TIMESTAMP, INTERVAL, TIMESTAMP)
          .prepared(0, 1, (call, settings) -> TimeKernels.bucket((Interval) settings.get(0)))),
  /** Of a width, an origin and a timestamp. */
  TIME_BUCKET_FROM(
      define("", DataType.TIMESTAMP, INTERVAL, TIMESTAMP, TIMESTAMP)
          .prepared(
              0,
              2,
              (call, settings) ->
                  TimeKernels.bucket((Interval) settings.get(0), (Long) settings.get(1)))),
  /** Of a timestamp of either kind and so many microseconds, with halves away from 1970. */
  ROUND_TIME(
      define("operator:round_time", Definition::ofFirst, MOMENT, INTEGER)
          .kernel(
              call ->
                  Kernels.longPairs(
                      (time, unit) -> Times.add(0, Decimals.divideRounding(time, unit), unit)))
          .failing()),
  MONTHS_BETWEEN(
      define("months_between", DataType.DOUBLE, TIMESTAMP, TIMESTAMP)
          .rows(row -> TimeKernels.monthsBetween((Long) row[1], (Long) row[0]))),
  LAST_DAY(
      define("last_day", DataType.DATE, TIMESTAMP).kernel(call -> TimeKernels.lastDayOfMonth())),
  MAKE_DATE(
      define("make_date", DataType.DATE, INTEGER, INTEGER, INTEGER)
          .rows(row -> Times.makeDate((Long) row[0], (Long) row[1], (Long) row[2]))
          .failing()),
  MAKE_TIME(
      define("make_time", DataType.TIME, INTEGER, INTEGER, DOUBLE)
          .rows(row -> Times.makeTime((Long) row[0], (Long) row[1], (Double) row[2]))
          .failing()),
  /** Of an instant and a zone: what a cast to text gives in that zone. */
  INSTANT_TO_TEXT(
      define("", DataType.VARCHAR, MOMENT, TEXT)
          .prepared(
              1,
              2,
              (call, settings) -> {
                ZoneId zone = zone(settings, 0);
                return Kernels.values(call.type(), value -> TimeText.instant((Long) value, zone));
              })),
  /** Of text and the zone to take if it names none; NULL if it is not a timestamp. */
  TEXT_TO_INSTANT(
      define("", DataType.TIMESTAMP_TZ, TEXT, TEXT)
          .prepared(
              1,
              2,
              (call, settings) -> {
                ZoneId zone = zone(settings, 0);
                return Kernels.values(
                    call.type(), value -> TextForms.tryParse((String) value, call.type(), zone));
              })),
  /** Of an instant, a pattern, its {@link Dialect} and a zone; a plain timestamp takes UTC. */
  FORMAT_TIME(
      define("", DataType.VARCHAR, MOMENT, TEXT, TEXT, TEXT)
          .prepared(
              1,
              4,
              (call, settings) -> {
                TimeFormat format = TimeFormat.forWriting(text(settings, 0), dialect(settings));
                return TimeKernels.format(format, zone(settings, 2));
              })),
  /** The {@link Dialect} that a pattern seems to be in. */
  PATTERN_DIALECT(
      define("", DataType.VARCHAR, TEXT).rows(row -> Dialect.guess((String) row[0]).name())),
  /** Of a pattern and its {@link Dialect}. */
  PATTERN_HAS_ZONE(
      define("", DataType.BOOLEAN, TEXT, TEXT)
          .rows(
              row -> TextFunction.flag(Dialect.valueOf((String) row[1]).hasZone((String) row[0])))),
  /** Of text, a pattern and its {@link Dialect}. */
  PARSE_TIME(
      define("", DataType.TIMESTAMP, TEXT, TEXT, TEXT)
          .prepared(1, 3, (call, settings) -> parser(settings))
          .failing()),
  /** The same of text or an integer, but NULL where it does not fit the pattern. */
  TRY_PARSE_TIME(
      define("", DataType.TIMESTAMP, ANY, TEXT, TEXT)
          .prepared(
              1,
              3,
              (call, settings) -> {
                TimeFormat format = TimeFormat.forReading(text(settings, 0), dialect(settings));
                return new RememberingKernel(value -> format.parse(value.toString()));
              }));

  /** Microseconds within a minute, the largest of the fields. */
  private static final BigDecimal LARGEST_FIELD = BigDecimal.valueOf(Times.MINUTE);

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  TimeFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  @Override
  public @Nullable BigDecimal magnitude(Call call) {
    return this == EXTRACT ? LARGEST_FIELD : null;
  }

  /** Of a DATE or TIMESTAMP. */
  public static Expr extract(TimeField field, Expr time) {
    return EXTRACT.call(Exprs.literal(field.text()), Exprs.cast(time, DataType.TIMESTAMP));
  }

  /** Of a DATE or TIMESTAMP. */
  public static Expr truncate(TimeUnit unit, Expr time) {
    return DATE_TRUNC.call(Exprs.literal(unit.text()), Exprs.cast(time, DataType.TIMESTAMP));
  }

  public static Expr toLocal(Expr instant, ZoneId zone) {
    return TO_LOCAL.call(instant, literal(zone));
  }

  public static Expr fromLocal(Expr timestamp, ZoneId zone) {
    return FROM_LOCAL.call(timestamp, literal(zone));
  }

  /** An integer or text in a format such as yyyyMMdd as a TIMESTAMP, or NULL if it is not one. */
  public static Expr parseOrNull(Expr value, String format) {
    TimeFormat unused = TimeFormat.forReading(format, Dialect.JAVA);
    return TRY_PARSE_TIME.call(value, Exprs.literal(format), Exprs.literal(Dialect.JAVA.name()));
  }

  /** The same long as another type, which must hold it. */
  public static Expr retype(Expr value, DataType type) {
    return value.type().equals(type) ? value : Exprs.call(RETYPE, type, value);
  }

  /** One spelling for all the names of a fixed offset. */
  public static Expr.Literal literal(ZoneId zone) {
    ZoneId normalized = zone.normalized();
    return Exprs.literal(normalized.equals(ZoneOffset.UTC) ? "UTC" : normalized.getId());
  }

  public static TimeUnit unit(String name) {
    TimeUnit unit = TimeUnit.find(name);
    if (unit == null) {
      throw unknown("unit", name, TimeUnit.values());
    }
    return unit;
  }

  public static TimeField field(String name) {
    if (name.equalsIgnoreCase("epoch")) {
      throw ErrorCode.INVALID_ARGUMENT.error("the field 'epoch' must be written out; use EPOCH(x)");
    }
    TimeField field = TimeField.find(name);
    if (field == null) {
      throw unknown("field", name, TimeField.values());
    }
    return field;
  }

  private static RuntimeException unknown(String what, String name, Object[] known) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "unknown time " + what + " " + TextForms.excerpt(name) + "; use one of " + List.of(known));
  }

  private static boolean countsMicroseconds(Call call) {
    return call.argument(0) instanceof Expr.Literal unit
        && unit.value() instanceof String name
        && TimeUnit.find(name) == TimeUnit.MICROSECOND;
  }

  private static Kernel parser(List<Object> settings) {
    String pattern = text(settings, 0);
    TimeFormat format = TimeFormat.forReading(pattern, dialect(settings));
    return Kernels.values(
        DataType.TIMESTAMP,
        value -> {
          Long parsed = format.parse(((String) value).strip());
          if (parsed == null) {
            throw ErrorCode.INVALID_DATETIME.error(
                "cannot read " + TextForms.excerpt((String) value) + " as '" + pattern + "'");
          }
          return parsed;
        });
  }

  private static String text(List<Object> settings, int index) {
    return (String) settings.get(index);
  }

  private static ZoneId zone(List<Object> settings, int index) {
    return Times.zone(text(settings, index));
  }

  private static Dialect dialect(List<Object> settings) {
    return Dialect.valueOf(text(settings, 1));
  }
}
