package io.halite.build;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Lists;
import io.halite.segment.SegmentRange;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Divides each range of time by the values of the second partition level. */
final class ByValues implements Router {
  /** Each has files of its own, and a run in memory while it is built. */
  private static final int MOST_VALUES = 10_000;

  private final Router byTime;
  private final int[] timePositions;
  private final List<Expr> thenBy;
  private final List<Evaluator> evaluators;
  private final GroupIndex cells;
  private final List<SegmentRange> ranges = new ArrayList<>();
  private final List<Integer> timeRoutes = new ArrayList<>();
  private final Set<List<@Nullable String>> seen = new HashSet<>();

  /** Rows come as {@code columns}, of which {@code byTime} takes {@code timeColumns}. */
  ByValues(Router byTime, List<Integer> timeColumns, List<Integer> columns, List<Expr> thenBy) {
    this.byTime = byTime;
    this.thenBy = thenBy;
    timePositions = timeColumns.stream().mapToInt(columns::indexOf).toArray();
    evaluators =
        Lists.map(thenBy, level -> Evaluators.compile(Exprs.remap(level, columns::indexOf)));
    cells = new GroupIndex(Lists.concat(List.of(DataType.INTEGER), Lists.map(thenBy, Expr::type)));
  }

  @Override
  public int[] route(Batch rows) {
    int[] routes = byTime.route(rows.project(timePositions));
    long[] periods = new long[routes.length];
    Arrays.setAll(periods, row -> routes[row]);
    Vector[] keys = new Vector[1 + evaluators.size()];
    keys[0] = new LongVector(periods, null, routes.length);
    for (int level = 0; level < evaluators.size(); level++) {
      keys[1 + level] = evaluators.get(level).evaluate(rows);
    }
    cells.add(keys, routes.length, routes);
    if (cells.size() > ranges.size()) {
      addRanges(cells.keys(ranges.size(), cells.size()));
    }
    return routes;
  }

  private void addRanges(Vector[] keys) {
    for (int row = 0; row < keys[0].size(); row++) {
      List<@Nullable String> values = new ArrayList<>();
      for (int level = 0; level < thenBy.size(); level++) {
        Object value = keys[1 + level].get(row);
        values.add(value == null ? null : TextForms.format(value, thenBy.get(level).type()));
      }
      if (seen.add(values) && seen.size() > MOST_VALUES) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "then_by has more than "
                + MOST_VALUES
                + " values in one file; use sort_by or shard_by for a column with many values");
      }
      int timeRoute = ((Long) requireNonNull(keys[0].get(row))).intValue();
      timeRoutes.add(timeRoute);
      ranges.add(byTime.ranges().get(timeRoute).withValues(values));
    }
  }

  @Override
  public List<SegmentRange> ranges() {
    return ranges;
  }

  @Override
  public Bounds values(int route) {
    return byTime.values(timeRoutes.get(route));
  }

  @Override
  public Bounds times(int route) {
    return byTime.times(timeRoutes.get(route));
  }
}
