package io.halite.storage.layout;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.segment.DataFile;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** One query's search of a layout's files: constraints become code ranges, and those row ranges. */
public final class LayoutScan {
  private static final int SPLIT_ROWS = 1 << 16;

  /** Columns with the fewest stretches are the cheapest to search, and narrow it for the rest. */
  private static final Comparator<Step> CHEAPEST_FIRST =
      (left, right) ->
          left.column.stretches() == right.column.stretches()
              ? Double.compare(left.codes.share(), right.codes.share())
              : Integer.compare(left.column.stretches(), right.column.stretches());

  private final LayoutCache cache;
  private final TableScan inParts;
  private final LayoutShape shape;
  private final Execution execution;
  private final boolean readsLargeStates;
  private final int[] columns;
  private final ValueSet[] wanted;

  /** Each constraint's codes in the last file searched, which the next file most likely shares. */
  private final AtomicReferenceArray<CodeSet> recent;

  /** What the files that its splits will load are to take in the cache. */
  private long promisedBytes;

  /** A constraint that the search left to be tested on each row. */
  record Test(int column, CodeSet codes) {}

  /** Rows of a file, and what they have yet to pass. It holds no reference to decoded memory. */
  record Found(RowRanges rows, List<Test> tests) {}

  private record Step(int index, CodedColumn column, CodeSet codes) {}

  /** {@code read} are the columns that the query wants. */
  public LayoutScan(
      LayoutCache cache,
      TableFiles parts,
      LayoutShape shape,
      List<Integer> read,
      Map<Integer, ValueSet> constraints,
      Execution execution) {
    this.cache = cache;
    inParts = new TableScan(parts, shape, constraints, execution);
    this.shape = shape;
    this.execution = execution;
    boolean found = false;
    for (int column : read) {
      found |=
          column >= shape.dimensions() && shape.types().get(column).kind() == TypeKind.VARBINARY;
    }
    readsLargeStates = found;
    columns = new int[constraints.size()];
    wanted = new ValueSet[columns.length];
    recent = new AtomicReferenceArray<>(columns.length);
    int next = 0;
    for (Map.Entry<Integer, ValueSet> constraint : constraints.entrySet()) {
      columns[next] = constraint.getKey();
      wanted[next++] = constraint.getValue();
    }
  }

  /**
   * A cached file is searched now, so that the engine knows how little there is to do. One that the
   * cache admits is one split that loads it when opened, so that files load in parallel and a few
   * at a time. Of any other, only the wanted row groups and columns are read.
   */
  public void addSplits(DataFile file, List<Split> splits) {
    DecodedFile decoded = cache.acquireIfCached(file, shape);
    if (decoded == null) {
      addUncached(file, splits);
      return;
    }
    Found found;
    try {
      found = search(decoded);
    } finally {
      decoded.release();
    }
    RowRanges rows = found.rows;
    if (rows.total() > SPLIT_ROWS) {
      rows = divide(file, found, splits);
    }
    if (rows.total() > 0) {
      splits.add(new FileSplit(file, new Found(rows, found.tests)));
    }
  }

  private void addUncached(DataFile file, List<Split> splits) {
    if (cache.admits(file, shape, promisedBytes, execution.batchSize())) {
      promisedBytes += PartialReads.decodedBytes(file, shape);
      splits.add(new FileSplit(file, null));
    } else {
      List<Split> groups = inParts.splits(file);
      cache.partialReads().count(file, groups.stream().mapToLong(Split::estimatedRows).sum());
      splits.addAll(groups);
    }
  }

  /** Adds full splits, and returns the rows that are left. */
  private RowRanges divide(DataFile file, Found found, List<Split> splits) {
    RowRanges part = new RowRanges();
    for (int range = 0; range < found.rows.count(); range++) {
      for (int start = found.rows.start(range); start < found.rows.end(range); ) {
        int length = Math.min(found.rows.end(range) - start, SPLIT_ROWS - part.total());
        part.add(start, start + length);
        start += length;
        if (part.total() == SPLIT_ROWS) {
          splits.add(new FileSplit(file, new Found(part, found.tests)));
          part = new RowRanges();
        }
      }
    }
    return part;
  }

  private Found search(DecodedFile file) {
    List<Step> steps = new ArrayList<>(columns.length);
    boolean possible = true;
    for (int i = 0; i < columns.length && possible; i++) {
      if (DecodedFile.isSearchable(shape, columns[i])) {
        CodedColumn column = (CodedColumn) file.column(columns[i]);
        CodeSet codes = codes(i, column.dictionary());
        possible = !codes.isEmpty();
        if (!codes.isEverything()) {
          steps.add(new Step(columns[i], column, codes));
        }
      }
    }
    steps.sort(CHEAPEST_FIRST);
    RowRanges rows = new RowRanges();
    rows.add(0, possible ? file.rows() : 0);
    List<Test> tests = new ArrayList<>(steps.size());
    for (Step step : steps) {
      if (step.column.stretches() > 0) {
        rows = step.column.search(step.codes, rows);
      } else {
        tests.add(new Test(step.index, step.codes));
      }
    }
    countRowGroups(file.rowGroupEnds(), rows);
    return new Found(rows, tests);
  }

  private CodeSet codes(int constraint, SortedDictionary dictionary) {
    CodeSet codes = recent.get(constraint);
    if (codes == null || !codes.isOf(dictionary)) {
      codes = dictionary.codesOf(wanted[constraint]);
      recent.set(constraint, codes);
    }
    return codes;
  }

  private void countRowGroups(int[] ends, RowRanges rows) {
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

  private final class FileSplit implements Split {
    private final DataFile file;

    /** Absent until the file is loaded. A file decodes the same way again if it is evicted. */
    private final @Nullable Found found;

    FileSplit(DataFile file, @Nullable Found found) {
      this.file = file;
      this.found = found;
    }

    @Override
    public long estimatedRows() {
      long rows = found == null ? file.rows() : found.rows.total();
      // A few bitmaps or sketches are as much work as many numbers, and as worth another thread.
      return readsLargeStates ? rows * Math.max(1, file.bytes() / file.rows() / Long.BYTES) : rows;
    }

    @Override
    public boolean enforces(int column) {
      return DecodedFile.isSearchable(shape, column);
    }

    @Override
    public Cursor<Chunk> open() {
      DecodedFile decoded = cache.acquire(file, shape);
      try {
        return new LayoutCursor(decoded, found == null ? search(decoded) : found, execution);
      } catch (RuntimeException | Error e) {
        decoded.release();
        throw e;
      }
    }
  }
}
