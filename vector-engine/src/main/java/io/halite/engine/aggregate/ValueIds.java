package io.halite.engine.aggregate;

import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * A committed dictionary, and the values that one build or query has met beyond it, which take the
 * ids after its last. A build goes on to commit those; a query forgets them. Threads share it.
 */
public final class ValueIds {
  private static final int SLOTS_PER_ROW = 4;

  /** Distinct values with the ids from zero up to its size. It never changes. */
  public interface Committed {
    int size();

    /** Writes the id of each value, or -1. The vector is flat and has no NULL. */
    void find(Vector values, int[] ids);
  }

  private final Committed committed;
  private final ValueIndex added;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  public ValueIds(DataType type, Committed committed) {
    this.committed = committed;
    added = new ValueIndex(type, SLOTS_PER_ROW);
  }

  /** The values that were not committed, in the order of their ids. */
  public Vector added() {
    lock.readLock().lock();
    try {
      return added.values();
    } finally {
      lock.readLock().unlock();
    }
  }

  /** Writes the id of each value. The vector is flat and has no NULL. */
  void encode(Vector values, int[] ids) {
    committed.find(values, ids);
    fillUnknown(values, ids, false);
    fillUnknown(values, ids, true);
  }

  /** Most values have been met before, and threads can look those up at once. */
  private void fillUnknown(Vector values, int[] ids, boolean adding) {
    int[] rows = new int[values.size()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      rows[count] = row;
      count += ids[row] >>> 31;
    }
    if (count == 0) {
      return;
    }
    Vector unknown = count == rows.length ? values : values.gather(rows, count);
    int[] numbers = new int[count];
    Lock held = adding ? lock.writeLock() : lock.readLock();
    held.lock();
    try {
      if (adding) {
        added.add(unknown, numbers);
      } else {
        added.find(unknown, false, numbers);
      }
    } finally {
      held.unlock();
    }
    int first = committed.size();
    for (int i = 0; i < count; i++) {
      ids[rows[i]] = numbers[i] < 0 ? -1 : Math.addExact(first, numbers[i]);
    }
  }
}
