package io.halite.index;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.segment.BloomIndex.Filter;
import io.halite.storage.bloom.FilterBuilder;
import io.halite.storage.bloom.FilterSizes;
import io.halite.storage.bloom.Hasher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's making of filters. A filter's size depends on its values, so those come first. */
final class FilterMaker implements AutoCloseable {
  /** Past this many values, reading them again is better than holding their hashes. */
  private static final int MAX_HELD = 1 << 18;

  /** The class of SQLSTATEs for a value that is not valid. */
  private static final String DATA_EXCEPTION = "22";

  private final int column;
  private final FilterSizes sizes;
  private final Reservation memory;
  private final Hasher hasher = new Hasher();

  private long[] held = new long[1 << 10];
  private long count;
  private boolean nulls;

  private @Nullable Vector dictionary;
  private final BitSet seenCodes = new BitSet();

  FilterMaker(int column, FilterSizes sizes, Execution execution) {
    this.column = column;
    this.sizes = sizes;
    memory = execution.newReservation();
  }

  /**
   * Writes the filter of these rows. Gives null instead if a value of one of the {@code converted}
   * columns is not valid: a query may fail on it, and must do so with the index too.
   */
  @Nullable Filter make(List<Split> splits, List<Integer> converted, PartWriter writer) {
    count = 0;
    nulls = false;
    if (!scan(splits, converted, this::hold)) {
      return null;
    }
    FilterBuilder filter = new FilterBuilder(reserveFilter());
    if (count > MAX_HELD) {
      scan(splits, List.of(), filter::add);
    } else {
      for (int i = 0; i < count; i++) {
        filter.add(held[i]);
      }
    }
    return writer.add(filter.finish(sizes), nulls);
  }

  @Override
  public void close() {
    memory.close();
  }

  /** Short of memory, the filter is smaller and so skips less. */
  private int reserveFilter() {
    long hashes = (long) held.length * Long.BYTES;
    int bytes = sizes.bytesFor((double) count);
    for (long values = count; bytes > Reservation.ALWAYS_GRANTED; values /= 2) {
      bytes = sizes.bytesFor((double) values);
      if (memory.tryWork(hashes + bytes + bytes / 2)) {
        return bytes;
      }
    }
    memory.set(hashes + bytes);
    return bytes;
  }

  private void hold(long hash) {
    if (count < MAX_HELD) {
      if (count == held.length) {
        held = Arrays.copyOf(held, 2 * held.length);
      }
      held[(int) count] = hash;
    }
    count++;
  }

  private boolean scan(List<Split> splits, List<Integer> converted, LongConsumer hashes) {
    dictionary = null;
    for (Split split : splits) {
      try (Cursor<? extends Chunk> chunks = split.open()) {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          hash(chunk.read(column, Selection.all(chunk.size())), hashes);
          if (!isValid(chunk, converted)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static boolean isValid(Chunk chunk, List<Integer> columns) {
    try {
      columns.forEach(other -> chunk.read(other, Selection.all(chunk.size())));
      return true;
    } catch (HaliteException failure) {
      if (failure.code().sqlState().startsWith(DATA_EXCEPTION)) {
        return false;
      }
      throw failure;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal dictionaries are the same object.
  private void hash(Vector values, LongConsumer hashes) {
    if (!(values instanceof DictionaryVector coded)) {
      for (int row = 0; row < values.size(); row++) {
        hash(values, row, hashes);
      }
      return;
    }
    if (coded.dictionary() != dictionary) {
      dictionary = coded.dictionary();
      seenCodes.clear();
    }
    for (int row = 0; row < coded.size(); row++) {
      int code = coded.codes()[row];
      if (!seenCodes.get(code)) {
        seenCodes.set(code);
        hash(coded.dictionary(), code, hashes);
      }
    }
  }

  private void hash(Vector values, int row, LongConsumer hashes) {
    if (values instanceof LongVector longs && !longs.isNull(row)) {
      hashes.accept(hasher.ofLong(longs.values()[row]));
      return;
    }
    Object value = values.get(row);
    if (value == null) {
      nulls = true;
    } else {
      hashes.accept(hasher.ofValue(value));
    }
  }
}
