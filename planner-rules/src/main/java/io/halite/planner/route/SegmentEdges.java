package io.halite.planner.route;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.type.Bounds;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and highest partition values of a model's runs. Ranges of those values prune and cover
 * the same runs if their ends lie between the same two of these.
 */
final class SegmentEdges {
  /**
   * Equal for filters that a {@link PartitionFilter} cannot tell apart.
   *
   * @param ends two for each filter, which say where among the edges its range starts and stops
   * @param isEmpty whether no value passes them all
   */
  record Place(int[] ends, boolean isEmpty) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Place place
          && isEmpty == place.isEmpty
          && Arrays.equals(ends, place.ends);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(ends);
    }
  }

  private static final int UNBOUNDED = Integer.MIN_VALUE;

  private final long[] edges;

  SegmentEdges(List<FreshRun> runs) {
    edges =
        runs.stream()
            .flatMap(run -> Stream.of(run.run().partitionValues(), run.run().partitionTimes()))
            .flatMap((Bounds bounds) -> Stream.of(bounds.min(), bounds.max()))
            .filter(Long.class::isInstance)
            .mapToLong(Long.class::cast)
            .sorted()
            .distinct()
            .toArray();
  }

  /** Of the open filters with these numbers. Null unless each is one range of longs. */
  @Nullable Place place(@Nullable Constraint[] open, int[] numbers) {
    int[] ends = new int[2 * numbers.length];
    ValueSet shared = null;
    for (int i = 0; i < numbers.length; i++) {
      ValueSet filter = Objects.requireNonNull(open[numbers[i]]).values();
      if (filter.hasNull() || filter.rangeCount() != 1) {
        return null;
      }
      ValueSet.Range range = filter.rangeAt(0);
      if (!isLongOrAbsent(range.low()) || !isLongOrAbsent(range.high())) {
        return null;
      }
      ends[2 * i] = position(range.low(), range.includesLow());
      ends[2 * i + 1] = position(range.high(), range.includesHigh());
      shared = shared == null ? filter : shared.intersect(filter);
    }
    return new Place(ends, shared != null && shared.isEmpty());
  }

  private static boolean isLongOrAbsent(@Nullable Object end) {
    return end == null || end instanceof Long;
  }

  /** Twice what {@link Arrays#binarySearch} gives, and one more if the end is in the range. */
  private int position(@Nullable Object end, boolean included) {
    return end == null
        ? UNBOUNDED
        : 2 * Arrays.binarySearch(edges, (Long) end) + (included ? 1 : 0);
  }
}
