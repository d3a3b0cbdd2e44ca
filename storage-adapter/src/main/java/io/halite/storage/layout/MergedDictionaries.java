package io.halite.storage.layout;

import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.WeighedCache;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * One sorted dictionary for files whose own differ, so that their rows are grouped by codes too. It
 * is made once hashing those files' values has taken about as long as making it does.
 */
final class MergedDictionaries {
  private static final int ENTRIES_PER_ROW = 4;
  private static final int FREE_ENTRIES = 1024;
  private static final int BYTES_PER_ENTRY = Integer.BYTES + Long.BYTES;
  private static final int BYTES_PER_FILE = 128;

  /** {@code codes} has, for each file, the new code of each of its own. */
  record Merged(Vector values, int[][] codes) {}

  private record Key(SortedDictionary[] dictionaries) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && Arrays.equals(dictionaries, key.dictionaries);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(dictionaries);
    }

    long entries() {
      long entries = 0;
      for (SortedDictionary dictionary : dictionaries) {
        entries += dictionary.values().size();
      }
      return entries;
    }

    long bytes() {
      return entries() * BYTES_PER_ENTRY + (long) dictionaries.length * BYTES_PER_FILE;
    }
  }

  /** Threads that meet here wait for one merge. */
  private static final class Slot {
    private long rows;
    private @Nullable Merged merged;

    synchronized @Nullable Merged get(Key key, DataType type, long moreRows) {
      rows += moreRows;
      if (merged == null && key.entries() <= FREE_ENTRIES + rows * ENTRIES_PER_ROW) {
        merged = merge(key.dictionaries, type);
      }
      return merged;
    }
  }

  private final WeighedCache<Key, Slot> slots = new WeighedCache<>((key, slot) -> key.bytes());

  void setLimit(long bytes) {
    slots.setLimit(bytes);
  }

  /** For when a file leaves the cache, since nothing would count its values that stay here. */
  void clear() {
    slots.entries().invalidateAll();
  }

  /** Null if it is not yet worth making, for a query that groups this many rows. */
  @Nullable Merged of(SortedDictionary[] dictionaries, DataType type, long rows) {
    Key key = new Key(dictionaries);
    Slot slot = slots.entries().getIfPresent(key);
    if (slot == null) {
      slot = slots.entries().get(key, absent -> new Slot());
    }
    return slot.get(key, type, rows);
  }

  private static Merged merge(SortedDictionary[] dictionaries, DataType type) {
    int[][] codes = new int[dictionaries.length][];
    int[] done = new int[dictionaries.length];
    @Nullable Object[] next = new Object[dictionaries.length];
    PriorityQueue<Integer> files =
        new PriorityQueue<>((left, right) -> Values.compare(next[left], next[right]));
    for (int file = 0; file < codes.length; file++) {
      codes[file] = new int[dictionaries[file].values().size()];
      next[file] = dictionaries[file].values().get(0);
      files.add(file);
    }
    VectorBuilder values = new VectorBuilder(type, codes[0].length);
    Object last = null;
    while (!files.isEmpty()) {
      int file = files.remove();
      if (values.size() == 0 || Values.compare(last, next[file]) != 0) {
        last = next[file];
        values.add(last);
      }
      codes[file][done[file]++] = values.size() - 1;
      if (done[file] < codes[file].length) {
        next[file] = dictionaries[file].values().get(done[file]);
        files.add(file);
      }
    }
    return new Merged(SortedDictionary.marked(values.build()), codes);
  }
}
