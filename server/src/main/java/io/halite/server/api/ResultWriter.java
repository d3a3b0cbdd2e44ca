package io.halite.server.api;

import io.halite.engine.vector.Batch;
import io.halite.server.http.Problem;
import java.io.IOException;

/** A result on its way to a client. */
interface ResultWriter extends AutoCloseable {
  void write(Batch batch) throws IOException;

  void finish() throws IOException;

  /** Ends it so that a saved copy cannot be taken for the whole result, and says why. */
  void fail(Problem problem) throws IOException;

  @Override
  default void close() {}
}
