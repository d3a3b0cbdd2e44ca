package io.halite.storage.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Options;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** COPY's CSV and JSON, for results that go somewhere other than a file. */
public final class TextResults {
  private static final JsonFactory JSON = new JsonFactory();

  private TextResults() {}

  /** {@code given} are COPY's options for CSV. */
  public static RowWriter csv(
      Writer text, List<Column> columns, ZoneId zone, Map<String, String> given) {
    Options options = options(given);
    CsvExport format = new CsvExport(options, new TextOutput(options, "", zone), ',');
    return new StreamedText(text, format.lines(text, columns));
  }

  /** An array with an object for each row. */
  public static RowWriter jsonArray(Writer text, List<Column> columns, ZoneId zone)
      throws IOException {
    return new StreamedText(
        text,
        new JsonExport(
            text,
            ColumnNames.distinct(columns),
            new TextOutput(options(Map.of()), "", zone),
            /* inArray= */ true));
  }

  public static JsonCells json(JsonGenerator json, ZoneId zone) {
    return new JsonCells(json, new TextOutput(options(Map.of()), "", zone));
  }

  /** One value as JSON. */
  public static String json(Object value, DataType type, ZoneId zone) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json(json, zone).write(value, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Options options(Map<String, String> given) {
    return new Options("CSV", given, CsvExport.OPTIONS);
  }
}
