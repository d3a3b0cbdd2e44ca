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
  static final int LARGE_ARRAY = 1 << 22;
  private static final int MAX_SLOTS = 1 << 29;
  private static final int SLOTS_PER_KEY = 16;

  /** Few enough that the slots which were guessed at are still cached when they are filled. */
  private static final int TILE = 256;

  private static final long[] NO_TABLE = new long[4];

  private final int slotsPerRow;

  /** One more than the highest key if the keys are known to count from zero; otherwise zero. */
  private final long domain;

  private long[] keys = new long[16];
  private @Nullable BitSet keyless;
  private int size;
  private int expected;

  /** Whether the keys have counted up by one, as surrogate keys do, and so need no lookup. */
  private boolean consecutive = true;

  private long rows;
  private long nextReview;

  /** Whether the keys' range was more than a large array at the last review. */
  private boolean isWide;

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

  /** Before any is added, makes room for this many keys. */
  void expect(int count) {
    expected = count;
    keys = new long[Math.max(keys.length, count + count / 2)];
  }

  int size() {
    return size;
  }

  long bytes() {
    return 8L * keys.length + 8L * table.length + (array == null ? 0 : 4L * array.length);
  }

  /** Whether it hashes keys so far apart that more rows alone would not pay for an array. */
  boolean isSparse() {
    return array == null && !consecutive && isWide;
  }

  /** The keys by number. Entries below {@link #size} never change. */
  long[] keys() {
    return keys;
  }

  /** Forgets the keys, and keeps the room that they took. */
  void clear() {
    size = 0;
    consecutive = false;
    if (array != null) {
      Arrays.fill(array, 0);
    } else {
      Arrays.fill(table, 0);
    }
  }

  /** Gives a number to something that is not a long. */
  int reserve() {
    if (keyless == null) {
      keyless = new BitSet();
    }
    keyless.set(size);
    consecutive = false;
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
    for (int from = 0; from < count; from += TILE) {
      int to = Math.min(count, from + TILE);
      guess(values, from, to, ids);
      if (anyMissed(ids, from, to)) {
        addMissed(values, from, to, count, ids);
      }
    }
  }

  private static boolean anyMissed(int[] ids, int from, int to) {
    int all = 0;
    for (int i = from; i < to; i++) {
      all |= ids[i];
    }
    return all < 0;
  }

  private void addMissed(long[] values, int from, int to, int count, int[] ids) {
    for (int i = from; i < to; i++) {
      if (ids[i] < 0) {
        if (array != null && Long.compareUnsigned(values[i] - base, array.length) >= 0) {
          layOut(values, i, count);
        }
        ids[i] = array == null ? addToTable(values[i]) : addToArray(array, values[i]);
      }
    }
  }

  /** Each value's number, or -1. Threads may call this at once. */
  void find(long[] values, int count, int[] ids) {
    guess(values, 0, count, ids);
    if (array == null && !consecutive) {
      for (int i = 0; i < count; i++) {
        if (ids[i] < 0) {
          ids[i] = (int) table[slotOf(values[i]) + 1] - 1;
        }
      }
    }
  }

  /**
   * Looks in one place for each value, which only a collision in the table can make it miss. These
   * loops have no branch on what they load, so their cache misses overlap.
   */
  private void guess(long[] values, int from, int to, int[] ids) {
    if (consecutive) {
      guessByOffset(values, from, to, ids);
    } else if (array != null) {
      guessInArray(array, values, from, to, ids);
    } else {
      guessInTable(values, from, to, ids);
    }
  }

  private void guessByOffset(long[] values, int from, int to, int[] ids) {
    long first = keys[0];
    long last = size - 1L;
    for (int i = from; i < to; i++) {
      long offset = values[i] - first;
      ids[i] = (int) (offset | outside(offset, last));
    }
  }

  private void guessInArray(int[] slots, long[] values, int from, int to, int[] ids) {
    long first = base;
    long last = slots.length - 1L;
    for (int i = from; i < to; i++) {
      long offset = values[i] - first;
      int outside = (int) outside(offset, last);
      ids[i] = (slots[(int) offset & ~outside] - 1) | outside;
    }
  }

  /** -1 unless the offset is from zero to {@code last}, and then 0. */
  private static long outside(long offset, long last) {
    return (offset | (last - offset)) >> 63;
  }

  private void guessInTable(long[] values, int from, int to, int[] ids) {
    long[] pairs = table;
    int shift = shift(pairs);
    for (int i = from; i < to; i++) {
      long key = values[i];
      int slot = home(key, shift);
      long difference = pairs[slot] ^ key;
      ids[i] = ((int) pairs[slot + 1] - 1) | (int) ((difference | -difference) >> 63);
    }
  }

  private int addToArray(int[] slots, long key) {
    int slot = (int) (key - base);
    if (slots[slot] == 0) {
      slots[slot] = append(key) + 1;
    }
    return slots[slot] - 1;
  }

  private int addToTable(long key) {
    int slot = slotOf(key);
    if (table[slot + 1] != 0) {
      return (int) table[slot + 1] - 1;
    }
    int id = append(key);
    table[slot] = key;
    table[slot + 1] = id + 1L;
    if (size > table.length * 5L / 16) {
      growTable();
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
    consecutive &= key == keys[0] + size;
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
    isWide = span < 0 || span >= LARGE_ARRAY;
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
    table = newTable();
    for (int id = 0; id < size; id++) {
      if (hasKey(id)) {
        place(keys[id], id + 1L);
      }
    }
  }

  /** A slot is a hash's highest bits, so keys that leave in the slots' order arrive in it too. */
  private void growTable() {
    long[] old = table;
    table = newTable();
    for (int slot = 0; slot < old.length; slot += 2) {
      if (old[slot + 1] != 0) {
        place(old[slot], old[slot + 1]);
      }
    }
  }

  private long[] newTable() {
    int held = Math.max(size, expected);
    // A small table is kept sparse: it fits a cache anyway, and collisions cost more than room.
    long wanted = Math.max(64, held * (held < 1 << 14 ? 4L : 2L));
    return new long[2 * (int) Math.min(MAX_SLOTS, Long.highestOneBit(wanted) * 2)];
  }

  private void place(long key, long numberPlusOne) {
    int slot = slotOf(key);
    table[slot] = key;
    table[slot + 1] = numberPlusOne;
  }
}
