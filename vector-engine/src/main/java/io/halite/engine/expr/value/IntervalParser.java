package io.halite.engine.expr.value;

import io.halite.type.DataType;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads intervals such as {@code 1 year 2 months} and {@code 3 days 04:05:06}. */
public final class IntervalParser {
  private static final Pattern PART =
      Pattern.compile(
          "\\s*(?:(-?)(\\d+):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d+)?))?|([-+]?\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+))\\s*");

  private IntervalParser() {}

  /**
   * An interval by its kinds of unit.
   *
   * @param calendarMicros the days and weeks
   * @param clockMicros the hours and less
   * @param hasFixedLength false if it is written in months and longer units alone
   */
  public record Parts(long months, long calendarMicros, long clockMicros, boolean hasFixedLength) {}

  /** Null unless every part of the text is of the type's kind: months, or fixed lengths. */
  public static @Nullable Object parse(String text, DataType type) {
    Parts parts = parts(text);
    if (parts == null) {
      return null;
    }
    BigDecimal micros =
        BigDecimal.valueOf(parts.calendarMicros).add(BigDecimal.valueOf(parts.clockMicros));
    if (type.equals(DataType.INTERVAL_MONTHS)) {
      return micros.signum() == 0 ? parts.months : null;
    }
    return parts.months == 0 ? Decimals.tryFit(micros, type) : null;
  }

  /** Null if the text is no interval, or too long a one. */
  public static @Nullable Parts parts(String text) {
    BigDecimal months = BigDecimal.ZERO;
    BigDecimal calendar = BigDecimal.ZERO;
    BigDecimal clock = BigDecimal.ZERO;
    boolean hasFixedLength = false;
    Matcher part = PART.matcher(text);
    do {
      if (!part.lookingAt()) {
        return null;
      }
      if (part.group(6) == null) {
        BigDecimal length =
            times(part.group(2), Times.HOUR)
                .add(times(part.group(3), Times.MINUTE))
                .add(times(part.group(4), Times.SECOND));
        clock = part.group(1).isEmpty() ? clock.add(length) : clock.subtract(length);
        hasFixedLength = true;
        continue;
      }
      TimeUnit unit = TimeUnit.find(part.group(6));
      if (unit == null) {
        return null;
      }
      BigDecimal length = times(part.group(5), unit.micros());
      BigDecimal partOfDay =
          unit.isWholeDays() ? length.remainder(BigDecimal.valueOf(Times.DAY)) : length;
      months = months.add(times(part.group(5), unit.months()));
      calendar = calendar.add(length.subtract(partOfDay));
      clock = clock.add(partOfDay);
      hasFixedLength |= unit.months() == 0;
    } while (part.region(part.end(), text.length()).regionStart() < text.length());
    return Decimals.tryFit(months, DataType.INTERVAL_MONTHS) instanceof Long inMonths
            && Decimals.tryFit(calendar, DataType.INTERVAL_MICROS) instanceof Long inDays
            && Decimals.tryFit(clock, DataType.INTERVAL_MICROS) instanceof Long rest
        ? new Parts(inMonths, inDays, rest, hasFixedLength)
        : null;
  }

  private static BigDecimal times(@Nullable String count, long unit) {
    return count == null
        ? BigDecimal.ZERO
        : new BigDecimal(count).multiply(BigDecimal.valueOf(unit));
  }
}
