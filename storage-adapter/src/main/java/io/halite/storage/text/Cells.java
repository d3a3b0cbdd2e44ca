package io.halite.storage.text;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The wanted fields of some records, still as text, in slots. One thread fills and reads it again
 * and again. Its memory counts towards the limit.
 */
public final class Cells implements AutoCloseable {
  private static final int FULL_BYTES = 1 << 20;

  /** Each column's decoder passes over all the text, which should stay in the processor's cache. */
  private static final int CACHED_CHARACTERS = 1 << 16;

  /** With fewer, the work for each batch would outweigh that. */
  private static final int EFFICIENT_ROWS = 512;

  private static final int NULL = -1;

  /** The ordinary buffers cannot be made smaller, so they are never refused. */
  private static final long ALWAYS_GRANTED = 4L * FULL_BYTES;

  private static final int BYTES_PER_CELL = 3 * Integer.BYTES;

  private final int slots;
  private final int mostRows;
  private final Reservation memory;
  private char[] text = new char[256];
  private int[] starts = {};
  private int[] lengths = {};
  private @Nullable Object[] objects = {};
  private long[] places = {};
  private int rows;
  private int used;
  private int rowStart;
  private long objectBytes;
  private long reserved;

  public Cells(int slots, Execution execution) {
    this.slots = slots;
    mostRows =
        Math.max(
            1, Math.min(execution.batchSize(), FULL_BYTES / BYTES_PER_CELL / Math.max(1, slots)));
    memory = execution.newReservation();
  }

  public void clear() {
    if (objectBytes > 0) {
      Arrays.fill(objects, null);
    }
    rows = 0;
    used = 0;
    rowStart = 0;
    objectBytes = 0;
  }

  public int rows() {
    return rows;
  }

  public boolean isFull() {
    return rows == mostRows
        || (long) used * Character.BYTES + objectBytes >= FULL_BYTES
        || (used >= CACHED_CHARACTERS && rows >= EFFICIENT_ROWS);
  }

  /** Starts a row of NULLs, in place of any that was started and not ended. */
  public void startRow() {
    if (rows == places.length) {
      addRows();
    }
    used = rowStart;
    Arrays.fill(lengths, rows * slots, (rows + 1) * slots, NULL);
  }

  public void put(int slot, char[] source, int offset, int length) {
    if (length > text.length - used) {
      growText((long) used + length);
    }
    System.arraycopy(source, offset, text, used, length);
    starts[rows * slots + slot] = used;
    lengths[rows * slots + slot] = length;
    used += length;
  }

  /** A nested value, or the failure to read one. */
  public void putObject(int slot, @Nullable Object value) {
    objects[rows * slots + slot] = value;
    countObject(1);
  }

  /** Counts a part of a nested value that is being built. */
  public void countObject(long bytes) {
    objectBytes += bytes;
    if (objectBytes > reserved) {
      reserved = 2 * objectBytes;
      reserve(text.length);
    }
  }

  /** {@code place} is whatever tells the reader where the record was. */
  public void endRow(long place) {
    places[rows++] = place;
    rowStart = used;
  }

  /** Shows a slot's fields to a guess. */
  public void addTo(TypeGuess guess, int slot) {
    for (int cell = slot; cell < rows * slots && !guess.isSettled(); cell += slots) {
      if (lengths[cell] != NULL) {
        guess.add(text, starts[cell], lengths[cell]);
      }
    }
  }

  char[] text() {
    return text;
  }

  int start(int row, int slot) {
    return starts[row * slots + slot];
  }

  /** Negative for NULL. */
  int length(int row, int slot) {
    return lengths[row * slots + slot];
  }

  @Nullable Object object(int row, int slot) {
    return objects[row * slots + slot];
  }

  long place(int row) {
    return places[row];
  }

  @Override
  public void close() {
    memory.close();
  }

  private void addRows() {
    places = Arrays.copyOf(places, Math.min(mostRows, 16 + 4 * rows));
    starts = Arrays.copyOf(starts, places.length * slots);
    lengths = Arrays.copyOf(lengths, starts.length);
    objects = Arrays.copyOf(objects, starts.length);
    reserve(text.length);
  }

  private void growText(long needed) {
    long wanted = needed * 3 / 2;
    reserve(wanted);
    text = Arrays.copyOf(text, Math.toIntExact(wanted));
  }

  /** The parser's own buffer grows as ours does, and the file has one too. */
  private void reserve(long characters) {
    long bytes =
        2 * characters * Character.BYTES
            + (long) starts.length * BYTES_PER_CELL
            + reserved
            + TextFile.BUFFER;
    if (bytes <= ALWAYS_GRANTED) {
      memory.set(bytes);
    } else {
      memory.require(bytes, "One record of a text file", "store smaller records");
    }
  }
}
