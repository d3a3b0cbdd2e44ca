package io.halite.storage.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.expr.value.TimeParser;
import io.halite.engine.expr.value.TimeText;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.Options;
import io.halite.storage.text.DateSpellings.Order;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a table's files write numbers and dates. */
public final class Spelling {
  public static final List<String> DATE_OPTIONS =
      List.of("date_order", "dateformat", "timestampformat");
  public static final List<String> NUMBER_OPTIONS = List.of("decimal_separator", "thousands");
  public static final Spelling STANDARD = of(Map.of());

  /** Programs put no-break spaces between thousands. */
  private static final String SPACES = " \u00A0\u202F";

  private final String decimal;
  private final String thousands;
  private final Pattern number;
  private final Order order;
  private final @Nullable TimeFormat dates;
  private final @Nullable TimeFormat timestamps;

  public Spelling(Options options) {
    decimal = options.choice("decimal_separator", ".", ",");
    thousands = options.choice("thousands", "", ",", ".", " ", "'");
    if (decimal.equals(thousands)) {
      throw options.invalid("thousands", "different from decimal_separator");
    }
    String mark = "[" + (thousands.equals(" ") ? SPACES : thousands) + "]";
    String grouped = thousands.isEmpty() ? "" : "[1-9]\\d{0,2}(?:" + mark + "\\d{3}){1,12}|";
    number =
        Pattern.compile(
            "[-+]?(?:"
                + grouped
                + "\\d*+)(?:["
                + decimal
                + "]\\d*+)?(?:[eE][-+]?\\d++)?|[-+]?[a-zA-Z]++");
    order =
        options.has("date_order")
            ? Order.valueOf(Ascii.toUpperCase(options.choice("date_order", "dmy", "mdy", "none")))
            : Order.UNKNOWN;
    dates = format(options, "dateformat");
    timestamps = format(options, "timestampformat");
  }

  static Spelling of(Map<String, String> options) {
    return new Spelling(new Options("table", options, List.copyOf(options.keySet())));
  }

  /** Whether {@code 1.5} means what it does in SQL. */
  boolean hasDecimalPoint() {
    return decimal.equals(".");
  }

  boolean hasTimeFormat() {
    return dates != null || timestamps != null;
  }

  /** The text as SQL would write the number, or null if its marks are not where they belong. */
  @Nullable String number(String text) {
    if (hasDecimalPoint() && thousands.isEmpty()) {
      return text;
    }
    if (!number.matcher(text).matches()) {
      return null;
    }
    return CharMatcher.anyOf(thousands + SPACES).removeFrom(text).replace(decimal, ".");
  }

  /** The ISO form of a date or timestamp that fits one of the options' patterns. */
  @Nullable String formatted(String text) {
    Long micros = dates == null ? null : dates.parse(text);
    if (micros != null && Times.timeOfDay(micros) == 0) {
      return TimeText.date(Times.day(micros));
    }
    if (micros == null && timestamps != null) {
      micros = timestamps.parse(text);
    }
    return micros == null ? null : TimeText.timestamp(micros);
  }

  /** The ISO form of a date or timestamp, which may yet be invalid. Null if it is surely none. */
  @Nullable String moment(String text) {
    String formatted = formatted(text);
    if (formatted != null) {
      return formatted;
    }
    // A cast would take the 31 of 31/01/24 for a year.
    boolean yearFirst =
        text.length() > 4
            && Character.isDigit(text.charAt(1))
            && Character.isDigit(text.charAt(2))
            && Character.isDigit(text.charAt(3));
    return yearFirst ? text : DateSpellings.toIso(text, order);
  }

  /**
   * The value, or null for blanks where the type is not text. Unlike a cast it drops no part of a
   * whole number or a date.
   */
  public @Nullable Object parse(String field, DataType type) {
    if (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY) {
      return TextForms.parse(field, type);
    }
    String text = field.strip();
    if (text.isEmpty()) {
      return null;
    }
    if (CommonTypes.isNumber(type)) {
      return parseNumber(text, type);
    }
    return CommonTypes.isOnTimeLine(type) ? parseMoment(text, type) : TextForms.parse(text, type);
  }

  private Object parseNumber(String text, DataType type) {
    String standard = number(text);
    if (standard == null || standard.indexOf(',') >= 0) {
      throw ErrorCode.INVALID_TEXT.error(
          cannotRead(text, type)
              + "; the options decimal_separator and thousands say how numbers are written");
    }
    Object value = TextForms.parse(standard, type);
    BigDecimal exact = type.isInteger() ? NumberText.decimal(standard) : null;
    if (exact != null && exact.stripTrailingZeros().scale() > 0) {
      throw ErrorCode.INVALID_TEXT.error(
          cannotRead(text, type)
              + " without rounding it; create the table again, or declare a type with a fraction");
    }
    return value;
  }

  private Object parseMoment(String text, DataType type) {
    String iso = moment(text);
    boolean isDate = type.kind() == TypeKind.DATE;
    Long micros = iso == null ? null : TimeParser.timestamp(iso, isDate ? null : ZoneOffset.UTC);
    if (micros == null) {
      throw ErrorCode.INVALID_DATETIME.error(
          cannotRead(text, type)
              + "; the options date_order ('dmy' or 'mdy'), dateformat and timestampformat say how"
              + " dates are written");
    }
    if (isDate && Times.timeOfDay(micros) != 0) {
      throw ErrorCode.INVALID_DATETIME.error(
          cannotRead(text, type)
              + " without losing its time; create the table again, or declare a TIMESTAMP");
    }
    return isDate ? Times.day(micros) : micros;
  }

  private static String cannotRead(String text, DataType type) {
    return "cannot read " + TextForms.excerpt(text) + " as " + type;
  }

  private static @Nullable TimeFormat format(Options options, String name) {
    return options.has(name)
        ? TimeFormat.forReading(options.text(name, ""), TimeFormat.Dialect.STRFTIME)
        : null;
  }
}
