package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads selected rows of a leaf that lies within a list, going forwards. A row has any number of
 * entries, and may continue on the next page. Other rows are counted off in their packed levels.
 */
final class RepeatedReader {
  /** A few bytes can claim any number of entries, and each takes memory. */
  private static final int MAX_ENTRIES = 1 << 26;

  private final ColumnReader column;
  private final long entries;
  private final Levels levels;
  private final boolean withValues;
  private final List<Vector> pieces = new ArrayList<>();
  private @Nullable DataPage page;
  private long pageStart;
  private int position;

  /** How many rows start before {@link #position}. */
  private long started;

  /** The wanted values of this page, as pairs of a first position and an end. */
  private int[] ranges = new int[2];

  private int rangesEnd;
  private int wanted;

  /** {@code entries} is how many the chunk has. */
  RepeatedReader(ColumnReader column, long entries, Levels levels, boolean withValues) {
    this.column = column;
    this.entries = entries;
    this.levels = levels;
    this.withValues = withValues;
  }

  /** Sets the levels to those of the rows, and returns the values that are not NULL. */
  Vector read(long first, Selection rows) throws IOException {
    levels.clear();
    pieces.clear();
    for (int from = 0; from < rows.count(); ) {
      int to = rows.rows() == null ? rows.count() : from + 1;
      while (to < rows.count() && rows.row(to) == rows.row(to - 1) + 1) {
        to++;
      }
      advance(first + rows.row(from), false);
      advance(first + rows.row(to - 1) + 1, true);
      from = to;
    }
    decodeWanted();
    return column.concatenate(pieces);
  }

  /** Moves to the first entry of the row, or to the end of the chunk if that is where it is. */
  private void advance(long row, boolean keep) throws IOException {
    while (true) {
      if (page == null || position == page.size()) {
        decodeWanted();
        if (pageStart + position == entries) {
          Malformed.unless(started == row, "a column has fewer values than its row group has rows");
          return;
        }
        pageStart += position;
        position = 0;
        page = column.pageOf(pageStart);
        Malformed.unless(pageStart > 0 || page.findRow(0, 0) == 0, "a column starts within a row");
      }
      int found = page.findRow(position, (int) Math.min(row - started, Integer.MAX_VALUE));
      int end = found < 0 ? page.size() : found;
      started = found < 0 ? started + ~found : row;
      if (keep && end > position) {
        take(page, end);
      }
      position = end;
      if (found >= 0) {
        return;
      }
    }
  }

  private void take(DataPage from, int end) {
    if (end - position > MAX_ENTRIES - levels.count) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "the lists in one batch of rows have more than " + MAX_ENTRIES + " elements");
    }
    int rank = from.rankOf(position);
    int count = from.takeEntries(position, end, levels);
    if (withValues && count > 0) {
      ranges = rangesEnd == ranges.length ? Arrays.copyOf(ranges, 2 * rangesEnd) : ranges;
      ranges[rangesEnd++] = rank;
      ranges[rangesEnd++] = rank + count;
      wanted += count;
    }
  }

  private void decodeWanted() throws IOException {
    if (page == null || wanted == 0) {
      return;
    }
    int first = ranges[0];
    Selection selection = Selection.all(wanted);
    if (ranges[rangesEnd - 1] - first > wanted) {
      int[] positions = new int[wanted];
      int count = 0;
      for (int range = 0; range < rangesEnd; range += 2) {
        for (int value = ranges[range]; value < ranges[range + 1]; value++) {
          positions[count++] = value - first;
        }
      }
      selection = new Selection(positions, count);
    }
    pieces.add(page.values().read(first, selection));
    rangesEnd = 0;
    wanted = 0;
  }
}
