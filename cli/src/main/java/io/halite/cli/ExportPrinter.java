package io.halite.cli;

import io.halite.engine.vector.Batch;
import io.halite.jdbc.ResultBatches;
import io.halite.storage.export.RowWriter;
import io.halite.storage.export.TextResults;
import java.io.IOException;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Prints rows for a program, as COPY writes them. sqlline's own formats write NULL as a word, and
 * move the times that the JVM's zone skips.
 */
final class ExportPrinter {
  private final StringWriter text = new StringWriter();
  private final ResultBatches rows;
  private final Consumer<String> output;

  /** {@code output} takes whole lines, with their line breaks. */
  ExportPrinter(ResultBatches rows, Consumer<String> output) {
    this.rows = rows;
    this.output = output;
  }

  /** With COPY's options. Returns the number of rows. */
  int csv(Map<String, String> options) throws IOException, SQLException {
    return print(TextResults.csv(text, rows.columns(), rows.zone(), options));
  }

  /** Returns the number of rows. */
  int json() throws IOException, SQLException {
    return print(TextResults.jsonArray(text, rows.columns(), rows.zone()));
  }

  private int print(RowWriter writer) throws IOException, SQLException {
    int count = 0;
    for (Batch batch = rows.nextBatch(); batch != null; batch = rows.nextBatch()) {
      writer.write(batch);
      count += batch.size();
      passLinesOn();
    }
    writer.finish();
    passLinesOn();
    return count;
  }

  private void passLinesOn() {
    StringBuffer written = text.getBuffer();
    int end = written.lastIndexOf("\n") + 1;
    output.accept(written.substring(0, end));
    written.delete(0, end);
  }
}
