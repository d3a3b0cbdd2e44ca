package io.halite.connector.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import com.google.common.primitives.Longs;
import io.halite.connector.orc.OrcTypes;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.Decimals;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Values in Hive's delimited text. As in Hive, one that is missing or not valid is NULL. */
final class TextValues {
  private static final Pattern WHOLE = Pattern.compile("(?=[+-]?[\\d.])\\+?(-?\\d*)(\\.\\d*)?");
  private static final Pattern DAY = Pattern.compile("\\s*(\\d{4}-\\d\\d?-\\d\\d?)([ T].*)?");

  /** Digits past the microseconds are cut off, as they are in the other formats. */
  private static final Pattern MICROS =
      Pattern.compile(
          "\\s*(\\d{4}-\\d\\d?-\\d\\d?(?:[ T]\\d\\d?:\\d\\d?:\\d\\d?(?:\\.\\d{1,6})?)?)\\d{0,3}\\s*");

  private final TextLayout layout;
  private final byte[] nullText;
  private final int escape;

  TextValues(TextLayout layout) {
    this.layout = layout;
    nullText = layout.nullText().getBytes(UTF_8);
    escape = layout.escape() == null ? Integer.MAX_VALUE : layout.escape();
  }

  static @Nullable Object scalar(String text, TypeDescription type) {
    return switch (type.getCategory()) {
      case STRING -> text;
      case VARCHAR -> truncate(text, type.getMaxLength());
      case CHAR -> CharMatcher.is(' ').trimTrailingFrom(truncate(text, type.getMaxLength()));
      case BOOLEAN ->
          Ascii.equalsIgnoreCase(text, "true")
              ? (Object) 1L
              : Ascii.equalsIgnoreCase(text, "false") ? 0L : null;
      case BYTE -> whole(text, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT -> whole(text, Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case LONG -> whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT ->
          Optional.ofNullable(Floats.tryParse(text.strip())).map(Float::doubleValue).orElse(null);
      case DOUBLE -> Doubles.tryParse(text.strip());
      case DECIMAL -> decimal(text, OrcTypes.toHalite(type));
      case DATE -> time(DAY.matcher(text), DataType.DATE);
      case TIMESTAMP -> time(MICROS.matcher(text), DataType.TIMESTAMP);
      case TIMESTAMP_INSTANT -> TextForms.tryParse(text, DataType.TIMESTAMP_TZ);
      case BINARY -> new Bytes(text.getBytes(UTF_8));
      default ->
          throw ErrorCode.NOT_SUPPORTED.error("a value of the type " + type + " cannot be text");
    };
  }

  /**
   * Where each of at most so many parts starts, and then where one more would.
   *
   * @param rest whether the last possible part takes any further separators as its own
   */
  int[] cut(byte[] line, int from, int to, int level, int most, boolean rest) {
    if (level >= layout.separators().size()) {
      throw ErrorCode.LIMIT_EXCEEDED.error("a value in Hive's text is nested too deeply");
    }
    byte separator = layout.separators().get(level);
    int[] starts = new int[Math.min(most, to - from + 1) + 1];
    int count = 0;
    starts[count++] = from;
    for (int i = from; i < to && count <= most && !(rest && count == most); i++) {
      if (line[i] == separator) {
        starts[count++] = i + 1;
      } else if (line[i] == escape) {
        i++;
      }
    }
    if (count <= most) {
      starts[count++] = to + 1;
    }
    return count == starts.length ? starts : Arrays.copyOf(starts, count);
  }

  /** One of the parts that {@link #cut} found, whose own parts are of this level. */
  @Nullable Object part(byte[] line, int[] starts, int part, TypeDescription type, int level) {
    if (part + 1 >= starts.length) {
      return null;
    }
    int from = starts[part];
    int to = starts[part + 1] - 1;
    if (Arrays.equals(line, from, to, nullText, 0, nullText.length)) {
      return null;
    }
    List<TypeDescription> children = type.getChildren();
    return switch (type.getCategory()) {
      case STRUCT -> {
        int[] fields = cut(line, from, to, level, children.size(), false);
        List<@Nullable Object> struct = new ArrayList<>();
        children.forEach(child -> struct.add(part(line, fields, struct.size(), child, level + 1)));
        yield struct;
      }
      case LIST -> {
        int[] elements = cut(line, from, to, level, Integer.MAX_VALUE, false);
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = 0; from < to && i + 1 < elements.length; i++) {
          list.add(part(line, elements, i, children.get(0), level + 1));
        }
        yield list;
      }
      case MAP -> from == to ? List.of() : map(line, from, to, children, level);
      case BINARY -> binary(Arrays.copyOfRange(line, from, to));
      case STRING, VARCHAR, CHAR -> scalar(unescaped(line, from, to), type);
      default -> scalar(new String(line, from, to - from, UTF_8), type);
    };
  }

  /** An entry with no key is left out, and so is one whose key an earlier entry has. */
  private List<Object> map(byte[] line, int from, int to, List<TypeDescription> types, int level) {
    int[] entries = cut(line, from, to, level, Integer.MAX_VALUE, false);
    Set<Object> keys = new HashSet<>();
    List<Object> map = new ArrayList<>();
    for (int i = 0; i + 1 < entries.length; i++) {
      int[] pair = cut(line, entries[i], entries[i + 1] - 1, level + 1, 2, true);
      Object key = part(line, pair, 0, types.get(0), level + 2);
      if (key != null && keys.add(key)) {
        map.add(Arrays.asList(key, part(line, pair, 1, types.get(1), level + 2)));
      }
    }
    return map;
  }

  private String unescaped(byte[] line, int from, int to) {
    if (layout.escape() == null) {
      return new String(line, from, to - from, UTF_8);
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream(to - from);
    for (int i = from; i < to; i++) {
      if (line[i] == escape && i + 1 < to) {
        i++;
        text.write(line[i] == 'n' ? '\n' : line[i] == 'r' ? '\r' : line[i]);
      } else {
        text.write(line[i]);
      }
    }
    return text.toString(UTF_8);
  }

  /** Hive writes Base64, and takes anything else for the bytes themselves. */
  private static Bytes binary(byte[] text) {
    try {
      return new Bytes(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException notBase64) {
      return new Bytes(text);
    }
  }

  /** A fraction is cut off. */
  private static @Nullable Long whole(String text, long least, long most) {
    Long number = Longs.tryParse(text);
    if (number == null) {
      Matcher digits = WHOLE.matcher(text);
      if (digits.matches()) {
        number = digits.group(1).matches("-?") ? Long.valueOf(0) : Longs.tryParse(digits.group(1));
      }
    }
    return number != null && number >= least && number <= most ? number : null;
  }

  private static @Nullable Object decimal(String text, DataType type) {
    try {
      return Decimals.tryFit(new BigDecimal(text.strip()), type);
    } catch (NumberFormatException notNumber) {
      return null;
    }
  }

  private static @Nullable Object time(Matcher text, DataType type) {
    return text.matches() ? TextForms.tryParse(text.group(1), type) : null;
  }

  private static String truncate(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters));
  }
}
