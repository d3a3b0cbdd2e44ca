package io.halite.jdbc;

import io.halite.engine.vector.Batch;
import io.halite.type.Column;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a result set unwraps to, for a reader that takes the engine's batches in place of rows. */
public interface ResultBatches {
  List<Column> columns();

  /** The connection's, in which instants are written. */
  ZoneId zone();

  /** Null after the last. It passes over any rows of a batch that {@code next} has begun. */
  @Nullable Batch nextBatch() throws SQLException;
}
