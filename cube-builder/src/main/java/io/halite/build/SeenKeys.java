package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some fact rows looked up in one join. A key that matched in memory is noted by its
 * lookup row, which costs one bit set: in a list while there are few, since thousands of runs may
 * be open.
 */
final class SeenKeys {
  private static final int FEW_ROUTES = 128;

  private final long[] codeOfRow;
  private int[] listed = new int[16];
  private int listedCount;
  private long @Nullable [] bits;
  private final Execution execution;
  private @Nullable DistinctCodes others;
  private boolean unmatched;
  private long surplusRows;

  SeenKeys(long[] codeOfRow, Execution execution) {
    this.codeOfRow = codeOfRow;
    this.execution = execution;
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

  /** Notes each row's match among the keys of its route. */
  static void addMatches(int[] lookupRows, int[] routes, int count, LookupJoin.Probe probe) {
    long[][] bitsByRoute = new long[FEW_ROUTES][];
    for (int i = 0; i < count; i++) {
      int route = routes[i];
      long[] words = route < FEW_ROUTES ? bitsByRoute[route] : null;
      if (words != null) {
        words[lookupRows[i] >>> 6] |= 1L << lookupRows[i];
      } else {
        SeenKeys keys = probe.keysOf(route);
        keys.addMatch(lookupRows[i]);
        if (route < FEW_ROUTES) {
          bitsByRoute[route] = keys.bits;
        }
      }
    }
  }

  /** Takes the codes of keys that have no lookup row in memory. */
  void addCodes(Batch codes) {
    if (others == null) {
      others = new DistinctCodes(execution);
    }
    others.add(codes);
  }

  void markUnmatched() {
    unmatched = true;
  }

  /** Counts towards how many more rows a left join gives than it takes. */
  void addSurplusRows(long rows) {
    surplusRows += rows;
  }

  boolean hasUnmatched() {
    return unmatched;
  }

  boolean isMultiplied() {
    return surplusRows > 0;
  }

  /** Uses up the other. */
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
    if (other.others != null) {
      try (Rows codes = other.others.inAnyOrder()) {
        codes.forEach(this::addCodes);
      }
    }
    unmatched |= other.unmatched;
    surplusRows += other.surplusRows;
  }

  /** Ascending, each once. It is asked once. */
  Rows codes() {
    Batch matched = matchedCodes();
    if (others == null) {
      return Rows.of(List.of(matched), execution);
    }
    others.add(matched);
    return others.ascending();
  }

  private Batch matchedCodes() {
    long[] words = bits == null ? new long[0] : bits;
    long[] codes = new long[listedCount + Arrays.stream(words).mapToInt(Long::bitCount).sum()];
    int count = 0;
    for (int i = 0; i < listedCount; i++) {
      codes[count++] = codeOfRow[listed[i]];
    }
    for (int i = 0; i < words.length; i++) {
      for (long word = words[i]; word != 0; word &= word - 1) {
        codes[count++] = codeOfRow[i * Long.SIZE + Long.numberOfTrailingZeros(word)];
      }
    }
    Arrays.sort(codes);
    count = 0;
    for (long code : codes) {
      if (count == 0 || codes[count - 1] != code) {
        codes[count++] = code;
      }
    }
    return DistinctCodes.batch(Arrays.copyOf(codes, count));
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
