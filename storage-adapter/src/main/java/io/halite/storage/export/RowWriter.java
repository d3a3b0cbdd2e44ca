package io.halite.storage.export;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.type.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One new file or reply that batches are streamed into. */
public interface RowWriter extends AutoCloseable {
  /** A format with its options applied. */
  interface Format {
    RowWriter create(Path file, List<Column> columns, Execution execution) throws IOException;
  }

  void write(Batch batch) throws IOException;

  /** Completes the file. Without this it is good for nothing. */
  void finish() throws IOException;

  @Override
  void close() throws IOException;
}
