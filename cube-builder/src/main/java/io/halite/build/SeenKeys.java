package io.halite.build;

import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.planner.model.KeyFile;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some fact rows looked up in one join. A matched key is noted by its lookup row,
 * which costs one bit set: in a list while there are few, since thousands of runs may be open.
 */
final class SeenKeys {
  private final long[] codeOfRow;
  private int[] listed = new int[16];
  private int listedCount;
  private long @Nullable [] bits;
  private @Nullable GroupIndex unmatched;
  private boolean multiplied;

  SeenKeys(long[] codeOfRow) {
    this.codeOfRow = codeOfRow;
  }

  void addMatch(int lookupRow) {
    long[] words = bits;
    if (words != null) {
      words[lookupRow >>> 6] |= 1L << lookupRow;
    } else {
      list(lookupRow);
    }
  }

  /** The row after the lookup's last stands for no match, and is ignored. */
  void addMatches(int[] lookupRows, int count) {
    if (bits == null && listedCount + count < listLimit()) {
      for (int i = 0; i < count; i++) {
        if (lookupRows[i] != codeOfRow.length) {
          list(lookupRows[i]);
        }
      }
      return;
    }
    long[] words = toBits();
    for (int i = 0; i < count; i++) {
      words[lookupRows[i] >>> 6] |= 1L << lookupRows[i];
    }
    words[codeOfRow.length >>> 6] &= ~(1L << codeOfRow.length);
  }

  void addUnmatched(Vector codes) {
    if (unmatched == null) {
      unmatched = new GroupIndex(List.of(DataType.BIGINT));
    }
    unmatched.add(new Vector[] {codes}, codes.size(), new int[codes.size()]);
  }

  void markMultiplied() {
    multiplied = true;
  }

  boolean hasUnmatched() {
    return unmatched != null;
  }

  boolean isMultiplied() {
    return multiplied;
  }

  void addAll(SeenKeys other) {
    long[] theirs = other.bits;
    if (theirs != null) {
      long[] words = toBits();
      for (int i = 0; i < words.length; i++) {
        words[i] |= theirs[i];
      }
    }
    for (int i = 0; i < other.listedCount; i++) {
      addMatch(other.listed[i]);
    }
    if (other.unmatched != null) {
      addUnmatched(other.unmatched.keys(0, other.unmatched.size())[0].flatten());
    }
    multiplied |= other.multiplied;
  }

  /** Ascending, each once. */
  long[] codes() {
    long[] words = bits == null ? new long[0] : bits;
    int count = unmatched == null ? 0 : unmatched.size();
    int total = count + listedCount + Arrays.stream(words).mapToInt(Long::bitCount).sum();
    long[] codes =
        unmatched == null
            ? new long[total]
            : Arrays.copyOf(((LongVector) unmatched.keys(0, count)[0].flatten()).values(), total);
    for (int i = 0; i < listedCount; i++) {
      codes[count++] = codeOfRow[listed[i]];
    }
    for (int i = 0; i < words.length; i++) {
      for (long word = words[i]; word != 0; word &= word - 1) {
        codes[count++] = codeOfRow[i * Long.SIZE + Long.numberOfTrailingZeros(word)];
      }
    }
    return KeyFile.distinct(codes);
  }

  private int listLimit() {
    return codeOfRow.length / Integer.SIZE / 4;
  }

  private void list(int lookupRow) {
    if (listedCount == listed.length) {
      if (listedCount >= listLimit()) {
        toBits()[lookupRow >>> 6] |= 1L << lookupRow;
        return;
      }
      listed = Arrays.copyOf(listed, 2 * listedCount);
    }
    listed[listedCount++] = lookupRow;
  }

  private long[] toBits() {
    long[] words = bits;
    if (words == null) {
      words = new long[codeOfRow.length / Long.SIZE + 1];
      for (int i = 0; i < listedCount; i++) {
        words[listed[i] >>> 6] |= 1L << listed[i];
      }
      listed = new int[0];
      listedCount = 0;
      bits = words;
    }
    return words;
  }
}
