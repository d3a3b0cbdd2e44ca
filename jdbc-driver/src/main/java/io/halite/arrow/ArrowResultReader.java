package io.halite.arrow;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.jdbc.SqlErrors;
import io.halite.session.Session;
import io.halite.session.result.Result;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Streams one statement's result, copying a batch at a time into Arrow's memory. */
public final class ArrowResultReader extends ArrowReader {
  private final Session session;
  private final Result result;
  private final boolean ownsAllocator;
  private long bytesRead;
  private boolean closed;

  private ArrowResultReader(Session session, Result result, @Nullable BufferAllocator allocator) {
    super(allocator == null ? new RootAllocator() : allocator);
    this.session = session;
    this.result = result;
    ownsAllocator = allocator == null;
  }

  /** Runs the statement. The reader owns the session, and has its own allocator if given none. */
  public static ArrowReader open(
      Session session,
      String sql,
      List<@Nullable Literal> parameters,
      @Nullable BufferAllocator allocator) {
    try {
      Result result = session.execute(sql, parameters, session.newExecution());
      return new ArrowResultReader(session, result, allocator);
    } catch (RuntimeException | Error failure) {
      session.close();
      throw failure;
    }
  }

  @Override
  protected Schema readSchema() {
    ZoneId zone = session.settings().timeZone();
    return ArrowColumns.schema(result, zone);
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (closed) {
      throw new IOException("The reader is closed");
    }
    VectorSchemaRoot root = getVectorSchemaRoot();
    // New buffers each time, since the caller may have kept a reference to the last ones.
    root.clear();
    try {
      Batch batch = result.batches().next();
      if (batch == null) {
        return false;
      }
      for (int i = 0; i < batch.columns().length; i++) {
        FieldVector vector = root.getVector(i);
        ArrowColumns.copy(batch.column(i), result.columns().get(i).type(), vector);
        bytesRead += vector.getBufferSize();
      }
      root.setRowCount(batch.size());
      return true;
    } catch (RuntimeException | Error failure) {
      SQLException cause = SqlErrors.of(failure);
      throw new IOException(cause.getMessage(), cause);
    }
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  protected void closeReadSource() {
    if (!closed) {
      closed = true;
      session.close();
      if (ownsAllocator) {
        allocator.close();
      }
    }
  }
}
