package io.halite.storage.parquet;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.storage.file.RangedFile;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The rows of a row group that the file's Bloom filters, page indexes and dictionaries leave. */
final class WantedRows {
  /** A dictionary this small is as quick to ask as a Bloom filter, and is exact. */
  private static final int SMALL_DICTIONARY = 1024;

  private final RangedFile file;
  private final FileColumns columns;
  private final Footer.RowGroup group;
  private final RangeSet<Long> rows = TreeRangeSet.create();
  private Map<Integer, Optional<PageIndex>> pageIndexes = new HashMap<>();
  private boolean skipsPages;
  private long offered;
  private boolean countsGroup = true;

  WantedRows(RangedFile file, FileColumns columns, Footer.RowGroup group) {
    this.file = file;
    this.columns = columns;
    this.group = group;
    rows.add(Range.closedOpen(0L, group.rows()));
    offered = group.rows();
  }

  /**
   * Takes page indexes from a map by column, which outlives it, and leaves there those it reads.
   */
  void share(Map<Integer, Optional<PageIndex>> known) {
    pageIndexes = known;
  }

  /** Keeps only a part of the row group. Of its parts, just the first counts as the group. */
  void keep(Range<Long> part, boolean first) {
    rows.clear();
    rows.add(part);
    offered = part.upperEndpoint() - part.lowerEndpoint();
    countsGroup = first;
  }

  /** The test that needs only the footer. It counts a row group that it rules out. */
  static boolean boundsAllow(
      FileColumns columns,
      Footer.RowGroup group,
      Map<Integer, ValueSet> constraints,
      Execution execution) {
    boolean ruledOut =
        any(constraints, (column, wanted) -> !wanted.overlaps(columns.bounds(group, column)));
    if (ruledOut) {
      execution.count(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS, 1);
      execution.count(Counter.ROW_GROUPS_SKIPPED, 1);
    }
    return !ruledOut;
  }

  /**
   * Runs the other tests, cheapest first, and counts what they skip.
   *
   * @param dictionaryExcludes whether a column's dictionary has none of some values
   */
  void narrow(
      Map<Integer, ValueSet> constraints,
      BiPredicate<Integer, ValueSet> dictionaryExcludes,
      Execution execution) {
    Map<Integer, ValueSet> testable = new HashMap<>(constraints);
    testable.keySet().removeIf(column -> !columns.keepsValues(column));
    Counter skippedBy = null;
    if (any(testable, this::bloomExcludes)) {
      skippedBy = Counter.ROW_GROUPS_SKIPPED_BY_BLOOM;
    } else if (any(testable, this::pagesExclude)) {
      skippedBy = Counter.ROW_GROUPS_SKIPPED_BY_PAGES;
    } else if (any(testable, dictionaryExcludes)) {
      skippedBy = Counter.ROW_GROUPS_SKIPPED_BY_DICTIONARY;
    }
    if (skippedBy != null) {
      rows.clear();
      execution.count(skippedBy, countsGroup ? 1 : 0);
      execution.count(Counter.ROW_GROUPS_SKIPPED, countsGroup ? 1 : 0);
      return;
    }
    long skipped = offered;
    for (Range<Long> range : rows.asRanges()) {
      skipped -= range.upperEndpoint() - range.lowerEndpoint();
    }
    skipsPages = skipped > 0 || offered < group.rows();
    execution.count(Counter.ROWS_SKIPPED_BY_PAGES, skipped);
    execution.count(Counter.ROW_GROUPS_READ, countsGroup ? 1 : 0);
  }

  /** Removes and returns the first run of rows, cut to this many; null if none is left. */
  @Nullable Range<Long> take(int most) {
    if (rows.isEmpty()) {
      return null;
    }
    Range<Long> run = rows.asRanges().iterator().next();
    long first = run.lowerEndpoint();
    Range<Long> taken =
        Range.closedOpen(first, first + Math.min(most, run.upperEndpoint() - first));
    rows.remove(taken);
    return taken;
  }

  /** A column's page index, if it is {@code worthReading} or some rows have been skipped. */
  @Nullable PageIndex pageIndex(int column, boolean worthReading) {
    if (!worthReading && !skipsPages) {
      return null;
    }
    Optional<PageIndex> index = pageIndexes.get(column);
    if (index == null) {
      index = Optional.ofNullable(PageIndex.read(file, columns.chunk(group, column), group.rows()));
      pageIndexes.put(column, index);
    }
    return index.orElse(null);
  }

  private static boolean any(
      Map<Integer, ValueSet> constraints, BiPredicate<Integer, ValueSet> excludes) {
    for (Map.Entry<Integer, ValueSet> constraint : constraints.entrySet()) {
      if (excludes.test(constraint.getKey(), constraint.getValue())) {
        return true;
      }
    }
    return false;
  }

  private boolean bloomExcludes(int column, ValueSet wanted) {
    Footer.ChunkInfo chunk = columns.chunk(group, column);
    return !(chunk.coded() && chunk.distinct() <= SMALL_DICTIONARY)
        && StoredBloom.excludes(file, chunk, columns.storedType(column), wanted);
  }

  private boolean pagesExclude(int column, ValueSet wanted) {
    Footer.ChunkInfo chunk = columns.chunk(group, column);
    if (chunk.indexes().boundsStart() > 0 && !wanted.containsAll(ValueSet.within(chunk.bounds()))) {
      PageIndex index = pageIndex(column, /* worthReading= */ true);
      if (index != null) {
        index.removeUnwanted(file, columns.leaf(column), wanted, rows);
      }
    }
    return rows.isEmpty();
  }
}
