package io.halite.storage.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where each code's rows are, in a column that has them all side by side. The lowest level of a
 * hierarchy does, and a search of it would visit every group of the levels above.
 */
final class CodeRuns {
  /** By code, its first row in the high half and the row after its last in the low. */
  private final long[] runs;

  private CodeRuns(long[] runs) {
    this.runs = runs;
  }

  /** Null if some code has rows in two places. */
  static @Nullable CodeRuns of(int[] codes, int entries) {
    long[] runs = new long[entries];
    int start = 0;
    for (int row = 1; row <= codes.length; row++) {
      if (row == codes.length || codes[row] != codes[start]) {
        if (runs[codes[start]] != 0) {
          return null;
        }
        runs[codes[start]] = (long) start << Integer.SIZE | row;
        start = row;
      }
    }
    return new CodeRuns(runs);
  }

  /** Those of the rows that have a wanted code. */
  RowRanges find(CodeSet wanted, RowRanges rows) {
    long[] places = new long[wanted.size()];
    int count = 0;
    for (int range = 0; count < places.length; range++) {
      int length = wanted.end(range) - wanted.start(range);
      System.arraycopy(runs, wanted.start(range), places, count, length);
      count += length;
    }
    Arrays.sort(places);
    RowRanges found = new RowRanges();
    for (long place : places) {
      int start = (int) (place >>> Integer.SIZE);
      int end = (int) place;
      for (int range = rows.firstEndingAfter(start);
          range < rows.count() && rows.start(range) < end;
          range++) {
        found.add(Math.max(start, rows.start(range)), Math.min(end, rows.end(range)));
      }
    }
    return found;
  }

  /** The row after the last that has this code. */
  int end(int code) {
    return (int) runs[code];
  }

  long bytes() {
    return (long) Long.BYTES * runs.length;
  }
}
