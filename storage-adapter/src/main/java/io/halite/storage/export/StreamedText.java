package io.halite.storage.export;

import io.halite.engine.vector.Batch;
import java.io.IOException;
import java.io.Writer;

/** Text that the calling thread formats straight into a writer. */
final class StreamedText implements RowWriter {
  private final Writer text;
  private final Lines lines;
  private boolean started;
  private boolean hasRows;

  StreamedText(Writer text, Lines lines) {
    this.text = text;
    this.lines = lines;
  }

  @Override
  public void write(Batch batch) throws IOException {
    write(batch, 0, batch.size());
  }

  void write(Batch batch, int from, int to) throws IOException {
    start();
    for (int row = from; row < to; row++) {
      lines.write(batch, row, !hasRows);
      hasRows = true;
    }
  }

  /** Passes on all that has been written. */
  void flush() throws IOException {
    lines.flush();
  }

  @Override
  public void finish() throws IOException {
    start();
    lines.end(hasRows);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private void start() throws IOException {
    if (!started) {
      started = true;
      lines.start();
    }
  }
}
