package io.halite.engine.hash;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct longs in order of arrival. It is an array indexed by key while the keys' range
 * is small beside the rows seen, and a hash table otherwise.
 */
final class LongIndex {
  private static final int SMALL_ARRAY = 256;
  private static final int LARGE_ARRAY = 1 << 22;
  private static final int MAX_SLOTS = 1 << 29;
  private static final int SLOTS_PER_KEY = 16;
  private static final long[] NO_TABLE = new long[4];

  private final int slotsPerRow;

  /** One more than the highest key if the keys are known to count from zero; otherwise zero. */
  private final long domain;

  private long[] keys = new long[16];
  private @Nullable BitSet keyless;
  private int size;
  private long rows;
  private long nextReview;

  /** Each key's number plus one, at {@code key - base}. */
  private int @Nullable [] array;

  private long base;

  /** Pairs of a key and its number plus one, so that a probe touches one cache line. */
  private long[] table = NO_TABLE;

  /** {@code slotsPerRow} is how many array slots each added row is worth. */
  LongIndex(int slotsPerRow, long domain, long rowsSoFar) {
    this.slotsPerRow = slotsPerRow;
    this.domain = domain;
    this.rows = rowsSoFar;
  }

  int size() {
    return size;
  }

  /** The keys by number. Entries below {@link #size} never change. */
  long[] keys() {
    return keys;
  }

  /** Gives a number to something that is not a long. */
  int reserve() {
    if (keyless == null) {
      keyless = new BitSet();
    }
    keyless.set(size);
    return append(0);
  }

  void add(long[] values, int count, int[] ids) {
    if (count == 0) {
      return;
    }
    rows += count;
    if (array == null && rows >= nextReview) {
      layOut(values, 0, count);
    }
    int done = 0;
    while (array != null && done < count) {
      done = addToArray(array, values, done, count, ids);
      if (done < count) {
        layOut(values, done, count);
      }
    }
    if (done < count) {
      addToTable(values, done, count, ids);
    }
  }

  /** Each value's number, or -1. Threads may call this at once. */
  void find(long[] values, int count, int[] ids) {
    int[] slots = array;
    if (slots != null) {
      long first = base;
      for (int i = 0; i < count; i++) {
        long offset = values[i] - first;
        ids[i] = offset >= 0 && offset < slots.length ? slots[(int) offset] - 1 : -1;
      }
      return;
    }
    guess(values, 0, count, ids);
    for (int i = 0; i < count; i++) {
      if (ids[i] < 0) {
        ids[i] = (int) table[slotOf(values[i]) + 1] - 1;
      }
    }
  }

  /** Returns the position of the first value that is outside the array. */
  private int addToArray(int[] slots, long[] values, int from, int to, int[] ids) {
    long first = base;
    for (int i = from; i < to; i++) {
      long offset = values[i] - first;
      if (offset < 0 || offset >= slots.length) {
        return i;
      }
      int id = slots[(int) offset] - 1;
      if (id < 0) {
        id = append(values[i]);
        slots[(int) offset] = id + 1;
      }
      ids[i] = id;
    }
    return to;
  }

  private void addToTable(long[] values, int from, int to, int[] ids) {
    guess(values, from, to, ids);
    for (int i = from; i < to; i++) {
      if (ids[i] < 0) {
        ids[i] = insert(values[i]);
      }
    }
  }

  /** Tries each value's first slot. With no branch in the loop, its cache misses overlap. */
  private void guess(long[] values, int from, int to, int[] ids) {
    long[] pairs = table;
    int shift = shift(pairs);
    for (int i = from; i < to; i++) {
      long key = values[i];
      int slot = home(key, shift);
      long difference = pairs[slot] ^ key;
      ids[i] = ((int) pairs[slot + 1] - 1) | (int) ((difference | -difference) >> 63);
    }
  }

  private int insert(long key) {
    int slot = slotOf(key);
    if (table[slot + 1] != 0) {
      return (int) table[slot + 1] - 1;
    }
    int id = append(key);
    table[slot] = key;
    table[slot + 1] = id + 1L;
    if (size > table.length * 5L / 16) {
      rehash();
    }
    return id;
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private int slotOf(long key) {
    long[] pairs = table;
    int slot = home(key, shift(pairs));
    while (pairs[slot + 1] != 0 && pairs[slot] != key) {
      slot = (slot + 2) & (pairs.length - 1);
    }
    return slot;
  }

  private static int shift(long[] pairs) {
    return Long.numberOfLeadingZeros(pairs.length) + 2;
  }

  private static int home(long key, int shift) {
    return (int) (((key ^ (key >>> 29)) * 0x9E3779B97F4A7C15L) >>> shift) << 1;
  }

  private int append(long key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, size * 2);
    }
    keys[size] = key;
    return size++;
  }

  private boolean hasKey(int id) {
    return keyless == null || !keyless.get(id);
  }

  /** Chooses between array and table for the keys so far and those about to come. */
  private void layOut(long[] values, int from, int to) {
    nextReview = rows * 2;
    long low = 0;
    long high = domain - 1;
    if (domain == 0) {
      low = values[from];
      high = low;
      for (int i = from; i < to; i++) {
        low = Math.min(low, values[i]);
        high = Math.max(high, values[i]);
      }
      for (int id = 0; id < size; id++) {
        if (hasKey(id)) {
          low = Math.min(low, keys[id]);
          high = Math.max(high, keys[id]);
        }
      }
    }
    long affordable = Math.max(LARGE_ARRAY, SLOTS_PER_KEY * ((long) size + to - from));
    long limit = Math.min(Math.min(affordable, MAX_SLOTS), SMALL_ARRAY + rows * slotsPerRow);
    long span = high - low;
    // A range that has grown gets room on both sides, so that steady growth stays linear.
    long margin = domain == 0 && size > 0 ? span / 2 : 0;
    if (span >= 0 && span < limit && span + 2 * margin < limit) {
      fillArray(low - margin, (int) (span + 2 * margin + 1));
    } else if (array != null || table.length == NO_TABLE.length) {
      array = null;
      rehash();
    }
  }

  private void fillArray(long first, int length) {
    int[] slots = new int[length];
    for (int id = 0; id < size; id++) {
      if (hasKey(id)) {
        slots[(int) (keys[id] - first)] = id + 1;
      }
    }
    array = slots;
    base = first;
    table = NO_TABLE;
  }

  private void rehash() {
    // A small table is kept sparse: it fits a cache anyway, and collisions cost more than room.
    long wanted = Math.max(64, size * (size < 1 << 14 ? 4L : 2L));
    table = new long[2 * (int) Math.min(MAX_SLOTS, Long.highestOneBit(wanted) * 2)];
    for (int id = 0; id < size; id++) {
      if (hasKey(id)) {
        int slot = slotOf(keys[id]);
        table[slot] = keys[id];
        table[slot + 1] = id + 1L;
      }
    }
  }
}
