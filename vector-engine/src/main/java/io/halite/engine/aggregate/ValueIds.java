package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.spill.SpilledIds;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A committed dictionary, and the values that one build or query has met beyond it, which take the
 * ids after its last. A build goes on to commit those; a query forgets them. Threads share it.
 */
public final class ValueIds {
  private static final int SLOTS_PER_ROW = 4;

  /** Every look-up tries every spilled table, so one is at least this part of the pool. */
  private static final int SMALLEST_SPILL = 8;

  /** Distinct values with the ids from zero up to its size. It never changes. */
  public interface Committed {
    int size();

    /** Writes the id of each value, or -1. The vector is flat and has no NULL. */
    void find(Vector values, int[] ids);

    /** Gives it memory to reserve and a file to spill to, before the first look-up. */
    default void runIn(Execution execution) {}
  }

  private record Room(Execution execution, Reservation memory) {}

  private final DataType type;
  private final Committed committed;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final List<SpilledIds> spilled = new ArrayList<>();
  private ValueIndex recent;
  private int spilledCount;
  private volatile @Nullable Room room;

  public ValueIds(DataType type, Committed committed) {
    this.type = type;
    this.committed = committed;
    recent = new ValueIndex(type, SLOTS_PER_ROW);
  }

  /** It lives in the first scope that uses it, until that ends. */
  public synchronized void runIn(Execution execution) {
    Room current = room;
    if (current == null || current.execution.scratch().isClosed()) {
      committed.runIn(execution);
      room = new Room(execution, execution.newReservation());
    }
  }

  /** How many values were not committed. Like {@link #forEachAdded}, for when adding is over. */
  public int addedCount() {
    return spilledCount + recent.size();
  }

  /** Passes on batches of the values that were not committed and their ids. */
  public void forEachAdded(Consumer<Batch> consumer) {
    spilled.forEach(table -> table.forEach(consumer));
    long[] ids = Arrays.stream(recentIds()).asLongStream().toArray();
    Vector[] columns = {recent.values(), new LongVector(ids, null, ids.length)};
    consumer.accept(new Batch(columns, ids.length));
  }

  /** Writes the id of each value. The vector is flat and has no NULL. */
  public void encode(Vector values, int[] ids) {
    committed.find(values, ids);
    fillUnknown(values, ids, true, fillUnknown(values, ids, false, 0));
  }

  /**
   * Most values have been met before, and threads can look those up at once. Skips the spilled
   * tables that have been searched already, and returns how many now have.
   */
  private int fillUnknown(Vector values, int[] ids, boolean adding, int searched) {
    int[] rows = new int[values.size()];
    if (unknownRows(ids, rows) == 0) {
      return searched;
    }
    Lock held = adding ? lock.writeLock() : lock.readLock();
    held.lock();
    try {
      SpilledIds.find(spilled.subList(searched, spilled.size()), values, ids);
      int count = unknownRows(ids, rows);
      Vector unknown = count == rows.length ? values : values.gather(rows, count);
      int[] numbers = new int[count];
      if (adding) {
        recent.add(unknown, numbers);
      } else {
        recent.find(unknown, false, numbers);
      }
      int first = committed.size() + spilledCount;
      for (int i = 0; i < count; i++) {
        ids[rows[i]] = numbers[i] < 0 ? -1 : Math.addExact(first, numbers[i]);
      }
      if (adding) {
        reserveOrSpill();
      }
      return spilled.size();
    } finally {
      held.unlock();
    }
  }

  private static int unknownRows(int[] ids, int[] rows) {
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      rows[count] = row;
      count += ids[row] >>> 31;
    }
    return count;
  }

  private void reserveOrSpill() {
    Room given = room;
    long bytes = recent.bytes() + recent.bytes() / 2;
    if (given == null || given.memory.tryKeep(bytes)) {
      return;
    }
    long heapLimit = given.execution.pool().heapLimit();
    if (bytes <= Math.max(Reservation.ALWAYS_GRANTED, heapLimit / SMALLEST_SPILL)) {
      given.memory.set(bytes);
      return;
    }
    spilled.add(new SpilledIds(type, recent.values(), recentIds(), given.execution));
    spilledCount += recent.size();
    recent = new ValueIndex(type, SLOTS_PER_ROW);
    given.memory.close();
  }

  private int[] recentIds() {
    int[] ids = new int[recent.size()];
    Arrays.setAll(ids, number -> committed.size() + spilledCount + number);
    return ids;
  }
}
