package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Booleans;
import io.halite.error.ErrorCode;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TypeGuess;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the values at one place in the rows have been, and the type that holds them all. */
final class JsonShape {
  /** Objects with more keys between them are keyed by data, and so are maps. */
  private static final int MOST_FIELDS = 200;

  private static final int MOST_COLUMNS = 10_000;

  private static final class Field {
    final String name;
    final JsonShape shape;

    /** The number of the latest object that had it, and how that spelt it. */
    long object;

    String key = "";

    Field(String name, JsonShape shape) {
      this.name = name;
      this.shape = shape;
    }
  }

  private final Spelling spelling;
  private final boolean isRow;
  private final TypeGuess scalar;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private long objects;
  private @Nullable JsonShape element;
  private @Nullable JsonShape mapValue;

  JsonShape(Spelling spelling, boolean isRow) {
    this.spelling = spelling;
    this.isRow = isRow;
    scalar = new TypeGuess(spelling);
  }

  /** The name of the column or field for a key. */
  static String name(String key) {
    return key.isBlank() ? "blank" : key;
  }

  /** Takes in the value that the parser is at the start of. */
  void add(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      objects++;
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        member(key).add(parser);
      }
    } else if (token == JsonToken.START_ARRAY) {
      JsonShape elements = element();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(parser);
      }
    } else if (token.isBoolean()) {
      scalar.addType(DataType.BOOLEAN);
    } else if (token.isNumeric()) {
      scalar.addNumber(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
    } else if (token == JsonToken.VALUE_STRING) {
      JsonValues.checkText(parser);
      if (!scalar.isSettled()) {
        scalar.addText(parser.getText());
      }
    }
  }

  /** Takes in what a later part of the files had. */
  void addAll(JsonShape more) {
    scalar.addAll(more.scalar);
    objects += more.objects;
    if (more.element != null) {
      element().addAll(more.element);
    }
    if (more.mapValue != null) {
      asMap().addAll(more.mapValue);
    }
    for (Field field : more.fields.values()) {
      Field own = field(field.name);
      (own == null ? asMap() : own.shape).addAll(field.shape);
    }
  }

  List<Column> columns() {
    return fields.values().stream()
        .map(field -> new Column(field.name, field.shape.type()))
        .toList();
  }

  /** Adds the guess of each place that has only scalars, by its path. */
  void collectGuesses(String path, Map<String, TypeGuess> guesses) {
    if (isMixed()) {
      return;
    }
    guesses.put(path, scalar);
    for (Field field : fields.values()) {
      field.shape.collectGuesses(isRow ? field.name : path + "." + field.name, guesses);
    }
    JsonShape inner = element == null ? mapValue : element;
    if (inner != null) {
      inner.collectGuesses(path + "[]", guesses);
    }
  }

  private DataType type() {
    if (isMixed()) {
      return DataType.VARCHAR;
    }
    if (element != null) {
      return DataType.array(element.type());
    }
    if (objects == 0) {
      return scalar.type();
    }
    return fields.isEmpty()
        ? DataType.map(DataType.VARCHAR, asMap().type())
        : DataType.struct(columns());
  }

  private boolean isMixed() {
    return Booleans.countTrue(objects > 0, element != null, !scalar.isEmpty()) > 1;
  }

  private JsonShape member(String key) {
    Field field = field(name(key));
    if (field == null) {
      return asMap();
    }
    if (field.object == objects) {
      if (isRow || field.key.equals(key)) {
        throw JsonRows.repeatedKey(key);
      }
      return asMap(); // Only a map tells keys apart by their case.
    }
    field.object = objects;
    field.key = key;
    return field.shape;
  }

  /** Null if the objects here are maps. */
  private @Nullable Field field(String name) {
    String folded = Names.fold(name);
    Field field = fields.get(folded);
    if (field != null || mapValue != null || (!isRow && fields.size() == MOST_FIELDS)) {
      return field;
    }
    if (fields.size() == MOST_COLUMNS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "the rows have more than "
              + MOST_COLUMNS
              + " different keys; declare the columns to read");
    }
    field = new Field(name, new JsonShape(spelling, false));
    fields.put(folded, field);
    return field;
  }

  private JsonShape asMap() {
    if (mapValue == null) {
      mapValue = new JsonShape(spelling, false);
      for (Field field : fields.values()) {
        mapValue.addAll(field.shape);
      }
      fields.clear();
    }
    return mapValue;
  }

  private JsonShape element() {
    element = element == null ? new JsonShape(spelling, false) : element;
    return element;
  }
}
