package io.halite.engine.hash;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Maps rows to numbers once per dictionary entry, where the columns share one array of codes. Only
 * entries that rows use are mapped. Other columns go straight to the mapping.
 */
public final class EntryMemo {
  /** Gives each row a number of at least -1, the same for equal rows. */
  public interface Mapping {
    void map(Vector[] columns, int count, int[] ids);
  }

  /** A dictionary is remembered once its rows have paid for a memo of its size. */
  private static final int ENTRIES_PER_ROW = 32;

  /** The memo holds each number plus this, so that zero is unknown and -1 fits. */
  private static final int BIAS = 2;

  private final Mapping mapping;
  private Vector[] dictionaries = {};
  private int @Nullable [] memo;
  private long rows;

  public EntryMemo(Mapping mapping) {
    this.mapping = mapping;
  }

  public void map(Vector[] columns, int count, int[] ids) {
    if (columns.length == 1 && columns[0] instanceof ConstantVector constant && count > 0) {
      mapping.map(new Vector[] {new ConstantVector(constant.value(), 1)}, 1, ids);
      Arrays.fill(ids, 1, count, ids[0]);
      return;
    }
    int[] codes = sharedCodes(columns);
    int[] known = codes == null ? null : memoFor(columns, count);
    if (codes == null || known == null) {
      mapping.map(columns, count, ids);
    } else if (!recall(known, codes, count, ids)) {
      learn(known, codes, count, ids);
    }
  }

  private static int @Nullable [] sharedCodes(Vector[] columns) {
    for (Vector column : columns) {
      if (!(column instanceof DictionaryVector coded && coded.sharesCodesWith(columns[0]))) {
        return null;
      }
    }
    return ((DictionaryVector) columns[0]).codes();
  }

  @SuppressWarnings("ReferenceEquality") // Work per entry is remembered by identity.
  private int @Nullable [] memoFor(Vector[] columns, int count) {
    if (dictionaries.length == 0) {
      dictionaries = new Vector[columns.length];
    }
    int entries = Integer.MAX_VALUE;
    for (int i = 0; i < columns.length; i++) {
      Vector dictionary = ((DictionaryVector) columns[i]).dictionary();
      entries = Math.min(entries, dictionary.size());
      if (dictionaries[i] != dictionary) {
        dictionaries[i] = dictionary;
        memo = null;
        rows = 0;
      }
    }
    rows += count;
    if (memo == null && rows * ENTRIES_PER_ROW >= entries) {
      memo = new int[entries];
    }
    return memo;
  }

  /** Returns whether every entry was known. */
  private static boolean recall(int[] known, int[] codes, int count, int[] ids) {
    int unknown = 0;
    for (int i = 0; i < count; i++) {
      int biased = known[codes[i]];
      ids[i] = biased - BIAS;
      unknown |= biased - 1;
    }
    return unknown >= 0;
  }

  private void learn(int[] known, int[] codes, int count, int[] ids) {
    int[] entries = new int[Math.min(count, known.length)];
    int entryCount = 0;
    for (int i = 0; i < count; i++) {
      if (ids[i] == -BIAS && known[codes[i]] == 0) {
        known[codes[i]] = 1;
        entries[entryCount++] = codes[i];
      }
    }
    Vector[] values = new Vector[dictionaries.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = dictionaries[i].gather(entries, entryCount);
    }
    mapping.map(values, entryCount, ids);
    for (int i = 0; i < entryCount; i++) {
      known[entries[i]] = ids[i] + BIAS;
    }
    recall(known, codes, count, ids);
  }
}
