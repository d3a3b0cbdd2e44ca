package io.halite.planner.route;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.ValueSet;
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
import io.halite.storage.TableStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  private boolean covered;
  private boolean unproven;

  LayoutChooser(ModelMatch match, CubeState state, Request request) {
    this.match = match;
    this.state = state;
    this.request = request;
    for (Need<TimeRanges.Split> filter : request.filters) {
      for (Request.Way<TimeRanges.Split> way : filter.ways()) {
        if (way.slots().cardinality() == 1) {
          Constraints.Constraint constraint = Constraints.of(way.value().onCube());
          if (constraint != null && constraint.expression() instanceof ColumnRef) {
            constraints.merge(way.slots().nextSetBit(0), constraint.values(), ValueSet::intersect);
          }
        }
      }
    }
  }

  /** The cheapest first. */
  List<Option> options(List<FreshRun> runs) {
    List<Option> options = new ArrayList<>();
    for (Layout layout : state.layouts()) {
      if (layout.entity().isTable() == request.question.isForTables()
          && request.isCoveredBy(layout.slots())) {
        options.add(new Option(layout, runs));
      }
    }
    covered = !options.isEmpty();
    options.sort(Comparator.comparingDouble(option -> option.rank));
    return options;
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

  static boolean isPoints(ValueSet values) {
    for (ValueSet.Range range : values.ranges()) {
      if (!range.isPoint()) {
        return false;
      }
    }
    return true;
  }

  /** A layout that covers the request. */
  final class Option {
    private final Layout layout;
    private final double share;
    private final double rank;

    private Option(Layout layout, List<FreshRun> runs) {
      this.layout = layout;
      this.share = layout.entity().isTable() ? tableShare(runs) : shareRead(runs.get(0));
      this.rank = cost(runs) + (edges().isEmpty() ? 0 : EDGE_COST);
    }

    /**
     * A filter narrows the search most on the leading column, and less after each that has none.
     */
    private double shareRead(FreshRun sample) {
      double read = 1;
      int unfiltered = 0;
      for (int dimension : layout.entity().dimensions()) {
        ValueSet values = constraints.get(match.model().dimensionSlot(dimension));
        if (values == null) {
          unfiltered++;
        } else {
          double passing = isPoints(values) ? POINT_SHARE : RANGE_SHARE;
          read *= 1 - (1 - passing) / (1 + unfiltered);
        }
      }
      LayoutFiles files = layout.files()[sample.number()];
      if (files == null || files.files().isEmpty() || layout.entity().shardBy().isEmpty()) {
        return read;
      }
      double keys = 1;
      for (int dimension : layout.entity().shardBy()) {
        ValueSet values = constraints.get(match.model().dimensionSlot(dimension));
        keys *=
            values != null && isPoints(values)
                ? values.ranges().size() + (values.hasNull() ? 1 : 0)
                : Double.POSITIVE_INFINITY;
      }
      return keys < files.files().get(0).shardCount()
          ? read * keys / files.files().get(0).shardCount()
          : read;
    }

    /** Of two layouts with the same rows, the one with fewer columns is the smaller. */
    double cost(List<FreshRun> runs) {
      return rowsRead(runs) * (layout.entity().isTable() ? TABLE_ROW_COST : 1)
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
      return !layout.entity().isTable() && values != null && isPoints(values);
    }

    private long rows(List<FreshRun> runs) {
      long rows = 0;
      for (FreshRun run : runs) {
        rows += layout.rows()[run.number()];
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
      Relation scan =
          new Relation.Rows(
              state.source(layout, runs),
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
          part);
    }

    private <T> T get(Need<T> need) {
      return requireNonNull(need.from(layout.slots()));
    }
  }
}
