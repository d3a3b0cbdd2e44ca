package io.halite.engine.exec;

import io.halite.engine.vector.Batch;

/** Takes the batches of one thread. */
public interface BatchSink {
  void add(Batch batch);

  /** Called on that thread after its last batch, unless the run has failed. */
  default void finish() {}
}
