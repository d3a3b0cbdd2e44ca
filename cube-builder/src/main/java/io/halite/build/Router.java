package io.halite.build;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Exprs;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.segment.Granularity;
import io.halite.segment.SegmentRange;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the segment ranges that one split's rows fall in. A row's number is its route. */
interface Router {
  static Router of(ResolvedModel model) {
    Partitioning partitioning = model.partitioning();
    if (partitioning == null) {
      return new Unpartitioned();
    }
    Router byTime =
        new ByTime(partitioning, requireNonNull(model.model().definition().partition()).segment());
    return partitioning.thenBy().isEmpty()
        ? byTime
        : new ByValues(byTime, timeColumns(partitioning), columns(model), partitioning.thenBy());
  }

  /** The fact columns that decide the route. */
  static List<Integer> columns(ResolvedModel model) {
    Partitioning partitioning = model.partitioning();
    return partitioning == null
        ? List.of()
        : Exprs.columns(partitioning.expressions()).stream().boxed().toList();
  }

  private static List<Integer> timeColumns(Partitioning partitioning) {
    return Exprs.columns(List.of(partitioning.value(), partitioning.time())).stream()
        .boxed()
        .toList();
  }

  /** Routes one or more rows, given as {@link #columns}. */
  int[] route(Batch rows);

  /** By route, the ranges that some row has been in. */
  List<SegmentRange> ranges();

  /** Of the partition column, in the rows that took a route. */
  Bounds values(int route);

  Bounds times(int route);

  /** Sends every row to the one segment. */
  final class Unpartitioned implements Router {
    private List<SegmentRange> ranges = List.of();

    @Override
    public int[] route(Batch rows) {
      ranges = List.of(SegmentRange.ALL);
      return new int[rows.size()];
    }

    @Override
    public List<SegmentRange> ranges() {
      return ranges;
    }

    @Override
    public Bounds values(int route) {
      return Bounds.UNKNOWN;
    }

    @Override
    public Bounds times(int route) {
      return Bounds.UNKNOWN;
    }
  }

  /** Does all its work once for each dictionary entry that a row uses. */
  final class ByTime implements Router {
    private final Granularity granularity;
    private final Evaluator value;
    private final Evaluator time;
    private final BoundsCollector values;
    private final BoundsCollector times;
    private final EntryMemo memo = new EntryMemo(this::classify);
    private final List<SegmentRange> ranges = new ArrayList<>();
    private final Map<SegmentRange, Integer> routesByRange = new HashMap<>();

    private ByTime(Partitioning partitioning, Granularity granularity) {
      this.granularity = granularity;
      List<Integer> columns = timeColumns(partitioning);
      value = Evaluators.compile(Exprs.remap(partitioning.value(), columns::indexOf));
      time = Evaluators.compile(Exprs.remap(partitioning.time(), columns::indexOf));
      values = new BoundsCollector(partitioning.value().type());
      times = new BoundsCollector(partitioning.time().type());
    }

    @Override
    public int[] route(Batch rows) {
      int[] routes = new int[rows.size()];
      if (rows.columns().length == 0) {
        classify(rows.columns(), routes.length, routes);
      } else {
        memo.map(rows.columns(), routes.length, routes);
      }
      return routes;
    }

    @Override
    public List<SegmentRange> ranges() {
      return ranges;
    }

    @Override
    public Bounds values(int route) {
      return values.bounds(route);
    }

    @Override
    public Bounds times(int route) {
      return times.bounds(route);
    }

    private void classify(Vector[] columns, int count, int[] routes) {
      Batch rows = new Batch(columns, count);
      LongVector moments = (LongVector) time.evaluate(rows).flatten();
      SegmentRange last = SegmentRange.NULLS;
      int route = -1;
      for (int row = 0; row < count; row++) {
        if (moments.isNull(row)) {
          routes[row] = routeOf(SegmentRange.NULLS);
          continue;
        }
        long moment = moments.values()[row];
        if (!last.contains(moment)) {
          last = granularity.rangeOf(moment);
          route = routeOf(last);
        }
        routes[row] = route;
      }
      values.add(value.evaluate(rows), routes);
      times.add(moments, routes);
    }

    private int routeOf(SegmentRange range) {
      Integer route = routesByRange.get(range);
      if (route == null) {
        route = ranges.size();
        routesByRange.put(range, route);
        ranges.add(range);
        values.ensureGroups(ranges.size());
        times.ensureGroups(ranges.size());
      }
      return route;
    }
  }
}
