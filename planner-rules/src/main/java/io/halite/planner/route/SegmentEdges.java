package io.halite.planner.route;

import io.halite.engine.expr.ValueSet;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.type.Bounds;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and highest partition values of a model's runs. Ranges of those values prune and cover
 * the same runs if their ends lie between the same two of these.
 */
final class SegmentEdges {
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

  /**
   * Equal for filters that a {@link PartitionFilter} cannot tell apart. Null unless each is one
   * range of longs.
   */
  @Nullable String place(List<ValueSet> filters) {
    StringBuilder place = new StringBuilder();
    ValueSet shared = null;
    for (ValueSet filter : filters) {
      if (filter.hasNull() || filter.ranges().size() != 1) {
        return null;
      }
      ValueSet.Range range = filter.ranges().get(0);
      if (!add(range.low(), range.includesLow(), place)
          || !add(range.high(), range.includesHigh(), place)) {
        return null;
      }
      shared = shared == null ? filter : shared.intersect(filter);
    }
    return place.append(shared != null && shared.isEmpty() ? 'e' : 'f').toString();
  }

  private boolean add(@Nullable Object end, boolean included, StringBuilder place) {
    if (end instanceof Long value) {
      int position = Arrays.binarySearch(edges, value);
      place.append(included ? '[' : '(').append((char) (position >>> 16)).append((char) position);
      return true;
    }
    place.append('*');
    return end == null;
  }
}
