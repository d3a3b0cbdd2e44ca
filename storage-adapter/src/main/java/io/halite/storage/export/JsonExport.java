package io.halite.storage.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.vector.Batch;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON with an object for each row, each on its own line. Numbers keep all their digits. */
final class JsonExport implements RowWriter {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder().rootValueSeparator("").build();

  private final TextOutput output;
  private final List<Column> columns;
  private final boolean inArray;
  private final Writer text;
  private final JsonGenerator json;
  private boolean hasRows;

  JsonExport(Path file, List<Column> columns, TextOutput output, boolean inArray)
      throws IOException {
    this.output = output;
    this.columns = columns;
    this.inArray = inArray;
    text = output.create(file);
    json = FACTORY.createGenerator(text);
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      json.writeRaw(!inArray ? "" : hasRows ? ",\n" : "[\n");
      hasRows = true;
      json.writeStartObject();
      for (int i = 0; i < columns.size(); i++) {
        json.writeFieldName(columns.get(i).name());
        write(batch.column(i).get(row), columns.get(i).type());
      }
      json.writeEndObject();
      json.writeRaw(inArray ? "" : "\n");
    }
  }

  @Override
  public void finish() throws IOException {
    json.writeRaw(!inArray ? "" : hasRows ? "\n]\n" : "[]\n");
    json.close();
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private void write(@Nullable Object value, DataType type) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> members && type.isNested()) {
      writeNested(members, type);
    } else if (type.kind() == TypeKind.BOOLEAN) {
      json.writeBoolean((Long) value != 0);
    } else if (value instanceof Double number && !Double.isFinite(number)) {
      // JSON has no such number. DuckDB, Python and Spark write and read these words.
      json.writeNumber(number.toString());
    } else if (CommonTypes.isNumber(type)) {
      json.writeNumber(output.format(value, type));
    } else {
      json.writeString(output.format(value, type));
    }
  }

  private void writeNested(List<?> members, DataType type) throws IOException {
    if (type.kind() == TypeKind.ARRAY) {
      json.writeStartArray();
      for (Object element : members) {
        write(element, type.element());
      }
      json.writeEndArray();
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < members.size(); i++) {
      if (type.kind() == TypeKind.MAP) {
        List<?> entry = (List<?>) members.get(i);
        json.writeFieldName(output.format(entry.get(0), type.key()));
        write(entry.get(1), type.value());
      } else {
        json.writeFieldName(type.members().get(i).name());
        write(members.get(i), type.members().get(i).type());
      }
    }
    json.writeEndObject();
  }
}
