package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.NumberText;
import io.halite.error.ErrorCode;
import io.halite.pgcatalog.PgType;
import io.halite.storage.export.TextResults;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's text format. Most are as {@link TextForms} has them. */
final class TextValues {
  private static final String OWN_ERA = " (BC)";
  private static final String ERA = " BC";
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^$|^null$|[{},\"\\\\\\s]");
  private static final Pattern INTEGER = Pattern.compile("\\s*[-+]?\\d+\\s*");
  private static final Pattern OFFSET =
      Pattern.compile("(?<=:\\d\\d|\\.\\d{1,9}| )(?:Z|[-+]\\d\\d(?::?\\d\\d){0,2})$");
  private static final Pattern DATE = Pattern.compile("^\\d+-\\d+-\\d+");
  private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\(\\\\|[0-3][0-7][0-7])?");

  private TextValues() {}

  static String write(Object value, DataType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> (Long) value == 0 ? "f" : "t";
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, VARCHAR, TIME ->
          TextForms.format(value, type);
      case FLOAT, DOUBLE -> floating((Double) value, type);
      case VARBINARY -> "\\x" + value;
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> {
        String text = TextForms.format(value, type, zone);
        yield text.contains(OWN_ERA) ? text.replace(OWN_ERA, "") + ERA : text;
      }
      case INTERVAL -> interval((Interval) value);
      case ARRAY, MAP, STRUCT ->
          PgType.Use.of(type).isArray()
              ? array((List<?>) value, type.element(), zone)
              : TextResults.json(value, type, zone);
    };
  }

  private static String floating(double value, DataType type) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    String text = TextForms.format(value, type);
    return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
  }

  /** A part has a plus sign if the one before it is negative. */
  private static String interval(Interval value) {
    StringJoiner text = new StringJoiner(" ");
    int[] amounts = {value.months() / 12, value.months() % 12, value.days()};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] != 0) {
        text.add(
            (amounts[i] > 0 ? plus : "") + amounts[i] + units[i] + (amounts[i] == 1 ? "" : "s"));
        plus = amounts[i] < 0 ? "+" : "";
      }
    }
    if (value.micros() != 0 || text.length() == 0) {
      text.add((value.micros() < 0 ? "" : plus) + new Interval(0, 0, value.micros()));
    }
    return text.toString();
  }

  private static String array(List<?> elements, DataType type, ZoneId zone) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      String word = element == null ? "NULL" : write(element, type, zone);
      boolean quoted = element != null && NEEDS_QUOTES.matcher(word).find();
      text.add(quoted ? '"' + word.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : word);
    }
    return text.toString();
  }

  /** A boxed value, except that a NUMERIC is a BigDecimal. */
  static Object read(String text, PgType.Use type, ZoneId zone) {
    if (!type.isArray()) {
      return read(text, type.base(), zone);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (Object element : (List<?>) TextForms.parse(text, DataType.array(DataType.VARCHAR))) {
      elements.add(element == null ? null : read((String) element, type.base(), zone));
    }
    return elements;
  }

  private static Object read(String text, PgType base, ZoneId zone) {
    DataType type = base.dataType();
    Object value =
        switch (type.kind()) {
          // A cast would round a fraction, and so change which rows a comparison keeps.
          case SMALLINT, INTEGER, BIGINT ->
              INTEGER.matcher(text).matches() ? TextForms.parse(text, type) : null;
          case DECIMAL -> NumberText.decimal(text);
          case BOOLEAN ->
              TextForms.parse(
                  text.replaceFirst("(?i)^on$", "t").replaceFirst("(?i)^off$", "f"), type);
          case VARBINARY -> bytes(text);
          case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> TextForms.parse(time(text, type), type, zone);
          default -> TextForms.parse(text, type);
        };
    if (value == null) {
      throw ErrorCode.INVALID_TEXT.error(
          "cannot read "
              + TextForms.excerpt(text)
              + " as "
              + new PgType.Use(base, false).format(-1));
    }
    return value;
  }

  /** Drivers add their offset to any time, and count on a type that has no zone to ignore it. */
  private static String time(String text, DataType type) {
    String common = text.replace(ERA, "");
    String own =
        type.equals(DataType.TIMESTAMP_TZ)
            ? common
            : OFFSET.matcher(common).replaceFirst("").strip();
    return common.length() == text.length() ? own : DATE.matcher(own).replaceFirst("$0" + OWN_ERA);
  }

  /** Null if it is in neither of the two forms. */
  static @Nullable Bytes bytes(String text) {
    try {
      if (text.startsWith("\\x")) {
        return new Bytes(
            HexFormat.of().parseHex(CharMatcher.whitespace().removeFrom(text.substring(2))));
      }
      String octets = new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
      return new Bytes(
          BYTE_ESCAPE
              .matcher(octets)
              .replaceAll(TextValues::octet)
              .getBytes(StandardCharsets.ISO_8859_1));
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private static String octet(MatchResult escape) {
    String code = escape.group(1);
    return Matcher.quoteReplacement(
        "\\".equals(code) ? code : Character.toString(Integer.parseInt(code, 8)));
  }
}
