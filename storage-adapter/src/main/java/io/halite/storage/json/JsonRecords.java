package io.halite.storage.json;

import com.fasterxml.jackson.core.JsonParser;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Records;
import io.halite.storage.text.Spelling;
import io.halite.type.Column;
import java.io.IOException;
import java.util.List;

/** Gives each object in a piece of a file a row of the cells. */
final class JsonRecords implements Records {
  private final JsonRows rows;
  private final Cells cells;
  private final JsonFields fields;

  /** {@code columns} has one for each slot. */
  JsonRecords(JsonRows rows, List<Column> columns, Spelling spelling, Cells cells) {
    this.rows = rows;
    this.cells = cells;
    fields = new JsonFields(columns, spelling, cells);
  }

  @Override
  public void fill() {
    JsonRows.Row reader = this::read;
    boolean more = true;
    while (more && !cells.isFull()) {
      more = rows.next(reader);
    }
  }

  @Override
  public String describe(long place) {
    return rows.describe(place);
  }

  @Override
  public void close() {
    rows.close();
  }

  private void read(JsonParser parser) throws IOException {
    long place = JsonRows.place(parser.currentTokenLocation());
    cells.startRow();
    fields.read(parser);
    cells.endRow(place);
  }
}
