package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.expr.value.TimeParser;
import io.halite.engine.vector.TextVector;
import io.halite.storage.scan.Conversions;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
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
          "\\d{4}[-/]\\d\\d?[-/]\\d\\d?([ T]" + CLOCK + "(Z| UTC| ?[-+]\\d\\d(?::?\\d\\d)?)?)?");

  /** A double tells apart all numbers of this many digits. */
  private static final int SAFE_DIGITS = 15;

  private static final int MAX_NUMBER_LENGTH = 100;

  private final Spelling spelling;
  private final PlainNumbers numbers;

  /** Those that fit every value so far. */
  private final Set<OtherSpelling> others = EnumSet.allOf(OtherSpelling.class);

  /** Of the values that are not numbers. */
  private @Nullable DataType other;

  /** Of the numbers that also fit an option's pattern, as 20240131 may. */
  private @Nullable DataType numberedTime;

  private boolean hasUntimedNumber;
  private @Nullable String example;
  private boolean hasComma;
  private boolean hasNumber;
  private boolean hasNotFinite;
  private boolean fitLong = true;
  private boolean fitDouble = true;
  private boolean fitDecimal = true;
  private int wholeDigits;
  private int scale;

  /** Room for the bytes of a number that comes as characters. */
  private byte[] ascii = {};

  public TypeGuess(Spelling spelling) {
    this.spelling = spelling;
    numbers = new PlainNumbers(spelling);
  }

  /** Whether a field is surely text, as the names in a header are. */
  public static boolean isWord(String field) {
    TypeGuess guess = new TypeGuess(Spelling.STANDARD);
    guess.add(field);
    return guess.type().kind() == TypeKind.VARCHAR
        && (guess.example == null || guess.others.isEmpty());
  }

  /** Takes in padded UTF-8. Plain numbers and times that are like earlier ones take a short way. */
  void add(byte[] text, int start, int end) {
    boolean isPlain =
        !spelling.hasTimeFormat()
            && ((hasNumber && addPlainNumber(text, start, end))
                || (other != null && other.equals(PlainTimes.type(text, start, end))));
    if (start == end) {
      addType(DataType.VARCHAR); // Any other type would make NULL of empty text.
    } else if (!isPlain) {
      add(new String(text, start, end - start, UTF_8));
    }
  }

  private boolean addPlainNumber(byte[] text, int start, int end) {
    int first = start < end && text[start] == '-' ? start + 1 : start;
    int fraction = numbers.scale(text, first, end);
    int whole = end - first - (fraction > 0 ? fraction + 1 : 0);
    if (fraction < 0
        || whole == 0
        || (whole > 1 && text[first] == '0')
        || whole > DataType.MAX_LONG_PRECISION
        || fraction > DataType.MAX_PRECISION) {
      return false;
    }
    if (fraction > 0
        && (scale == 0
            || others.contains(OtherSpelling.DECIMAL_COMMA_AND_POINTS)
            || others.contains(OtherSpelling.DECIMAL_COMMA))) {
      return false;
    }
    fitDouble =
        fitDouble
            && (whole + fraction <= SAFE_DIGITS
                || isDouble(new String(text, start, end - start, UTF_8)));
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, fraction);
    return true;
  }

  /** Takes in a field of any type, or null for NULL. */
  public void add(@Nullable String field) {
    if (field == null || isSettled() || field.isBlank()) {
      return;
    }
    String text = field.strip();
    if (!isIsoDate(text) && isNumber(spelling.number(text))) {
      if (spelling.formatted(text) == null) {
        hasUntimedNumber = true;
      } else {
        numberedTime = unify(numberedTime, typeOf(text, spelling));
      }
      addNumber(Objects.requireNonNull(spelling.number(text)));
      others.removeIf(spelt -> !spelt.isOfNumbers() || !spelt.fits(text));
    } else if (!isIsoDate(text) && NOT_FINITE.matcher(text).matches()) {
      hasNotFinite = true;
    } else {
      addOther(text, typeOf(text, spelling));
    }
  }

  /** Takes in what is known to be a number, such as JSON's {@code 1E5}. */
  public void addNumber(char[] text, int start, int length) {
    others.clear();
    int padded = length + TextVector.PADDING;
    ascii = ascii.length < padded ? new byte[padded] : ascii;
    for (int i = 0; i < length; i++) {
      ascii[i] = (byte) text[start + i];
    }
    if (!hasNumber || !addPlainNumber(ascii, 0, length)) {
      addNumber(new String(text, start, length));
    }
  }

  private void addNumber(String text) {
    Matcher number = NUMBER.matcher(text);
    if (text.length() > MAX_NUMBER_LENGTH || !number.matches()) {
      hasNotFinite = hasNotFinite || NOT_FINITE.matcher(text).matches();
      hasNumber = true;
      if (!NOT_FINITE.matcher(text).matches()) {
        addType(DataType.VARCHAR);
      }
      return;
    }
    int whole = number.end(1) - number.start(1);
    int fraction = number.end(2) - number.start(2);
    boolean point = number.start(2) >= 0;
    boolean exponent = number.start(3) >= 0;
    hasNumber = true;
    fitLong &= !point && !exponent && Longs.tryParse(text) != null;
    fitDecimal &= !exponent;
    fitDouble = fitDouble && ((!exponent && whole + fraction <= SAFE_DIGITS) || isDouble(text));
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, point ? Math.max(1, fraction) : 0);
  }

  /** Takes in what is known to be text, though it may spell a date or a time. */
  public void addText(String text) {
    if (!isSettled()) {
      others.removeIf(OtherSpelling::isOfNumbers);
      DataType type = typeOf(text, spelling);
      addOther(text, type.kind() == TypeKind.BOOLEAN ? DataType.VARCHAR : type);
    }
  }

  /** Takes in a value of this type, which is not a number's. */
  public void addType(DataType type) {
    others.clear();
    other = unify(other, type);
  }

  /** Takes in the values that another guess has seen. */
  public void addAll(TypeGuess more) {
    others.retainAll(more.others);
    if (more.other != null) {
      other = unify(other, more.other);
    }
    if (more.numberedTime != null) {
      numberedTime = unify(numberedTime, more.numberedTime);
    }
    hasUntimedNumber |= more.hasUntimedNumber;
    example = example == null ? more.example : example;
    hasComma |= more.hasComma;
    hasNumber |= more.hasNumber;
    hasNotFinite |= more.hasNotFinite;
    fitLong &= more.fitLong;
    fitDouble &= more.fitDouble;
    fitDecimal &= more.fitDecimal;
    wholeDigits = Math.max(wholeDigits, more.wholeDigits);
    scale = Math.max(scale, more.scale);
  }

  /** Whether it has seen nothing but NULLs and blanks. */
  public boolean isEmpty() {
    return other == null && !hasNumber && !hasNotFinite;
  }

  /** Whether no further value can change anything. */
  public boolean isSettled() {
    return other != null && other.kind() == TypeKind.VARCHAR && others.isEmpty();
  }

  public DataType type() {
    if (numberedTime != null && !hasUntimedNumber && !hasNotFinite) {
      return unify(other, numberedTime);
    }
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

  Set<OtherSpelling> otherSpellings() {
    return others;
  }

  /** The first value that only another spelling could make more than text of. */
  @Nullable String example() {
    return example;
  }

  boolean hasComma() {
    return hasComma;
  }

  /** Programs write 1e+05 or 1.0E5; 1E5 is a code. */
  static boolean isNumber(@Nullable String text) {
    if (text == null || text.length() > MAX_NUMBER_LENGTH) {
      return false;
    }
    Matcher number = NUMBER.matcher(text);
    return number.matches()
        && (number.start(3) < 0
            || number.start(2) >= 0
            || !Character.isDigit(text.charAt(number.start(3) + 1)));
  }

  /** Of text that is not a number. */
  static DataType typeOf(String text, Spelling spelling) {
    if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
      return DataType.BOOLEAN;
    }
    String iso = spelling.moment(text);
    if (iso == null) {
      return TIME.matcher(text).matches() && TimeParser.time(text) != null
          ? DataType.TIME
          : DataType.VARCHAR;
    }
    if (TimeParser.timestamp(iso, null) == null) {
      return DataType.VARCHAR;
    }
    if (isIsoDate(iso)) {
      return DataType.DATE;
    }
    Matcher moment = MOMENT.matcher(iso);
    if (!moment.matches()) {
      return DataType.VARCHAR;
    }
    return moment.start(2) >= 0
        ? DataType.TIMESTAMP_TZ
        : moment.start(1) >= 0 ? DataType.TIMESTAMP : DataType.DATE;
  }

  /** By its shape alone, which spares the commonest dates a regular expression. */
  private static boolean isIsoDate(String text) {
    return text.length() == "yyyy-mm-dd".length() && text.charAt(4) == '-' && text.charAt(7) == '-';
  }

  private void addOther(String text, DataType type) {
    other = unify(other, type);
    if (type.kind() == TypeKind.VARCHAR) {
      others.removeIf(spelt -> !spelt.fits(text));
      example = example == null && !others.isEmpty() ? text : example;
      hasComma |= text.indexOf(',') >= 0;
    } else if (CommonTypes.isOnTimeLine(type)) {
      others.remove(OtherSpelling.SHORT_YEAR);
      others.removeIf(OtherSpelling::isOfNumbers);
    } else {
      others.clear();
    }
  }

  private static DataType unify(@Nullable DataType earlier, DataType type) {
    return earlier == null ? type : Conversions.unify(earlier, type);
  }

  /** Whether the nearest double, printed with as many digits, gives the number back. */
  private static boolean isDouble(String text) {
    double nearest = NumberInput.parseDouble(text, true);
    if (Double.isInfinite(nearest)) {
      return false;
    }
    String shortest = NumberText.format(nearest, DataType.DOUBLE);
    if (shortest.equals(text)) {
      return true;
    }
    BigDecimal written = new BigDecimal(text).stripTrailingZeros();
    return new BigDecimal(nearest).round(new MathContext(written.precision())).compareTo(written)
            == 0
        || BigDecimal.valueOf(nearest).compareTo(written) == 0
        || new BigDecimal(shortest).compareTo(written) == 0;
  }
}
