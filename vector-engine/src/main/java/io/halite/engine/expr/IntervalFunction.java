package io.halite.engine.expr;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.DOUBLE;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.INTERVAL;
import static io.halite.engine.expr.Argument.MOMENT;
import static io.halite.engine.expr.Argument.NUMBER;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.engine.expr.Argument.TIMESTAMP;
import static io.halite.engine.expr.Definition.define;
import static io.halite.type.Values.toBigInteger;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.IntervalMath;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Intervals. Operators tell 1 day from 24 hours, so that neither can take the other's place in a
 * key or an index. Where SQL holds them equal, a plan uses their {@link #comparable} form.
 */
public enum IntervalFunction implements LibraryFunction {
  /** Of months, days and microseconds. */
  INTERVAL_OF_PARTS(
      make(INTEGER, INTEGER, INTEGER)
          .rows(row -> Interval.of((Long) row[0], (Long) row[1], (Long) row[2]))
          .failing()),
  /** Microseconds as days and the rest. Two of these have equal lengths only if they are alike. */
  TIME_SPAN(make(INTEGER).rows(row -> IntervalMath.span((Long) row[0]))),
  /** Of a start, an end and a zone. */
  ZONED_SPAN(
      make(MOMENT, MOMENT, TEXT)
          .prepared(
              2,
              3,
              (call, settings) -> {
                ZoneRules zone = zone(settings);
                return Kernels.rows(
                    call.type(), row -> IntervalMath.between((Long) row[0], (Long) row[1], zone));
              })
          .failing()),
  AGE(
      define("age", DataType.INTERVAL, TIMESTAMP, TIMESTAMP)
          .rows(row -> IntervalMath.age((Long) row[1], (Long) row[0]))),
  INTERVAL_MONTHS(part(DataType.BIGINT, value -> (long) value.months())),
  INTERVAL_DAYS(part(DataType.BIGINT, value -> (long) value.days())),
  INTERVAL_MICROS(part(DataType.BIGINT, Interval::micros)),
  INTERVAL_LENGTH(part(DataType.decimal(DataType.MAX_PRECISION, 0), Interval::length)),
  /** Of a nested value: its intervals' lengths, wherever the call's type has no interval. */
  INTERVAL_LENGTHS(
      define("", arguments -> withLengths(Definition.ofFirst(arguments)), ANY)
          .kernel(call -> Kernels.values(call.type(), value -> lengths(value, call.type())))),
  INTERVAL_SECONDS(part(DataType.DOUBLE, IntervalMath::seconds)),
  INTERVAL_SUM(
      make(INTERVAL, INTERVAL)
          .rows(row -> IntervalMath.sum((Interval) row[0], (Interval) row[1]))
          .failing()),
  INTERVAL_MULTIPLE(
      make(INTERVAL, INTEGER)
          .rows(row -> IntervalMath.times((Interval) row[0], (Long) row[1]))
          .failing()),
  INTERVAL_PRODUCT(
      make(INTERVAL, DOUBLE)
          .rows(row -> IntervalMath.scale((Interval) row[0], part -> part * (Double) row[1]))
          .failing()),
  INTERVAL_QUOTIENT(
      make(INTERVAL, DOUBLE).rows(row -> divide((Interval) row[0], (Double) row[1])).failing()),
  /** Of the sums of months, days and microseconds, and a count. */
  INTERVAL_MEAN(
      make(NUMBER, NUMBER, NUMBER, INTEGER)
          .rows(
              row ->
                  IntervalMath.mean(
                      toBigInteger(row[0]),
                      toBigInteger(row[1]),
                      toBigInteger(row[2]),
                      (Long) row[3]))
          .failing()),
  INTERVAL_TRUNC(
      define("date_trunc datetrunc", DataType.INTERVAL, TEXT, INTERVAL)
          .prepared(
              0,
              1,
              (call, settings) -> {
                TimeUnit unit = TimeFunction.unit((String) settings.get(0));
                return Kernels.values(
                    call.type(), value -> IntervalMath.truncate((Interval) value, unit));
              })),
  /** Of a TIME or a timestamp of either kind, an interval and a zone. */
  ADD_INTERVAL(
      define("", Definition::ofFirst, MOMENT, INTERVAL, TEXT)
          .prepared(2, 3, (call, settings) -> adder(call.type(), zone(settings)))
          .failing());

  @SuppressWarnings("ImmutableEnumChecker") // A definition holds only pure functions.
  private final Definition definition;

  IntervalFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** What SQL compares, sorts and groups a value by: an interval's length, and any other itself. */
  public static Expr comparable(Expr value) {
    if (value.type().equals(DataType.INTERVAL)) {
      return Simplifier.step(INTERVAL_LENGTH.call(value));
    }
    return isOwnComparable(value.type()) ? value : Simplifier.step(INTERVAL_LENGTHS.call(value));
  }

  /** Whether no interval is in it. */
  public static boolean isOwnComparable(DataType type) {
    return type.isNested() ? withLengths(type).equals(type) : !type.equals(DataType.INTERVAL);
  }

  /** A map whose keys are comparable. */
  public static Expr withComparableKeys(Expr map) {
    DataType type = map.type();
    return isOwnComparable(type.key())
        ? map
        : Exprs.call(INTERVAL_LENGTHS, DataType.map(withLengths(type.key()), type.value()), map);
  }

  private static DataType withLengths(DataType type) {
    return NestedTypes.withLeaves(
        type,
        leaf ->
            leaf.equals(DataType.INTERVAL) ? DataType.decimal(DataType.MAX_PRECISION, 0) : leaf);
  }

  private static Object lengths(Object value, DataType type) {
    if (!(value instanceof List<?> members)) {
      return value instanceof Interval interval && type.isExact() ? interval.length() : value;
    }
    List<@Nullable Object> converted = new ArrayList<>(members.size());
    for (Object member : members) {
      DataType own = type.members().get(type.isRepeated() ? 0 : converted.size()).type();
      converted.add(member == null ? null : lengths(member, own));
    }
    return converted;
  }

  /** The difference of two timestamps is taken apart with no interval made for each row. */
  @Override
  public Evaluator compile(Call call) {
    Expr direct =
        call.argument(0) instanceof Call span && span.function() == TIME_SPAN
            ? ofSpan(span.argument(0), call.type())
            : null;
    return direct == null ? LibraryFunction.super.compile(call) : Evaluators.compile(direct);
  }

  private @Nullable Expr ofSpan(Expr micros, DataType type) {
    return switch (this) {
      case INTERVAL_MONTHS -> Arithmetic.MULTIPLY.call(type, micros, Exprs.literal(0));
      case INTERVAL_DAYS -> Arithmetic.INTEGER_DIVIDE.call(type, micros, Exprs.literal(Times.DAY));
      case INTERVAL_MICROS -> Arithmetic.MODULO.call(type, micros, Exprs.literal(Times.DAY));
      case INTERVAL_SECONDS ->
          Arithmetic.ADD.call(
              type,
              Arithmetic.MULTIPLY.call(
                  type,
                  INTERVAL_DAYS.call(TIME_SPAN.call(micros)),
                  Exprs.literal(Times.DAY / Times.SECOND)),
              Arithmetic.DIVIDE.call(
                  type, INTERVAL_MICROS.call(TIME_SPAN.call(micros)), Exprs.literal(Times.SECOND)));
      case INTERVAL_LENGTH -> Exprs.cast(micros, type);
      default -> null;
    };
  }

  /** Adds a constant by plain counts of units, wherever no calendar of a zone is needed. */
  static Expr simplifyAddition(Call call) {
    if (!(Exprs.valueOf(call.argument(1)) instanceof Interval interval)) {
      return call.type().equals(DataType.TIMESTAMP) ? inUnits(call) : call;
    }
    Expr time = call.argument(0);
    if (call.type().equals(DataType.TIME)) {
      return add(TimeUnit.MICROSECOND, interval.micros() % Times.DAY, time);
    }
    boolean isPlain =
        call.type().equals(DataType.TIMESTAMP)
            || (interval.months() == 0 && interval.days() == 0)
            || (interval.months() == 0
                && Exprs.valueOf(call.argument(2)) instanceof String zone
                && Times.zone(zone).getRules().isFixedOffset());
    if (!isPlain) {
      return call;
    }
    Expr byDays = add(TimeUnit.DAY, interval.days(), add(TimeUnit.MONTH, interval.months(), time));
    return add(TimeUnit.MICROSECOND, interval.micros(), byDays);
  }

  /** A timestamp plus so many of one unit, as in {@code x + n * INTERVAL 1 DAY}. */
  private static Expr inUnits(Call call) {
    if (call.argument(1) instanceof Call multiple && multiple.function() == INTERVAL_MULTIPLE) {
      for (TimeUnit unit : TimeUnit.values()) {
        if (IntervalMath.of(unit).equals(Exprs.valueOf(multiple.argument(0)))) {
          return TimeFunction.DATE_ADD.call(
              Exprs.literal(unit.text()), multiple.argument(1), call.argument(0));
        }
      }
    }
    return call;
  }

  private static Expr add(TimeUnit unit, long count, Expr time) {
    return count == 0
        ? time
        : TimeFunction.DATE_ADD.call(Exprs.literal(unit.text()), Exprs.literal(count), time);
  }

  private static Definition.Header make(Argument... arguments) {
    return define("", DataType.INTERVAL, arguments);
  }

  private static Definition part(DataType type, Function<Interval, Object> part) {
    return define("", type, INTERVAL)
        .kernel(call -> Kernels.values(type, value -> part.apply((Interval) value)));
  }

  private static Interval divide(Interval interval, double divisor) {
    if (divisor == 0) {
      throw Decimals.divisionByZero();
    }
    return IntervalMath.scale(interval, part -> part / divisor);
  }

  private static Kernel adder(DataType type, ZoneRules zone) {
    if (type.equals(DataType.TIME)) {
      return Kernels.rows(
          type, row -> Times.timeOfDay((Long) row[0] + ((Interval) row[1]).micros() % Times.DAY));
    }
    return type.equals(DataType.TIMESTAMP)
        ? Kernels.rows(type, row -> IntervalMath.addToTimestamp((Long) row[0], (Interval) row[1]))
        : Kernels.rows(
            type, row -> IntervalMath.addToInstant((Long) row[0], (Interval) row[1], zone));
  }

  private static ZoneRules zone(List<Object> settings) {
    return Times.zone((String) settings.get(0)).getRules();
  }
}
