package io.halite.storage.export;

import io.halite.engine.vector.Batch;
import java.io.Flushable;
import java.io.IOException;
import java.io.Writer;

/**
 * Writes rows as text, for one thread. A row's text does not depend on the rows that this object
 * has written, so several may share the work on one file.
 */
interface Lines extends Flushable {
  /** A text format with its options and columns. */
  interface Factory {
    Lines to(Writer text) throws IOException;
  }

  /** What comes before the rows, even if there are none. */
  void start() throws IOException;

  /** {@code isFirst} tells the first row of the whole text. */
  void write(Batch batch, int row, boolean isFirst) throws IOException;

  /** Writes what comes after the rows, and closes the writer. */
  void end(boolean hasRows) throws IOException;
}
