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

  /** Null unless every part of the text is of the type's kind: months, or fixed lengths. */
  public static @Nullable Object parse(String text, DataType type) {
    boolean inMonths = type.equals(DataType.INTERVAL_MONTHS);
    BigDecimal total = BigDecimal.ZERO;
    Matcher part = PART.matcher(text);
    do {
      if (!part.lookingAt()) {
        return null;
      }
      BigDecimal length;
      if (part.group(6) == null) {
        length =
            times(part.group(2), Times.HOUR)
                .add(times(part.group(3), Times.MINUTE))
                .add(times(part.group(4), Times.SECOND));
        if (inMonths && length.signum() != 0) {
          return null;
        }
        length = part.group(1).isEmpty() ? length : length.negate();
      } else {
        TimeUnit unit = TimeUnit.find(part.group(6));
        if (unit == null || inMonths != (unit.months() > 0)) {
          return null;
        }
        length = times(part.group(5), inMonths ? unit.months() : unit.micros());
      }
      total = total.add(length);
    } while (part.region(part.end(), text.length()).regionStart() < text.length());
    return Decimals.tryFit(total, type);
  }

  private static BigDecimal times(@Nullable String count, long unit) {
    return count == null
        ? BigDecimal.ZERO
        : new BigDecimal(count).multiply(BigDecimal.valueOf(unit));
  }
}
