package io.halite.engine.expr.value;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes numbers. The readers give null for text that is not one. */
public final class NumberText {
  /** BigDecimal reads in quadratic time. */
  private static final int MAX_LENGTH = 2000;

  private static final int LONG_DIGITS = DataType.MAX_LONG_PRECISION + 1;

  private static final Pattern OTHER_BASE = Pattern.compile("(?i)0x[0-9a-f]+|0b[01]+");
  private static final Pattern SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");

  private NumberText() {}

  /** The unscaled value in an exact type, or null if it is malformed or does not fit. */
  public static @Nullable Object exact(String text, DataType type) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    long value = 0;
    int point = -1;
    boolean plain = length > start + (text.endsWith(".") ? 1 : 0);
    for (int i = start; i < length && plain; i++) {
      char next = text.charAt(i);
      if (next == '.' && point < 0) {
        point = i;
      } else {
        plain = next >= '0' && next <= '9';
        value = value * 10 + (next - '0');
      }
    }
    int missing = type.scale() - (point < 0 ? 0 : length - point - 1);
    if (plain && length + Math.max(0, missing) <= DataType.MAX_LONG_PRECISION) {
      long signed = start == 0 ? value : -value;
      long unscaled =
          missing < 0
              ? Decimals.divideRounding(signed, Decimals.power(-missing))
              : signed * Decimals.power(missing);
      return unscaled >= Decimals.minLong(type) && unscaled <= Decimals.maxLong(type)
          ? unscaled
          : null;
    }
    BigDecimal number = decimal(text);
    return number == null ? null : Decimals.tryFit(number, type);
  }

  /** Writes 1_000, and for an integer 0x1F and 0b11, in plain digits. Other text stays. */
  public static String plain(String text, DataType type) {
    if (!isSpelled(text) || text.length() > MAX_LENGTH) {
      return text;
    }
    String digits = text.strip();
    if (type.isInteger() && OTHER_BASE.matcher(digits).matches()) {
      int radix = Character.toLowerCase(digits.charAt(1)) == 'x' ? 16 : 2;
      return new BigInteger(digits.substring(2), radix).toString();
    }
    return SEPARATOR.matcher(text).replaceAll("");
  }

  private static boolean isSpelled(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next > '9' && "_xXbB".indexOf(next) >= 0) {
        return true;
      }
    }
    return false;
  }

  public static @Nullable BigDecimal decimal(String text) {
    String number = text.strip();
    try {
      return number.length() <= MAX_LENGTH && isNumber(number) ? new BigDecimal(number) : null;
    } catch (NumberFormatException exponentTooLarge) {
      return null;
    }
  }

  /** A DOUBLE or FLOAT, or null if it is malformed or too large. */
  public static @Nullable Double floating(String text, DataType type) {
    String number = text.strip();
    if (isNumber(number)) {
      double value =
          type.equals(DataType.FLOAT)
              ? NumberInput.parseFloat(number, true)
              : NumberInput.parseDouble(number, true);
      return Double.isFinite(value) ? value : null;
    }
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** With all the digits of its scale, and no exponent. */
  public static String decimalText(Object unscaled, int scale) {
    if (!(unscaled instanceof Long narrow) || scale == 0) {
      return Decimals.toBigDecimal(unscaled, scale).toPlainString();
    }
    byte[] text = new byte[Math.max(scale, LONG_DIGITS) + "-0.".length()];
    int start = text.length;
    long rest = narrow;
    for (int digits = 0; rest != 0 || digits <= scale; digits++) {
      if (digits == scale) {
        text[--start] = '.';
      }
      text[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    }
    if (narrow < 0) {
      text[--start] = '-';
    }
    return new String(text, start, text.length - start, StandardCharsets.ISO_8859_1);
  }

  /** The fewest digits that read back as the same value. */
  public static String format(double value, DataType type) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    // Java 17's own Double.toString sometimes gives a digit too many.
    String shortest =
        type.equals(DataType.FLOAT)
            ? NumberOutput.toString((float) value, true)
            : NumberOutput.toString(value, true);
    int mark = shortest.indexOf('E');
    if (mark < 0) {
      return shortest;
    }
    int exponent = Integer.parseInt(shortest.substring(mark + 1));
    if (exponent >= -4 && exponent < 16) {
      String plain = new BigDecimal(shortest).stripTrailingZeros().toPlainString();
      return plain.indexOf('.') < 0 ? plain + ".0" : plain;
    }
    return shortest.substring(0, shortest.startsWith(".0", mark - 2) ? mark - 2 : mark)
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  /** ASCII digits with an optional sign, point and exponent. Java's parsers take more. */
  private static boolean isNumber(String text) {
    int start = skipSign(text, 0);
    int end = skipDigits(text, start);
    int digits = end - start;
    if (text.startsWith(".", end)) {
      int point = end;
      end = skipDigits(text, point + 1);
      digits += end - point - 1;
    }
    if (text.startsWith("e", end) || text.startsWith("E", end)) {
      int exponent = skipSign(text, end + 1);
      end = skipDigits(text, exponent);
      digits = end > exponent ? digits : 0;
    }
    return digits > 0 && end == text.length();
  }

  private static int skipSign(String text, int from) {
    return text.startsWith("-", from) || text.startsWith("+", from) ? from + 1 : from;
  }

  private static int skipDigits(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}
