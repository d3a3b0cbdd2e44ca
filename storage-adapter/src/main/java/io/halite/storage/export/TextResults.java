package io.halite.storage.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.halite.storage.scan.Options;
import io.halite.type.Column;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** COPY's CSV and JSON, for results that go somewhere other than a file. */
public final class TextResults {
  private TextResults() {}

  /** With a header, and by default with an apostrophe before text that looks like a formula. */
  public static RowWriter csv(Writer text, List<Column> columns, ZoneId zone, boolean forProgram) {
    Options options = options(Map.of("formulas", forProgram ? "keep" : "escape"));
    return new CsvExport(options, new TextOutput(options, "", zone), ',').create(text, columns);
  }

  public static JsonCells json(JsonGenerator json, ZoneId zone) {
    return new JsonCells(json, new TextOutput(options(Map.of()), "", zone));
  }

  private static Options options(Map<String, String> given) {
    return new Options("CSV", given, CsvExport.OPTIONS);
  }
}
