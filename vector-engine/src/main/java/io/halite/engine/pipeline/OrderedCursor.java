package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Footprint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's batches in the order of its splits. Helpers read a bounded way ahead and then return
 * to their pool, so a slow or forgotten reader holds no thread. A split's failure is thrown when
 * the reader reaches it, so reading ahead never changes what a LIMIT yields.
 */
final class OrderedCursor implements Cursor<Batch> {
  private static final int SPLITS_AHEAD_PER_THREAD = 2;
  private static final int BUFFERED_BATCHES = 32;

  /** All that is read ahead takes at most this part of the pool, however wide its rows. */
  private static final int BUFFERS_PER_POOL = 16;

  /** A small LIMIT is met before any helper opens a split. */
  private static final int STEPS_ALONE = 4;

  private record Buffered(Batch batch, long bytes) {}

  /** An unfinished split. Only the thread that has set {@code busy} uses its cursor. */
  private static final class Slot {
    final int split;
    final Queue<Buffered> buffer = new ArrayDeque<>();
    long bufferedRows;
    long bufferedBytes;
    Pipeline.@Nullable Reader reader;
    @Nullable Cursor<Batch> cursor;
    @Nullable Throwable failure;
    boolean busy;
    boolean done;

    Slot(int split) {
      this.split = split;
    }
  }

  private final Pipeline pipeline;
  private final Execution execution;
  private final int threads;
  private final long bytesPerSlot;
  private final Queue<Slot> slots = new ArrayDeque<>();
  private final Queue<Pipeline.Reader> idleReaders = new ArrayDeque<>();
  private int nextSplit;
  private int helpers;
  private long steps;
  private boolean closed;

  OrderedCursor(Pipeline pipeline, Execution execution) {
    this.pipeline = pipeline;
    this.execution = execution;
    threads = pipeline.threads(execution);
    bytesPerSlot =
        execution.pool().heapLimit() / BUFFERS_PER_POOL / SPLITS_AHEAD_PER_THREAD / threads;
  }

  @Override
  public @Nullable Batch next() {
    try {
      return read();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private @Nullable Batch read() {
    while (true) {
      execution.checkCancelled();
      if (needsHelper() && !Parallel.offer(execution, this::help)) {
        dismissHelper();
      }
      Slot work;
      synchronized (this) {
        if (closed || (slots.isEmpty() && nextSplit == pipeline.splitCount())) {
          return null;
        }
        Slot head = slots.peek();
        if (head != null && !head.buffer.isEmpty()) {
          Buffered first = head.buffer.remove();
          head.bufferedRows -= first.batch.size();
          head.bufferedBytes -= first.bytes;
          return first.batch;
        }
        if (head != null && head.done) {
          slots.remove();
          Parallel.rethrow(head.failure);
          continue;
        }
        work = claim();
        if (work == null) {
          Parallel.await(this, () -> head == null || !head.busy || !head.buffer.isEmpty());
          continue;
        }
      }
      step(work);
    }
  }

  private synchronized boolean needsHelper() {
    boolean needed = helpers < threads - 1 && steps >= STEPS_ALONE && !closed;
    helpers += needed ? 1 : 0;
    return needed;
  }

  private synchronized void dismissHelper() {
    helpers--;
  }

  private void help() {
    for (Slot slot = claim(); slot != null; slot = claim()) {
      step(slot);
    }
    dismissHelper();
  }

  /** The earliest split that has room for another batch. */
  private synchronized @Nullable Slot claim() {
    if (closed) {
      return null;
    }
    long waiting = 0;
    for (Slot slot : slots) {
      waiting += slot.bufferedRows;
    }
    boolean isFull = waiting >= execution.readAhead();
    for (Slot slot : slots) {
      // The reader can go on only with the first split's rows.
      if (isFull && (slot.split != slots.element().split || slot.bufferedRows > 0)) {
        return null;
      }
      if (!slot.busy
          && !slot.done
          && slot.bufferedBytes <= bytesPerSlot
          && slot.bufferedRows < (long) BUFFERED_BATCHES * execution.batchSize()) {
        slot.busy = true;
        return slot;
      }
    }
    if (isFull
        || nextSplit == pipeline.splitCount()
        || slots.size() >= SPLITS_AHEAD_PER_THREAD * threads) {
      return null;
    }
    Slot slot = new Slot(nextSplit++);
    slot.reader = idleReaders.poll();
    slot.busy = true;
    slots.add(slot);
    return slot;
  }

  /** Reads one batch of a claimed split. */
  private void step(Slot slot) {
    Batch batch = null;
    try {
      execution.checkCancelled();
      Cursor<Batch> cursor = slot.cursor;
      if (cursor == null) {
        slot.reader = slot.reader == null ? pipeline.readers().get() : slot.reader;
        cursor = slot.reader.open(slot.split);
        slot.cursor = cursor;
      }
      batch = cursor.next();
    } catch (Throwable e) {
      slot.failure = e;
    }
    if (batch == null) {
      release(slot);
    }
    // A reader with no helper takes each batch at once.
    publish(slot, batch, batch == null || threads == 1 ? 0 : Footprint.of(batch));
  }

  private static void release(Slot slot) {
    Cursor<Batch> cursor = slot.cursor;
    slot.cursor = null;
    try {
      if (cursor != null) {
        cursor.close();
      }
    } catch (Throwable e) {
      slot.failure = slot.failure == null ? e : slot.failure;
    }
  }

  private synchronized void publish(Slot slot, @Nullable Batch batch, long bytes) {
    if (batch == null) {
      slot.done = true;
      if (slot.failure == null && slot.reader != null) {
        idleReaders.add(slot.reader);
      }
    } else if (batch.size() > 0) {
      slot.buffer.add(new Buffered(batch, bytes));
      slot.bufferedBytes += bytes;
      slot.bufferedRows += batch.size();
    }
    slot.busy = false;
    steps++;
    notifyAll();
  }

  @Override
  public void close() {
    List<Slot> open;
    synchronized (this) {
      closed = true;
      open = new ArrayList<>(slots);
      slots.clear();
      for (Slot slot : open) {
        Parallel.await(this, () -> !slot.busy);
      }
      idleReaders.clear();
    }
    open.forEach(OrderedCursor::release);
  }
}
