package io.halite.connector.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.jspecify.annotations.Nullable;

/**
 * The settings of Hive's delimited text, which has no quotes.
 *
 * @param types of a line's fields. A partition may have fewer than the table has columns
 * @param separators the bytes between the parts of a value, by how deeply it is nested
 */
record TextLayout(
    List<String> names,
    List<String> types,
    List<Byte> separators,
    String nullText,
    @Nullable Byte escape,
    boolean lastTakesRest,
    int headerLines,
    int footerLines,
    String charset)
    implements Encoding {
  /** Hive's own, past the three that can be chosen. It leaves out tabs and line breaks. */
  private static final String DEEPER =
      "\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35\36\37";

  private static final List<String> UNKNOWN_PARAMETERS =
      List.of("timestamp.formats", "textinputformat.record.delimiter");

  static TextLayout of(
      List<String> names, List<FieldSchema> fields, Map<String, String> parameters) {
    for (String name : UNKNOWN_PARAMETERS) {
      if (parameters.containsKey(name)) {
        throw ErrorCode.NOT_SUPPORTED.error("its text depends on the setting " + name);
      }
    }
    List<Byte> separators = new ArrayList<>();
    separators.add(
        oneByte(parameters.getOrDefault("field.delim", parameters.get("serialization.format")), 1));
    // Hive 2 stores the name misspelt.
    separators.add(
        oneByte(
            parameters.getOrDefault("collection.delim", parameters.get("colelction.delim")), 2));
    separators.add(oneByte(parameters.get("mapkey.delim"), 3));
    DEEPER.chars().forEach(separator -> separators.add((byte) separator));
    return new TextLayout(
        names,
        fields.stream().map(FieldSchema::getType).toList(),
        separators,
        parameters.getOrDefault("serialization.null.format", "\\N"),
        parameters.containsKey("escape.delim")
            ? oneByte(parameters.get("escape.delim"), '\\')
            : null,
        Boolean.parseBoolean(parameters.get("serialization.last.column.takes.rest")),
        lines(parameters, "skip.header.line.count"),
        lines(parameters, "skip.footer.line.count"),
        charset(parameters.getOrDefault("serialization.encoding", UTF_8.name())));
  }

  /** A byte is given as its number, or else as the first character. */
  private static byte oneByte(@Nullable String text, int absent) {
    if (text == null || text.isEmpty()) {
      return (byte) absent;
    }
    Integer number = Ints.tryParse(text);
    return number != null && number == number.byteValue()
        ? number.byteValue()
        : (byte) text.charAt(0);
  }

  private static int lines(Map<String, String> parameters, String name) {
    Integer count = Ints.tryParse(parameters.getOrDefault(name, "0"));
    if (count == null || count < 0) {
      throw ErrorCode.NOT_SUPPORTED.error("its setting " + name + " is not a number of lines");
    }
    return count;
  }

  private static String charset(String name) {
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw ErrorCode.NOT_SUPPORTED.error("its text has the unknown encoding " + name, e);
    }
  }
}
