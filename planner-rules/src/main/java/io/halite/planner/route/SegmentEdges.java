package io.halite.planner.route;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.type.Bounds;
import java.util.ArrayList;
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
   * @param ranges each filter's, with its ends' positions among the edges in place of their values
   * @param isEmpty whether no value passes them all
   */
  record Place(List<ValueSet.Range> ranges, boolean isEmpty) {
    // Queries look these up, and a record's own methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Place place
          && isEmpty == place.isEmpty
          && ranges.equals(place.ranges);
    }

    @Override
    public int hashCode() {
      return ranges.hashCode();
    }
  }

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
    List<ValueSet.Range> ranges = new ArrayList<>(numbers.length);
    ValueSet shared = null;
    for (int number : numbers) {
      ValueSet filter = Objects.requireNonNull(open[number]).values();
      if (filter.hasNull() || filter.ranges().size() != 1) {
        return null;
      }
      ValueSet.Range range = filter.ranges().get(0);
      if (!isLongOrAbsent(range.low()) || !isLongOrAbsent(range.high())) {
        return null;
      }
      ranges.add(
          new ValueSet.Range(
              position(range.low()),
              range.includesLow(),
              position(range.high()),
              range.includesHigh()));
      shared = shared == null ? filter : shared.intersect(filter);
    }
    return new Place(ranges, shared != null && shared.isEmpty());
  }

  private static boolean isLongOrAbsent(@Nullable Object end) {
    return end == null || end instanceof Long;
  }

  /** As {@link Arrays#binarySearch} gives it. */
  private @Nullable Long position(@Nullable Object end) {
    return end == null ? null : Long.valueOf(Arrays.binarySearch(edges, (Long) end));
  }
}
