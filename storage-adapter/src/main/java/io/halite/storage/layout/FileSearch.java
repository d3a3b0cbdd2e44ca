package io.halite.storage.layout;

import com.google.common.collect.ObjectArrays;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One query's search of decoded files: constraints become code ranges, and those row ranges. */
final class FileSearch {
  private static final Test[] NO_TESTS = {};

  private final int[] columns;
  private final ValueSet[] wanted;

  /**
   * Each constraint's codes in the last file searched, which the next file most likely shares. Any
   * thread's will do, since it is checked and its fields are final.
   */
  private final @Nullable CodeSet[] recent;

  /** A constraint on a file's column. */
  record Test(int column, CodeSet codes, int stretches) {
    /** Columns with the fewest stretches are the cheapest to search, and narrow it for the rest. */
    boolean precedes(Test other) {
      return stretches == other.stretches
          ? codes.share() < other.codes.share()
          : stretches < other.stretches;
    }
  }

  /** Rows of a file, and what they have yet to pass. It holds no reference to decoded memory. */
  record Found(RowRanges rows, Test[] tests) {
    /** Moves the rows that pass to the front of the span, and returns where they end. */
    int filter(DecodedFile file, int[] candidates, int from, int to) {
      int end = to;
      for (Test test : tests) {
        end = file.coded(test.column).filter(test.codes, candidates, from, end);
      }
      return end;
    }

    void countRowGroups(DecodedFile file, Execution execution) {
      int[] ends = file.rowGroupEnds();
      int read = 0;
      int start = 0;
      for (int end : ends) {
        int range = rows.firstEndingAfter(start);
        read += range < rows.count() && rows.start(range) < end ? 1 : 0;
        start = end;
      }
      execution.count(Counter.ROW_GROUPS_READ, read);
      execution.count(Counter.ROW_GROUPS_SKIPPED, ends.length - read);
    }
  }

  /** The columns must be {@link DecodedFile#isSearchable searchable}. */
  FileSearch(int[] columns, ValueSet[] wanted) {
    this.columns = columns;
    this.wanted = wanted;
    recent = new CodeSet[columns.length];
  }

  Found in(DecodedFile file) {
    RowRanges rows = new RowRanges();
    rows.add(0, file.rows());
    return search(file, rows);
  }

  /** What is left of the rows that another search found. */
  Found among(Found earlier, DecodedFile file) {
    Found found = search(file, earlier.rows);
    return new Found(found.rows, ObjectArrays.concat(found.tests, earlier.tests, Test.class));
  }

  private Found search(DecodedFile file, RowRanges candidates) {
    Test[] tests = new Test[columns.length];
    int count = 0;
    for (int i = 0; i < columns.length; i++) {
      CodedColumn column = file.coded(columns[i]);
      CodeSet codes = recent[i];
      if (codes == null || !codes.isOf(column.dictionary())) {
        codes = column.dictionary().codesOf(wanted[i]);
        recent[i] = codes;
      }
      if (codes.isEmpty()) {
        return new Found(new RowRanges(), NO_TESTS);
      }
      if (!codes.isEverything()) {
        Test test = new Test(columns[i], codes, column.stretches());
        int place = count++;
        for (; place > 0 && test.precedes(tests[place - 1]); place--) {
          tests[place] = tests[place - 1];
        }
        tests[place] = test;
      }
    }
    RowRanges rows = candidates;
    // Those that cannot be searched have come first.
    int left = 0;
    for (int i = 0; i < count; i++) {
      if (tests[i].stretches == 0) {
        left++;
      } else {
        rows = file.coded(tests[i].column).search(tests[i].codes, rows);
      }
    }
    return new Found(rows, left == 0 ? NO_TESTS : Arrays.copyOf(tests, left));
  }
}
