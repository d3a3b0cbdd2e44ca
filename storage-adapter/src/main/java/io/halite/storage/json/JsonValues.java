package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.json.KeyPositions.SpeltKey;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TextFile;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the value that a parser is at as a nested type, or as text. */
final class JsonValues {
  private static final int BYTES_PER_VALUE = 48;

  private final Spelling spelling;
  private final Cells cells;
  private final IdentityHashMap<DataType, KeyPositions> fieldPositions = new IdentityHashMap<>();
  private @Nullable HaliteException failure;

  /** {@code cells} counts the memory. */
  JsonValues(Spelling spelling, Cells cells) {
    this.spelling = spelling;
    this.cells = cells;
  }

  /** The boxed value, or why it does not fit, which matters only if no filter drops its row. */
  @Nullable Object read(JsonParser parser, DataType type) throws IOException {
    failure = null;
    Object value = value(parser, type);
    return failure == null ? value : failure;
  }

  /**
   * A scalar's own text, or the JSON of an object or array with its numbers as they were written.
   */
  static String text(JsonParser parser) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      checkText(parser);
      return parser.getText();
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JsonRows.FACTORY.createGenerator(text)) {
      while (true) {
        checkText(parser);
        if (parser.currentToken().isNumeric()) {
          json.writeNumber(parser.getText());
        } else {
          json.copyCurrentEvent(parser);
        }
        if (text.getBuffer().length() > TextFile.MAX_FIELD) {
          throw TextFile.fieldTooLong();
        }
        if (json.getOutputContext().inRoot()) {
          break;
        }
        parser.nextToken();
      }
    }
    return text.toString();
  }

  /** JSON can escape half of a character, which no other format could then hold. */
  static void checkText(JsonParser parser) throws IOException {
    checkText(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
  }

  static void checkText(char[] text, int start, int length) {
    int end = start + length;
    for (int i = start; i < end; i++) {
      if (Character.isSurrogate(text[i])) {
        if (i + 1 == end || !Character.isSurrogatePair(text[i], text[i + 1])) {
          throw ErrorCode.INVALID_ENCODING.error(
              "a string has half of a surrogate pair, which is not Unicode text");
        }
        i++;
      }
    }
  }

  private @Nullable Object value(JsonParser parser, DataType type) throws IOException {
    cells.countObject(BYTES_PER_VALUE);
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (type.kind() == TypeKind.ARRAY && token == JsonToken.START_ARRAY) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(value(parser, type.element()));
      }
      return elements;
    }
    if (type.kind() == TypeKind.STRUCT && token == JsonToken.START_OBJECT) {
      return struct(parser, type);
    }
    if (type.kind() == TypeKind.MAP && token == JsonToken.START_OBJECT) {
      return map(parser, type);
    }
    String text = text(parser);
    if (type.isNested()) {
      return fail(
          ErrorCode.INVALID_TEXT.error("cannot read " + TextForms.excerpt(text) + " as " + type));
    }
    return scalar(text, type);
  }

  private List<@Nullable Object> struct(JsonParser parser, DataType type) throws IOException {
    KeyPositions positions =
        fieldPositions.computeIfAbsent(type, struct -> new KeyPositions(struct.members()));
    @Nullable Object[] fields = new Object[type.members().size()];
    cells.countObject((long) Integer.BYTES * fields.length);
    for (SpeltKey key = positions.first(parser); key != null; key = positions.after(key, parser)) {
      parser.nextToken();
      int field = key.position;
      if (field < 0) {
        parser.skipChildren();
      } else {
        if (fields[field] != null) {
          fail(JsonRows.repeatedKey(key.name()));
        }
        fields[field] = value(parser, type.members().get(field).type());
      }
    }
    return Arrays.asList(fields);
  }

  private List<List<@Nullable Object>> map(JsonParser parser, DataType type) throws IOException {
    List<List<@Nullable Object>> entries = new ArrayList<>();
    Set<Object> keys = new HashSet<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      checkText(parser);
      String name = parser.currentName();
      Object key = scalar(name, type.key());
      if (key == null) {
        fail(ErrorCode.INVALID_TEXT.error("a map's key cannot be blank"));
      } else if (!keys.add(key)) {
        fail(JsonRows.repeatedKey(name));
      }
      parser.nextToken();
      cells.countObject(2 * BYTES_PER_VALUE);
      entries.add(Arrays.asList(key, value(parser, type.value())));
    }
    return entries;
  }

  private @Nullable Object scalar(String text, DataType type) {
    cells.countObject(text.length());
    try {
      return spelling.parse(text, type);
    } catch (HaliteException e) {
      return fail(e);
    }
  }

  private @Nullable Object fail(HaliteException cause) {
    failure = failure == null ? cause : failure;
    return null;
  }
}
