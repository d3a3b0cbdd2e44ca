package io.halite.storage.csv;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import io.halite.engine.expr.TextForms;
import io.halite.storage.scan.Conversions;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type for a column of text: the one that DuckDB would choose, unless that damages a value. */
public final class TypeGuess {
  /** A leading zero or plus sign marks a code or a telephone number, which must stay as it is. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(?=\\.?\\d)(0|[1-9]\\d*+)?(?:\\.(\\d*+))?([eE][-+]?\\d{1,3})?");

  private static final Pattern NOT_FINITE =
      Pattern.compile("nan|[-+]?inf(?:inity)?", Pattern.CASE_INSENSITIVE);
  private static final String CLOCK = "\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6}0*+)?)?";
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern MOMENT =
      Pattern.compile(
          "\\d{4}[-/]\\d\\d[-/]\\d\\d([ T]" + CLOCK + "(Z| ?[-+]\\d\\d(?::?\\d\\d)?)?)?");

  /** A double tells apart all numbers of this many digits. */
  private static final int SAFE_DIGITS = 15;

  private static final int MAX_NUMBER_LENGTH = 100;

  /** Of the values that are not numbers. */
  private @Nullable DataType other;

  private boolean hasNumber;
  private boolean hasNotFinite;
  private boolean fitLong = true;
  private boolean fitDouble = true;
  private boolean fitDecimal = true;
  private int wholeDigits;
  private int scale;

  /** Takes in one value, or null for NULL. */
  public void add(@Nullable String field) {
    if (field == null || DataType.VARCHAR.equals(other) || field.isBlank()) {
      return;
    }
    String text = field.strip();
    if (addNumber(text)) {
      hasNumber = true;
    } else if (NOT_FINITE.matcher(text).matches()) {
      hasNotFinite = true;
    } else {
      DataType type = typeOf(text);
      other = other == null ? type : Conversions.unify(other, type);
    }
  }

  public DataType type() {
    if (other != null || !hasNumber) {
      return other == null || hasNumber || hasNotFinite ? DataType.VARCHAR : other;
    }
    if (fitLong && !hasNotFinite) {
      return DataType.BIGINT;
    }
    boolean exact = fitDecimal && !hasNotFinite && wholeDigits + scale <= DataType.MAX_PRECISION;
    if (exact && (scale == 0 || !fitDouble)) {
      return DataType.decimal(DataType.MAX_PRECISION, scale);
    }
    // Whole numbers too long for any exact type are keys, not quantities.
    boolean keys = fitDecimal && scale == 0 && !hasNotFinite;
    return fitDouble && !keys ? DataType.DOUBLE : DataType.VARCHAR;
  }

  private boolean addNumber(String text) {
    Matcher number = NUMBER.matcher(text);
    if (text.length() > MAX_NUMBER_LENGTH || !number.matches()) {
      return false;
    }
    int whole = number.end(1) - number.start(1);
    int fraction = number.end(2) - number.start(2);
    boolean point = number.start(2) >= 0;
    boolean exponent = number.start(3) >= 0;
    if (exponent && !point && Character.isDigit(text.charAt(number.start(3) + 1))) {
      return false; // Programs write 1e+05 or 1.0E5; 1E5 is a code.
    }
    fitLong &= !point && !exponent && Longs.tryParse(text) != null;
    fitDecimal &= !exponent;
    fitDouble = fitDouble && ((!exponent && whole + fraction <= SAFE_DIGITS) || isDouble(text));
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, point ? Math.max(1, fraction) : 0);
    return true;
  }

  /** Whether the nearest double, printed with as many digits, gives the number back. */
  private static boolean isDouble(String text) {
    double nearest = Double.parseDouble(text);
    if (Double.isInfinite(nearest)) {
      return false;
    }
    BigDecimal written = new BigDecimal(text).stripTrailingZeros();
    return new BigDecimal(nearest).round(new MathContext(written.precision())).compareTo(written)
            == 0
        || BigDecimal.valueOf(nearest).compareTo(written) == 0;
  }

  private static DataType typeOf(String text) {
    if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
      return DataType.BOOLEAN;
    }
    DataType type = DataType.VARCHAR;
    Matcher moment = MOMENT.matcher(text);
    if (moment.matches()) {
      type =
          moment.start(2) >= 0
              ? DataType.TIMESTAMP_TZ
              : moment.start(1) >= 0 ? DataType.TIMESTAMP : DataType.DATE;
    } else if (TIME.matcher(text).matches()) {
      type = DataType.TIME;
    }
    return TextForms.tryParse(text, type) == null ? DataType.VARCHAR : type;
  }
}
