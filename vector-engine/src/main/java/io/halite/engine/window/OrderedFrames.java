package io.halite.engine.window;

import io.halite.engine.aggregate.ValuesInOrder;
import io.halite.engine.exec.Execution;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each frame's values as a sorted list that holds none of them. The rows are sorted once, and
 * any element is found in logarithmic time, so a median costs the same in a frame of any size.
 */
final class OrderedFrames implements FrameAggregates.Method {
  private final Frames frames;
  private final Vector sorted;

  /** Where each row that counts is among the sorted. */
  private final WaveletMatrix places;

  /** How many rows count before each position. */
  private final int[] countedBefore;

  OrderedFrames(ValuesInOrder function, Batch arguments, Frames frames, Execution execution) {
    this.frames = frames;
    int size = arguments.size();
    boolean[] skipped = function.ignoresNulls() ? Nulls.of(arguments.column(0)) : null;
    countedBefore = new int[size + 1];
    for (int row = 0; row < size; row++) {
      countedBefore[row + 1] = countedBefore[row] + (skipped != null && skipped[row] ? 0 : 1);
    }
    Selection counted = Nulls.present(skipped, size);
    Batch rows = arguments.select(counted);
    List<SortKey> keys = new ArrayList<>(function.order());
    if (keys.stream().noneMatch(key -> key.column() == 0)) {
      keys.add(SortKey.ascending(0));
    }
    int[] order = Sorter.order(rows, keys, execution);
    sorted = rows.column(0).gather(order, order.length);
    int[] placeOfRow = new int[order.length];
    for (int place = 0; place < order.length; place++) {
      placeOfRow[order[place]] = place;
    }
    places = new WaveletMatrix(placeOfRow, execution);
  }

  @Override
  public Vector results(int[] rows) {
    @Nullable Object[] lists = new Object[rows.length];
    for (int i = 0; i < rows.length; i++) {
      List<?> list = new FrameList(rows[i]);
      lists[i] = list.isEmpty() ? null : list;
    }
    return new ObjectVector(lists, lists.length);
  }

  private final class FrameList extends AbstractList<@Nullable Object> {
    private final int[] ranges;
    private int size;

    FrameList(int row) {
      int[] ends = new int[2 * Frames.MAX_RANGES];
      ranges = Arrays.copyOf(ends, frames.ranges(row, ends));
      for (int i = 0; i < ranges.length; i++) {
        ranges[i] = countedBefore[ranges[i]];
        size += i % 2 == 0 ? -ranges[i] : ranges[i];
      }
    }

    @Override
    public @Nullable Object get(int index) {
      return sorted.get(places.select(ranges, index));
    }

    @Override
    public int size() {
      return size;
    }
  }
}
