package io.halite.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.halite.arrow.ArrowStreamWriter;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.server.http.Exchange;
import io.halite.server.http.Problem;
import io.halite.server.http.Refusal;
import io.halite.session.result.Result;
import io.halite.storage.export.JsonCells;
import io.halite.storage.export.RowWriter;
import io.halite.storage.export.TextResults;
import io.halite.type.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.net.HttpURLConnection;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The forms of a query's reply. */
enum ResultFormat {
  JSON("json", Exchange.JSON_TYPE),
  CSV("csv", "text/csv;charset=utf-8"),
  RAW_CSV("raw-csv", "text/csv;charset=utf-8"),
  ARROW("arrow", "application/vnd.apache.arrow.stream");

  private final String key;
  private final String contentType;

  ResultFormat(String key, String contentType) {
    this.key = key;
    this.contentType = contentType;
  }

  /** By the URL's {@code format}, or else by the Accept header. */
  static ResultFormat wantedBy(Exchange exchange) {
    String named = exchange.queryParameter("format");
    List<String> wishes = named == null ? exchange.accepted() : List.of(named);
    for (String wish : wishes.isEmpty() ? List.of("*/*") : wishes) {
      String start = wish.split(";", 2)[0].strip().replace("*/*", "").replace("/*", "/");
      for (ResultFormat format : values()) {
        if (named == null ? format.contentType.startsWith(start) : format.key.equals(named)) {
          return format;
        }
      }
    }
    throw new Refusal(
        HttpURLConnection.HTTP_NOT_ACCEPTABLE,
        ErrorCode.NOT_SUPPORTED.error(
            "The formats are json, csv, raw-csv and arrow, not " + String.join(", ", wishes)));
  }

  ResultWriter start(Exchange exchange, Result result, ZoneId zone) throws IOException {
    List<Column> columns = result.columns();
    if (result.partial() != null) {
      exchange.header("Halite-Scanned-Percent", result.partial().percentText());
    }
    OutputStream out = exchange.output(contentType);
    return switch (this) {
      case JSON -> new Json(out, result, zone);
      case CSV, RAW_CSV ->
          new Csv(
              out,
              TextResults.csv(
                  new OutputStreamWriter(out, UTF_8),
                  columns,
                  zone,
                  Map.of("formulas", this == RAW_CSV ? "keep" : "escape")));
      case ARROW -> new Arrow(new ArrowStreamWriter(out, result, zone));
    };
  }

  private static final class Json implements ResultWriter {
    private final List<Column> columns;
    private final JsonGenerator json;
    private final JsonCells cells;
    private long rows;

    Json(OutputStream out, Result result, ZoneId zone) throws IOException {
      columns = result.columns();
      json = Exchange.JSON.createGenerator(out);
      cells = TextResults.json(json, zone);
      json.writeStartObject();
      json.writeArrayFieldStart("columns");
      for (Column column : columns) {
        json.writeStartObject();
        json.writeStringField("name", column.name());
        json.writeStringField("type", column.type().toString());
        json.writeEndObject();
      }
      json.writeEndArray();
      if (result.partial() != null) {
        json.writeNumberField("scanned_percent", result.partial().scannedPercent());
        json.writeStringField("warning", result.partial().message());
      }
      json.writeArrayFieldStart("rows");
    }

    @Override
    public void write(Batch batch) throws IOException {
      for (int row = 0; row < batch.size(); row++) {
        json.writeStartArray();
        for (int i = 0; i < columns.size(); i++) {
          cells.write(batch.column(i).get(row), columns.get(i).type());
        }
        json.writeEndArray();
      }
      rows += batch.size();
    }

    @Override
    public void finish() throws IOException {
      end("row_count", rows);
    }

    @Override
    public void fail(Problem problem) throws IOException {
      end("error", problem);
    }

    private void end(String key, Object value) throws IOException {
      json.writeEndArray();
      json.writeObjectField(key, value);
      json.writeEndObject();
      json.close();
    }
  }

  private record Csv(OutputStream out, RowWriter rows) implements ResultWriter {
    @Override
    public void write(Batch batch) throws IOException {
      rows.write(batch);
    }

    @Override
    public void finish() throws IOException {
      rows.finish();
    }

    /** The quote is never closed. */
    @Override
    public void fail(Problem problem) throws IOException {
      rows.finish();
      out.write(('"' + problem.toString().replace('"', '\'') + '\n').getBytes(UTF_8));
    }
  }

  private record Arrow(ArrowStreamWriter stream) implements ResultWriter {
    @Override
    public void write(Batch batch) throws IOException {
      stream.write(batch);
    }

    @Override
    public void finish() throws IOException {
      stream.finish();
    }

    @Override
    public void fail(Problem problem) throws IOException {
      stream.breakOff(problem.toString());
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
