package io.halite.storage.text;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The wanted fields of some records, still as text, in slots. One thread fills and reads it again
 * and again. Its memory counts towards the limit.
 */
public final class Cells implements AutoCloseable {
  private static final int FULL_BYTES = 1 << 20;

  /** Each column's decoder passes over all the text, which should stay in the processor's cache. */
  private static final int CACHED_BYTES = 128 << 10;

  /** With fewer, the work for each batch would outweigh that. */
  private static final int EFFICIENT_ROWS = 512;

  /** The ordinary buffers cannot be made smaller, so they are never refused. */
  private static final long ALWAYS_GRANTED = 4L * FULL_BYTES;

  private static final int BYTES_PER_CELL = 3 * Integer.BYTES;

  private final int slots;
  private final int mostRows;
  private final Reservation memory;
  private final CellText text;

  /** Where each cell's text starts and ends, row after row. Both are 0 for NULL. */
  private int[] bounds = {};

  private @Nullable Object[] objects = {};
  private long[] places = {};
  private int rows;

  /** Whether a row was started and not ended. */
  private boolean inRow;

  private long objectBytes;
  private long reserved;

  public Cells(int slots, Execution execution) {
    this.slots = slots;
    mostRows =
        Math.max(
            1, Math.min(execution.batchSize(), FULL_BYTES / BYTES_PER_CELL / Math.max(1, slots)));
    memory = execution.newReservation();
    text = new CellText(slots == 0 ? 0 : FULL_BYTES / 2, this::reserve);
  }

  public void clear() {
    if (objectBytes > 0) {
      Arrays.fill(objects, null);
    }
    Arrays.fill(bounds, 0, index(inRow ? rows + 1 : rows, 0), 0);
    text.clear();
    rows = 0;
    inRow = false;
    objectBytes = 0;
  }

  public int rows() {
    return rows;
  }

  public boolean isFull() {
    return rows == mostRows
        || 2L * text.used() + objectBytes >= FULL_BYTES
        || (text.used() >= CACHED_BYTES && rows >= EFFICIENT_ROWS);
  }

  /** Starts a row of NULLs, in place of any that was started and not ended. */
  public void startRow() {
    if (inRow || rows == places.length) {
      prepareRow();
    }
    inRow = true;
  }

  /** Takes characters that the parser has left as it read them. */
  public void put(int slot, char[] source, int offset, int length) {
    if (text.has(source, offset, length)) {
      int index = index(rows, slot);
      bounds[index] = text.position(offset);
      bounds[index + 1] = text.position(offset) + length;
    } else {
      putCopy(slot, source, offset, length);
    }
  }

  /** Takes any characters. */
  public void putCopy(int slot, char[] source, int offset, int length) {
    int index = index(rows, slot);
    int start = text.used();
    text.append(source, offset, length);
    bounds[index] = start;
    bounds[index + 1] = text.used();
  }

  /** A nested value, or the failure to read one. */
  public void putObject(int slot, @Nullable Object value) {
    if (objects.length < places.length * slots) {
      objects = Arrays.copyOf(objects, places.length * slots);
    }
    objects[rows * slots + slot] = value;
    countObject(1);
  }

  /** Counts a part of a nested value that is being built. */
  public void countObject(long bytes) {
    objectBytes += bytes;
    if (objectBytes > reserved) {
      reserved = 2 * objectBytes;
      reserve(text.bytes().length);
    }
  }

  /** {@code place} is whatever tells the reader where the record was. */
  public void endRow(long place) {
    places[rows++] = place;
    inRow = false;
    text.keep();
  }

  /** Shows a slot's fields to a guess. */
  public void addTo(TypeGuess guess, int slot) {
    for (int row = 0; row < rows && !guess.isSettled(); row++) {
      int index = index(row, slot);
      if (bounds[index] != 0) {
        guess.add(text.bytes(), bounds[index], bounds[index + 1]);
      }
    }
  }

  CellText text() {
    return text;
  }

  /** They are valid until it is cleared. */
  Fields fields(int slot, Selection selected) {
    int[] indexes = new int[selected.count()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = index(selected.row(i), slot);
    }
    return new Fields(text.bytes(), bounds, indexes);
  }

  @Nullable Object object(int row, int slot) {
    int cell = row * slots + slot;
    return cell < objects.length ? objects[cell] : null;
  }

  long place(int row) {
    return places[row];
  }

  @Override
  public void close() {
    memory.close();
  }

  private int index(int row, int slot) {
    return 2 * (row * slots + slot);
  }

  private void prepareRow() {
    if (inRow) {
      text.dropUnkept();
      Arrays.fill(bounds, index(rows, 0), index(rows + 1, 0), 0);
    } else {
      places = Arrays.copyOf(places, Math.min(mostRows, 16 + 4 * rows));
      bounds = Arrays.copyOf(bounds, index(places.length, 0));
      reserve(text.bytes().length);
    }
  }

  /** The parser's own buffer of characters grows as ours does, and the file has one too. */
  private void reserve(long textBytes) {
    long bytes =
        textBytes * (1 + Character.BYTES)
            + (long) places.length * slots * BYTES_PER_CELL
            + reserved
            + TextFile.BUFFER;
    if (bytes <= ALWAYS_GRANTED) {
      memory.set(bytes);
    } else {
      memory.require(bytes, "One record of a text file", "store smaller records");
    }
  }
}
