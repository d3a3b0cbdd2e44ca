package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.halite.storage.scan.ColumnNames;
import io.halite.type.Column;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks an object's keys, and finds the column or field for each, whatever its case. */
final class KeyPositions {
  private static final int MOST_REMEMBERED = 4096;

  /** A key as it is spelt. */
  static final class SpeltKey {
    /** Of its column, or -1. */
    final int position;

    private final SerializedString text;

    /** What followed it last time, which the parser can match without hashing it. */
    private @Nullable SpeltKey next;

    private SpeltKey(String text, int position) {
      this.text = new SerializedString(text);
      this.position = position;
    }

    String name() {
      return text.getValue();
    }
  }

  private final ColumnNames names;
  private final Map<String, SpeltKey> remembered = new HashMap<>();
  private final SpeltKey start = new SpeltKey("", -1);

  KeyPositions(List<Column> columns) {
    names = new ColumnNames(columns.stream().map(Column::name).toList());
  }

  /** Moves from an opening brace to the first key. Null at the closing brace. */
  @Nullable SpeltKey first(JsonParser parser) throws IOException {
    return after(start, parser);
  }

  /** Moves from the end of a key's value to the next key. Null at the closing brace. */
  @Nullable SpeltKey after(SpeltKey previous, JsonParser parser) throws IOException {
    SpeltKey expected = previous.next;
    if (expected == null) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.text)) {
      return expected;
    }
    if (parser.currentToken() != JsonToken.FIELD_NAME) {
      return null;
    }
    String name = parser.currentName();
    SpeltKey key = remembered.get(name);
    if (key == null) {
      key = new SpeltKey(name, names.indexOf(JsonShape.name(name)));
      if (remembered.size() == MOST_REMEMBERED) {
        return key;
      }
      remembered.put(name, key);
    }
    previous.next = key;
    return key;
  }
}
