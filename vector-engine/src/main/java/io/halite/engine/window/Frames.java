package io.halite.engine.window;

import static java.util.Objects.requireNonNull;

import io.halite.engine.plan.WindowCall.Edge;
import io.halite.engine.plan.WindowCall.EdgeKind;
import io.halite.engine.plan.WindowCall.Exclusion;
import io.halite.engine.plan.WindowCall.Frame;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.List;

/** Each row's frame, as the sorted rows from {@code start} up to {@code end}, less any excluded. */
final class Frames {
  /** A frame is at most the rows before those excluded, the current row, and the rows after. */
  static final int MAX_RANGES = 3;

  final int[] start;
  final int[] end;
  final Exclusion exclusion;
  private final Partitions rows;

  Frames(Frame frame, Partitions rows) {
    this.rows = rows;
    exclusion = frame.exclusion();
    start = positions(frame.start(), frame.byRows(), false);
    end = positions(frame.end(), frame.byRows(), true);
  }

  /**
   * Writes the start and end of each run of a row's frame, in order and none empty, and returns how
   * many numbers that is.
   */
  int ranges(int row, int[] ranges) {
    if (exclusion == Exclusion.NONE) {
      return append(ranges, 0, start[row], end[row]);
    }
    boolean alone = exclusion == Exclusion.CURRENT_ROW;
    int count =
        append(ranges, 0, start[row], Math.min(end[row], alone ? row : rows.peersStart[row]));
    if (exclusion == Exclusion.TIES && start[row] <= row && row < end[row]) {
      count = append(ranges, count, row, row + 1);
    }
    return append(
        ranges, count, Math.max(start[row], alone ? row + 1 : rows.peersEnd[row]), end[row]);
  }

  boolean repeatsPrevious(int row) {
    return row > 0
        && exclusion == Exclusion.NONE
        && start[row] == start[row - 1]
        && end[row] == end[row - 1];
  }

  /** Whether every frame is one run, and neither of its ends ever moves back. */
  boolean onlyAdvance() {
    for (int row = 1; row < start.length; row++) {
      if (start[row] < start[row - 1] || end[row] < end[row - 1]) {
        return false;
      }
    }
    return exclusion == Exclusion.NONE;
  }

  private static int append(int[] ranges, int count, int from, int to) {
    if (from >= to) {
      return count;
    }
    ranges[count] = from;
    ranges[count + 1] = to;
    return count + 2;
  }

  private int[] positions(Edge edge, boolean byRows, boolean isEnd) {
    int[] peers = isEnd ? rows.peersEnd : rows.peersStart;
    int past = isEnd ? 1 : 0;
    return switch (edge.kind()) {
      case UNBOUNDED -> isEnd ? rows.end : rows.start;
      case CURRENT_ROW -> {
        int[] positions = byRows ? new int[rows.size()] : peers;
        if (byRows) {
          Arrays.setAll(positions, row -> row + past);
        }
        yield positions;
      }
      case PRECEDING, FOLLOWING -> {
        Vector values = rows.evaluate(List.of(requireNonNull(edge.value()))).column(0).flatten();
        int[] positions = new int[rows.size()];
        int sign = edge.kind() == EdgeKind.PRECEDING ? -1 : 1;
        Arrays.setAll(
            positions,
            row -> byRows ? count(values, row, sign, past) : search(values, row, sign, past));
        yield positions;
      }
    };
  }

  private int count(Vector offsets, int row, int sign, int past) {
    long offset = ((LongVector) offsets).values()[row];
    if (offsets.isNull(row) || offset < 0) {
      throw badOffset();
    }
    long position = row + sign * Math.min(offset, Integer.MAX_VALUE) + past;
    return (int) Math.max(rows.start[row], Math.min(rows.end[row], position));
  }

  /** The partition's first row whose key is at the row's limit, or past it if {@code past} is 1. */
  private int search(Vector limits, int row, int sign, int past) {
    SortKey key = rows.orderBy.get(0);
    Vector keys = rows.batch.column(key.column());
    if (keys.isNull(row)) {
      return past == 1 ? rows.peersEnd[row] : rows.peersStart[row];
    }
    Object limit = limits.get(row);
    int direction = key.descending() ? -sign : sign;
    if (limit == null || direction * Integer.signum(Values.compare(limit, keys.get(row))) < 0) {
      throw badOffset();
    }
    int low = rows.start[row];
    int high = rows.end[row];
    while (low < high) {
      int middle = (low + high) >>> 1;
      Object value = keys.get(middle);
      int order;
      if (value == null) {
        order = key.nullsFirst() ? -1 : 1;
      } else {
        order = key.descending() ? Values.compare(limit, value) : Values.compare(value, limit);
      }
      if (order < past) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static RuntimeException badOffset() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "The offset before PRECEDING or FOLLOWING in a window frame cannot be NULL or negative");
  }
}
