package io.halite.engine.hash;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the entries that rows use of one sorted dictionary. Its entries are distinct, so none is
 * hashed or even read.
 */
final class EntryIndex {
  /** Clearing this many slots takes less time than hashing one row's text. */
  private static final int ENTRIES_PER_ROW = 64;

  private static final int FREE_ENTRIES = 1024;

  private final Vector dictionary;

  /** Each entry's number plus one; zero if no row has used it. */
  private final int[] numbers;

  private int[] entries = {};
  private int size;

  private EntryIndex(Vector dictionary) {
    this.dictionary = dictionary;
    numbers = new int[dictionary.size()];
  }

  /** One for the dictionary of these rows, or null if they have none that suits. */
  static @Nullable EntryIndex suiting(Vector rows) {
    return rows instanceof DictionaryVector coded
            && coded.isSorted()
            && coded.dictionary().size() <= FREE_ENTRIES + (long) ENTRIES_PER_ROW * coded.size()
        ? new EntryIndex(coded.dictionary())
        : null;
  }

  int size() {
    return size;
  }

  long bytes() {
    return (long) Integer.BYTES * (numbers.length + entries.length);
  }

  /** Writes each row's number to {@code ids}, unless the rows are of another dictionary. */
  @SuppressWarnings("ReferenceEquality") // Equal sorted dictionaries are one object.
  boolean tryAdd(Vector rows, int count, int[] ids) {
    if (!(rows instanceof DictionaryVector coded) || coded.dictionary() != dictionary) {
      return false;
    }
    int most = (int) Math.min(numbers.length, (long) size + count);
    if (entries.length < most) {
      entries = Arrays.copyOf(entries, (int) Math.min(numbers.length, most + (long) size));
    }
    int[] codes = coded.codes();
    for (int row = 0; row < count; row++) {
      int entry = codes[row];
      if (numbers[entry] == 0) {
        entries[size++] = entry;
        numbers[entry] = size;
      }
      ids[row] = numbers[entry] - 1;
    }
    return true;
  }

  /** The values with these numbers, still over the sorted dictionary. */
  Vector values(int[] ids, int count) {
    return all().gather(ids, count);
  }

  /** The values by number. */
  Vector all() {
    return new DictionaryVector(entries, dictionary, size);
  }
}
