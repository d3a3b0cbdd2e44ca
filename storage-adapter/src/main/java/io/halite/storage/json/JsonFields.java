package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.halite.storage.json.KeyPositions.SpeltKey;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Spelling;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the wanted keys' values into cells, and passes over the others. */
final class JsonFields {
  private final Cells cells;
  private final JsonValues values;

  /** For each slot, its type if that is nested. */
  private final @Nullable DataType[] nested;

  private final KeyPositions slots;

  /** For each slot, the number of the latest row that had its key. */
  private final long[] seenIn;

  private long row;

  /** {@code columns} has one for each slot. */
  JsonFields(List<Column> columns, Spelling spelling, Cells cells) {
    nested = new DataType[columns.size()];
    for (int slot = 0; slot < nested.length; slot++) {
      DataType type = columns.get(slot).type();
      nested[slot] = type.isNested() ? type : null;
    }
    this.cells = cells;
    values = new JsonValues(spelling, cells);
    slots = new KeyPositions(columns);
    seenIn = new long[columns.size()];
  }

  /**
   * Reads from an object's opening brace to its closing one, into the row that has been started.
   */
  void read(JsonParser parser) throws IOException {
    row++;
    for (SpeltKey key = slots.first(parser); key != null; key = slots.after(key, parser)) {
      JsonToken token = parser.nextToken();
      int slot = key.position;
      if (slot < 0) {
        if (token.isStructStart()) {
          parser.skipChildren();
        }
        continue;
      }
      if (seenIn[slot] == row) {
        throw JsonRows.repeatedKey(key.name());
      }
      seenIn[slot] = row;
      DataType type = nested[slot];
      if (type != null) {
        cells.putObject(slot, values.read(parser, type));
      } else if (token.isStructStart()) {
        char[] json = JsonValues.text(parser).toCharArray();
        cells.put(slot, json, 0, json.length);
      } else if (token != JsonToken.VALUE_NULL) {
        char[] text = parser.getTextCharacters();
        int start = parser.getTextOffset();
        int length = parser.getTextLength();
        if (token == JsonToken.VALUE_STRING) {
          JsonValues.checkText(text, start, length);
        }
        cells.put(slot, text, start, length);
      }
    }
  }
}
