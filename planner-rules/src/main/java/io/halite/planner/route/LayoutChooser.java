package io.halite.planner.route;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Demand;
import io.halite.planner.lower.Routing.Part;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.match.Rollup;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.planner.route.CubeState.Layout;
import io.halite.planner.route.Request.Need;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.storage.scan.TableStatistics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Ranks the layouts that cover a request by the rows that their order and shards leave to read. */
final class LayoutChooser {
  private static final double POINT_SHARE = 0.1;
  private static final double RANGE_SHARE = 0.4;

  /** Going to the source for a range's edges costs more than a layout of this many rows. */
  private static final double EDGE_COST = 1e7;

  /** A table index's row is decoded for each query, and costs as much as this many of a cube's. */
  private static final double TABLE_ROW_COST = 4;

  private final ModelMatch match;
  private final CubeState state;
  private final Request request;

  /** By slot, for each way that a filter can be written. */
  private final Map<Integer, ValueSet> constraints = new HashMap<>();

  /** By slot, the share of rows that its constraint is taken to drop; zero if it has none. */
  private final double[] dropped;

  private boolean hasEdges;
  private boolean covered;
  private boolean unproven;

  LayoutChooser(ModelMatch match, CubeState state, Request request) {
    this.match = match;
    this.state = state;
    this.request = request;
    for (Need<TimeRanges.Split> filter : request.filters) {
      for (Request.Way<TimeRanges.Split> way : filter.ways()) {
        hasEdges |= way.value().edges() != null;
        if (way.slots().cardinality() == 1) {
          Constraints.Constraint constraint = Constraints.of(way.value().onCube());
          if (constraint != null && constraint.expression() instanceof ColumnRef) {
            constraints.merge(way.slots().nextSetBit(0), constraint.values(), ValueSet::intersect);
          }
        }
      }
    }
    dropped = new double[match.model().slotCount()];
    constraints.forEach(
        (slot, values) -> dropped[slot] = 1 - (values.isPoints() ? POINT_SHARE : RANGE_SHARE));
  }

  /** The cheapest first. Usually only that one is taken, so they are not sorted. */
  Queue<Option> options(List<FreshRun> runs) {
    BitSet covering = state.covering(request);
    int[] numbers = numbers(runs);
    List<Option> options = new ArrayList<>(covering.cardinality());
    for (int i = covering.nextSetBit(0); i >= 0; i = covering.nextSetBit(i + 1)) {
      options.add(new Option(i, runs, numbers));
    }
    covered = !options.isEmpty();
    return new PriorityQueue<>(options);
  }

  private static int[] numbers(List<FreshRun> runs) {
    int[] numbers = new int[runs.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = runs.get(i).number();
    }
    return numbers;
  }

  /** Why some run was served by none of the options. */
  String whyNot() {
    if (covered) {
      return unproven
          ? "its bounds do not prove that the arithmetic inside an aggregate succeeds on every row"
          : "no layout that fits is built and intact for these rows";
    }
    boolean tables = request.question.isForTables();
    for (Need<?> need : request.all) {
      if (tables && need.from(match.model().tableSlots()) == null) {
        return "no table index gives " + need.name().get();
      }
      if (need.ways().isEmpty()) {
        return (request.calls.contains(need) ? "no measure gives " : "no dimension gives ")
            + need.name().get();
      }
    }
    return request.all.stream()
        .map(need -> need.name().get())
        .distinct()
        .collect(joining(", ", "no built " + (tables ? "table " : "") + "index has all of ", ""));
  }

  /** A layout that covers the request. */
  final class Option implements Comparable<Option> {
    private final int position;
    private final Layout layout;
    private final double share;
    private final double rank;

    private Option(int position, List<FreshRun> runs, int[] numbers) {
      this.position = position;
      this.layout = state.layouts().get(position);
      this.share = layout.entity().isTable() ? tableShare(runs) : shareRead(runs.get(0));
      this.rank = cost(rows(numbers)) + (hasEdges && !edges().isEmpty() ? EDGE_COST : 0);
    }

    @Override
    public int compareTo(Option other) {
      int order = Double.compare(rank, other.rank);
      return order != 0 ? order : Integer.compare(position, other.position);
    }

    /**
     * A filter narrows the search most on the leading column, and less after each that has none.
     */
    private double shareRead(FreshRun sample) {
      double read = 1;
      int unfiltered = 0;
      for (int slot : layout.dimensionSlots()) {
        if (dropped[slot] == 0) {
          unfiltered++;
        } else {
          read *= 1 - dropped[slot] / (1 + unfiltered);
        }
      }
      LayoutFiles files =
          layout.entity().shardBy().isEmpty() ? null : layout.files()[sample.number()];
      if (files == null || files.files().isEmpty()) {
        return read;
      }
      double keys = 1;
      for (int dimension : layout.entity().shardBy()) {
        ValueSet values = constraints.get(match.model().dimensionSlot(dimension));
        keys *=
            values != null && values.isPoints()
                ? values.rangeCount() + (values.hasNull() ? 1 : 0)
                : Double.POSITIVE_INFINITY;
      }
      return keys < files.files().get(0).shardCount()
          ? read * keys / files.files().get(0).shardCount()
          : read;
    }

    double cost(List<FreshRun> runs) {
      return cost(rows(runs));
    }

    /** Of two layouts with the same rows, the one with fewer columns is the smaller. */
    private double cost(long rows) {
      return share * (double) rows * (layout.entity().isTable() ? TABLE_ROW_COST : 1)
          + layout.columnSlots().size() / 100.0;
    }

    private double rowsRead(List<FreshRun> runs) {
      return share * (double) rows(runs);
    }

    private double tableShare(List<FreshRun> runs) {
      Map<Integer, ValueSet> byPosition = new HashMap<>();
      constraints.forEach(
          (slot, values) -> byPosition.put(layout.columnSlots().indexOf(slot), values));
      byPosition.remove(-1);
      TableCost cost = new TableCost(match.model().shape(layout.entity()), byPosition);
      List<DataFile> files = layout.files(runs);
      Demand.First first = request.question.first();
      int key = first == null ? -1 : Output.values(request.question.keys()).indexOf(first.key());
      double read =
          first != null && key >= 0 && get(request.keys.get(key)) instanceof ColumnRef column
              ? cost.firstRows(
                  files,
                  Lists.map(layout.columnSlots(), match.stored()::column).indexOf(column),
                  first.rows())
              : cost.rows(files);
      return read / (double) Math.max(1, rows(runs));
    }

    private boolean isSearched() {
      List<Integer> order = layout.entity().order();
      ValueSet values =
          order.isEmpty()
              ? ValueSet.NONE
              : constraints.get(match.model().dimensionSlot(order.get(0)));
      return values != null && values.isPoints();
    }

    private long rows(List<FreshRun> runs) {
      return rows(numbers(runs));
    }

    private long rows(int[] numbers) {
      long rows = 0;
      for (int number : numbers) {
        rows += layout.rows()[number];
      }
      return rows;
    }

    boolean serves(FreshRun run) {
      if (layout.files()[run.number()] == null) {
        return false;
      }
      for (Need<Rollup> call : request.calls) {
        for (Expr.Call step : get(call).skipped()) {
          if (!new RunBounds(match, run, layout).proves(step)) {
            unproven = true;
            return false;
          }
        }
      }
      return true;
    }

    /** Conditions, of which the rows that the layout leaves to the source meet at least one. */
    List<Expr> edges() {
      List<Expr> edges = new ArrayList<>();
      for (Need<TimeRanges.Split> filter : request.filters) {
        Expr edge = get(filter).edges();
        if (edge != null) {
          edges.add(edge);
        }
      }
      return edges;
    }

    Route.LayoutRead read(List<FreshRun> runs) {
      long rows = rows(runs);
      Source source = state.source(layout, runs);
      Relation scan =
          new Relation.Rows(
              source,
              Lists.map(layout.columnSlots(), match.stored()::column),
              Lists.map(layout.columnSlots(), match.model()::slotName),
              "layout " + layout.entity().id() + " of " + match.model().name(),
              () ->
                  layout.entity().isTable()
                      ? LayoutStatistics.of(
                          match.model().shape(layout.entity()), layout.files(runs))
                      : new TableStatistics(rows, List.of()));
      Block block =
          Block.of(scan).where(Lists.map(request.filters, filter -> get(filter).onCube()));
      for (Request.Joined joined : request.joined) {
        block =
            block.with(
                new Input(
                    joined.input().kind(),
                    joined.input().relation(),
                    Lists.map(joined.on(), this::get)));
      }
      Part part =
          new Part(
              block,
              Lists.map(request.keys, this::get),
              Lists.map(request.calls, call -> get(call).call()));
      boolean frozen = false;
      for (FreshRun run : runs) {
        frozen |= run.frozen();
      }
      Route.Effort effort = new Route.Effort(rowsRead(runs), isSearched(), frozen);
      return new Route.LayoutRead(
          layout.entity(),
          Lists.map(runs, FreshRun::range),
          rows,
          request.rejoinedAliases,
          effort,
          source,
          part);
    }

    private <T> T get(Need<T> need) {
      return requireNonNull(need.from(layout.slots()));
    }
  }
}
