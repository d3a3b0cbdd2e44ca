package io.halite.storage.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.halite.engine.vector.Batch;
import io.halite.type.Column;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** JSON with an object for each row, each on its own line. Numbers keep all their digits. */
final class JsonExport implements Lines {
  /** JSON has no NaN or Infinity, but DuckDB, Python and Spark write and read those bare words. */
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .build();

  private final JsonCells cells;
  private final List<Column> columns;
  private final boolean inArray;
  private final JsonGenerator json;

  JsonExport(Writer text, List<Column> columns, TextOutput output, boolean inArray)
      throws IOException {
    this.columns = columns;
    this.inArray = inArray;
    json = FACTORY.createGenerator(text);
    cells = new JsonCells(json, output);
  }

  @Override
  public void start() {}

  @Override
  public void write(Batch batch, int row, boolean isFirst) throws IOException {
    json.writeRaw(!inArray ? "" : isFirst ? "[\n" : ",\n");
    json.writeStartObject();
    for (int i = 0; i < columns.size(); i++) {
      json.writeFieldName(columns.get(i).name());
      cells.write(batch.column(i).get(row), columns.get(i).type());
    }
    json.writeEndObject();
    json.writeRaw(inArray ? "" : "\n");
  }

  @Override
  public void end(boolean hasRows) throws IOException {
    json.writeRaw(!inArray ? "" : hasRows ? "\n]\n" : "[]\n");
    json.close();
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }
}
