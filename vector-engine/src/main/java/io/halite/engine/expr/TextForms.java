package io.halite.engine.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.IntervalParser;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.expr.value.TimeParser;
import io.halite.engine.expr.value.TimeText;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.ByteArrayOutputStream;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Boxed values to and from text, for CAST, CSV and JDBC alike. A zone, UTC where none is given,
 * matters only to TIMESTAMP WITH TIME ZONE.
 */
public final class TextForms {
  private static final int QUOTED_LENGTH = 100;

  private TextForms() {}

  public static String format(Object value, DataType type) {
    return format(value, type, ZoneOffset.UTC);
  }

  public static String format(Object value, DataType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> (Long) value == 0 ? "false" : "true";
      case TINYINT, SMALLINT, INTEGER, BIGINT, VARCHAR, INTERVAL -> value.toString();
      case FLOAT, DOUBLE -> NumberText.format((Double) value, type);
      case DECIMAL -> NumberText.decimalText(value, type.scale());
      case VARBINARY -> formatBytes((Bytes) value);
      case DATE -> TimeText.date((Long) value);
      case TIME -> TimeText.time((Long) value);
      case TIMESTAMP -> TimeText.timestamp((Long) value);
      case TIMESTAMP_TZ -> TimeText.instant((Long) value, zone);

      case ARRAY, STRUCT -> formatNested((List<?>) value, type, zone);
      case MAP -> formatMap((List<?>) value, type, zone);
    };
  }

  public static Object parse(String text, DataType type) {
    return parse(text, type, ZoneOffset.UTC);
  }

  public static Object parse(String text, DataType type, ZoneId zone) {
    Object value = tryParse(text, type, zone);
    if (value == null) {
      throw unreadable(text, type);
    }
    return value;
  }

  public static @Nullable Object tryParse(String text, DataType type) {
    return tryParse(text, type, ZoneOffset.UTC);
  }

  /** The value, or null if the text is not one of this type. */
  public static @Nullable Object tryParse(String text, DataType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> parseBoolean(text);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> NumberText.exact(text, type);
      case FLOAT, DOUBLE -> NumberText.floating(text, type);
      case VARCHAR -> text;
      case VARBINARY -> parseBytes(text);
      case DATE -> TimeParser.date(text);
      case TIME -> TimeParser.time(text);
      case TIMESTAMP -> TimeParser.timestamp(text, null);
      case TIMESTAMP_TZ -> TimeParser.timestamp(text, zone);
      case INTERVAL -> IntervalParser.parse(text);
      case ARRAY, MAP, STRUCT -> NestedText.parse(text, type, zone);
    };
  }

  /** The start of some text, in quotes, for a message. */
  public static String excerpt(String text) {
    return "'"
        + (text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text)
        + "'";
  }

  /** The text as an SQL string. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static HaliteException unreadable(String text, DataType type) {
    String message = "cannot read " + excerpt(text) + " as " + type;
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, FLOAT, DOUBLE ->
          NumberText.decimal(text) == null
              ? ErrorCode.INVALID_TEXT.error(message)
              : Decimals.overflow(excerpt(text), type);
      case DATE -> ErrorCode.INVALID_DATETIME.error(message + "; expected YYYY-MM-DD");
      case TIME -> ErrorCode.INVALID_DATETIME.error(message + "; expected HH:MM:SS");
      case TIMESTAMP, TIMESTAMP_TZ ->
          ErrorCode.INVALID_DATETIME.error(message + "; expected YYYY-MM-DD HH:MM:SS");
      case INTERVAL ->
          ErrorCode.INVALID_DATETIME.error(
              message + "; expected one such as '90 days' or '1 year 2 months'");
      case BOOLEAN, VARCHAR, VARBINARY, ARRAY, MAP, STRUCT -> ErrorCode.INVALID_TEXT.error(message);
    };
  }

  private static @Nullable Long parseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> 1L;
      case "false", "f", "no", "n", "0" -> 0L;
      default -> null;
    };
  }

  private static String formatBytes(Bytes bytes) {
    StringBuilder text = new StringBuilder();
    for (byte next : bytes.array()) {
      if (next >= ' ' && next <= '~' && next != '\\' && next != '\'' && next != '"') {
        text.append((char) next);
      } else {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(next));
      }
    }
    return text.toString();
  }

  private static @Nullable Bytes parseBytes(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(encoded.length);
    for (int i = 0; i < encoded.length; i++) {
      if (encoded[i] != '\\') {
        bytes.write(encoded[i]);
      } else if (i + 3 < encoded.length
          && encoded[i + 1] == 'x'
          && HexFormat.isHexDigit(encoded[i + 2])
          && HexFormat.isHexDigit(encoded[i + 3])) {
        bytes.write(
            HexFormat.fromHexDigit(encoded[i + 2]) * 16 + HexFormat.fromHexDigit(encoded[i + 3]));
        i += 3;
      } else {
        return null;
      }
    }
    return new Bytes(bytes.toByteArray());
  }

  private static String formatNested(List<?> values, DataType type, ZoneId zone) {
    boolean isArray = type.kind() == TypeKind.ARRAY;
    boolean isTuple = NestedTypes.isTuple(type);
    StringJoiner text =
        isArray
            ? new StringJoiner(", ", "[", "]")
            : isTuple
                ? new StringJoiner(", ", "(", values.size() == 1 ? ",)" : ")")
                : new StringJoiner(", ", "{", "}");
    for (int i = 0; i < values.size(); i++) {
      Column member = type.members().get(isArray ? 0 : i);
      String formatted = formatMember(values.get(i), member.type(), zone);
      text.add(isArray || isTuple ? formatted : quoted(member.name()) + ": " + formatted);
    }
    return text.toString();
  }

  private static String formatMap(List<?> entries, DataType type, ZoneId zone) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (Object entry : entries) {
      List<?> pair = (List<?>) entry;
      text.add(
          formatMember(pair.get(0), type.key(), zone)
              + "="
              + formatMember(pair.get(1), type.value(), zone));
    }
    return text.toString();
  }

  private static String formatMember(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "NULL";
    }
    String text = format(value, type, zone);
    return !type.isNested() && isAmbiguous(text) ? quoted(text) : text;
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static boolean isAmbiguous(String element) {
    return element.isEmpty()
        || element.equalsIgnoreCase("null")
        || !element.equals(element.strip())
        || element.chars().anyMatch(next -> "[]{}(),:='\"\\".indexOf(next) >= 0);
  }
}
