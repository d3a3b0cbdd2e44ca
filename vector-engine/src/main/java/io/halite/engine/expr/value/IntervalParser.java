package io.halite.engine.expr.value;

import io.halite.type.DataType;
import io.halite.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads intervals such as {@code 1 year 2 months}, {@code 3 days 04:05:06} and {@code 1h ago}. */
public final class IntervalParser {
  private static final String NUMBER = "[-+]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})";
  private static final Pattern PART =
      Pattern.compile(
          "(?:([-+]?)(\\d{1,30}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{1,30})?))?|("
              + NUMBER
              + ")\\s*([a-zA-Z]+|$))\\s*");
  private static final String AGO = " ago";

  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal micros = BigDecimal.ZERO;

  private IntervalParser() {}

  /** Null if the text is no interval, or too long a one. A bare number is seconds. */
  public static @Nullable Interval parse(String written) {
    String text = written.strip();
    text = text.startsWith("@") ? text.substring(1).strip() : text;
    boolean ago = text.regionMatches(true, text.length() - AGO.length(), AGO, 0, AGO.length());
    int end = text.length() - (ago ? AGO.length() : 0);
    IntervalParser sum = new IntervalParser();
    Matcher part = PART.matcher(text).region(0, end);
    do {
      if (!part.lookingAt() || !sum.add(part)) {
        return null;
      }
    } while (part.region(part.end(), end).regionStart() < end);
    BigDecimal sign = BigDecimal.valueOf(ago ? -1 : 1);
    return Decimals.tryFit(sum.months.multiply(sign), DataType.INTEGER) instanceof Long months
            && Decimals.tryFit(sum.days.multiply(sign), DataType.INTEGER) instanceof Long days
            && Decimals.tryFit(sum.micros.multiply(sign), DataType.BIGINT) instanceof Long micros
        ? Interval.of(months, days, micros)
        : null;
  }

  private boolean add(Matcher part) {
    if (part.group(5) == null) {
      BigDecimal clock =
          times(part.group(2), Times.HOUR)
              .add(times(part.group(3), Times.MINUTE))
              .add(times(part.group(4), Times.SECOND));
      micros = part.group(1).equals("-") ? micros.subtract(clock) : micros.add(clock);
      return true;
    }
    boolean isBare = part.group(6).isEmpty() && part.start() == 0;
    TimeUnit unit = isBare ? TimeUnit.SECOND : TimeUnit.find(part.group(6));
    if (unit == null) {
      return false;
    }
    Interval one = IntervalMath.of(unit);
    // A fraction goes on to the next part down, but no further than months from a year, or than
    // days from a quarter.
    BigDecimal inMonths = times(part.group(5), one.months());
    inMonths = unit.compareTo(TimeUnit.YEAR) >= 0 ? rounded(inMonths) : inMonths;
    BigDecimal inDays =
        times(part.group(5), one.days()).add(fraction(inMonths, Interval.DAYS_IN_MONTH));
    inDays = unit == TimeUnit.QUARTER ? rounded(inDays) : inDays;
    months = months.add(inMonths.setScale(0, RoundingMode.DOWN));
    days = days.add(inDays.setScale(0, RoundingMode.DOWN));
    micros = micros.add(times(part.group(5), one.micros())).add(fraction(inDays, Times.DAY));
    return true;
  }

  private static BigDecimal rounded(BigDecimal number) {
    return number.setScale(0, RoundingMode.HALF_UP);
  }

  private static BigDecimal fraction(BigDecimal number, long unit) {
    return number.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(unit));
  }

  private static BigDecimal times(@Nullable String count, long unit) {
    return count == null
        ? BigDecimal.ZERO
        : new BigDecimal(count).multiply(BigDecimal.valueOf(unit));
  }
}
