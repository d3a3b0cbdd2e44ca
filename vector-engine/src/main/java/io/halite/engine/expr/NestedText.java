package io.halite.engine.expr;

import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists, structs and maps from the text that {@link TextForms} writes, or from JSON's, and
 * lists from PostgreSQL's.
 */
final class NestedText {
  private final String text;
  private final ZoneId zone;
  private int at;
  private boolean failed;

  private NestedText(String text, ZoneId zone) {
    this.text = text;
    this.zone = zone;
  }

  /** The value, or null if the text is not one of this type. */
  static @Nullable Object parse(String text, DataType type, ZoneId zone) {
    NestedText reader = new NestedText(text, zone);
    Object value = reader.value(type, "");
    reader.skipSpaces();
    return reader.failed || reader.at < text.length() ? null : value;
  }

  /** {@code ends} are the characters that end a value which has no quotes. */
  private @Nullable Object value(DataType type, String ends) {
    if (type.kind() == TypeKind.ARRAY && accept("[")) {
      return items("]", i -> value(type.element(), ",]"));
    }
    if (type.kind() == TypeKind.ARRAY && !type.element().isNested() && accept("{")) {
      return items("}", i -> bracedElement(type.element()));
    }
    if (type.kind() == TypeKind.MAP && accept("{")) {
      return items("}", i -> entry(type));
    }
    if (type.kind() == TypeKind.STRUCT && accept("{")) {
      @Nullable Object[] fields = new Object[type.members().size()];
      items("}", i -> field(type, fields));
      return Arrays.asList(fields);
    }
    if (type.kind() == TypeKind.STRUCT && accept("(")) {
      List<Column> fields = type.members();
      List<?> values = items(")", i -> value(fields.get(i % fields.size()).type(), ",)"));
      failed |= values.size() != fields.size();
      return values;
    }
    String word = word(ends);
    Object value = word == null || type.isNested() ? null : TextForms.tryParse(word, type, zone);
    failed |= word != null && value == null;
    return value;
  }

  /** Between braces only double quotes are special. */
  private @Nullable Object bracedElement(DataType type) {
    skipSpaces();
    if (text.startsWith("\"", at)) {
      return value(type, "");
    }
    int start = at;
    while (at < text.length() && ",{}\"\\".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    String word = text.substring(start, at).strip();
    if (word.equalsIgnoreCase("null")) {
      return null;
    }
    Object value = word.isEmpty() ? null : TextForms.tryParse(word, type, zone);
    failed |= value == null;
    return value;
  }

  private List<@Nullable Object> items(String close, IntFunction<@Nullable Object> item) {
    List<@Nullable Object> items = new ArrayList<>();
    while (!failed && !accept(close)) {
      items.add(item.apply(items.size()));
      failed |= !accept(",") && !text.startsWith(close, at);
    }
    return items;
  }

  private List<?> entry(DataType map) {
    skipSpaces();
    boolean quoted = text.startsWith("\"", at) || text.startsWith("'", at);
    Object key = value(map.key(), quoted ? "" : "=,}");
    failed |= key == null || !(accept("=") || accept(":"));
    return Arrays.asList(key, value(map.value(), ",}"));
  }

  private @Nullable Object field(DataType struct, @Nullable Object[] fields) {
    String name = word(":,}");
    int index = name == null ? -1 : NestedTypes.indexOf(struct, name);
    failed |= index < 0 || !accept(":");
    if (!failed) {
      fields[index] = value(struct.members().get(index).type(), ",}");
    }
    return null;
  }

  /** Quoted text, or what comes before one of the ends; null for a bare NULL. */
  private @Nullable String word(String ends) {
    if (accept("'") || accept("\"")) {
      char quote = text.charAt(at - 1);
      StringBuilder word = new StringBuilder();
      for (; at < text.length() && text.charAt(at) != quote; at++) {
        at += text.charAt(at) == '\\' && at + 1 < text.length() ? 1 : 0;
        word.append(text.charAt(at));
      }
      failed |= !accept(String.valueOf(quote));
      return word.toString();
    }
    int start = at;
    int depth = 0;
    for (; at < text.length() && (depth > 0 || ends.indexOf(text.charAt(at)) < 0); at++) {
      char next = text.charAt(at);
      depth += "[{(".indexOf(next) >= 0 ? 1 : "]})".indexOf(next) >= 0 ? -1 : 0;
    }
    String word = text.substring(start, at).strip();
    return word.equalsIgnoreCase("null") ? null : word;
  }

  private boolean accept(String symbol) {
    skipSpaces();
    boolean found = text.startsWith(symbol, at);
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpaces() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }
}
