package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.List;

/** Whoever reads tablets: this process's threads, or a cluster. */
public interface Servers extends AutoCloseable {
  /** One scan's hold on the servers. One thread uses it, and closing it stops all its work. */
  interface Job extends AutoCloseable {
    /** Starts on these, once every result of any earlier ones has been taken. */
    void dispatch(List<Tablet> tablets);

    /**
     * Waits for a tablet, which comes once however often it was read, or for a cancellation. A
     * partial result's batches last until the next call.
     */
    TabletResult next();

    /** The levels of merging, the root's included. Above 1, results come without their batches. */
    default int depth() {
      return 1;
    }

    /** Gives up the other tablets, and merges up the tree the batches that these came without. */
    default Cursor<Batch> merge(List<Integer> tablets) {
      return () -> null;
    }

    @Override
    void close();
  }

  /** How many tablets they read at once. */
  int slots(Execution execution);

  Job open(TabletWork work, Execution execution);

  /** Once the statement has closed its jobs. */
  @Override
  default void close() {}
}
