package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Lists;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.planner.route.Route.SourceRead;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The fact rows that no layout gives, as few scans of the source as can be. */
final class Remainder {
  /**
   * A byte of a source file costs about as much to read, join and aggregate as this many layout
   * rows.
   */
  private static final double COST_PER_BYTE = 0.5;

  static final String EDGES = "a time range starts or ends inside the dimension's grain";

  private record Cause(String reason, List<Expr> conjuncts) {}

  private final ModelMatch match;
  private final CubeState state;
  private static final Cause UNBUILT = new Cause("some rows are not built", List.of());

  /** A file with no range is one that no build has read. */
  private final Map<Cause, Map<SourceFile, NavigableSet<SegmentRange>>> ranges =
      new LinkedHashMap<>();

  private boolean readable = true;

  Remainder(ModelMatch match, CubeState state, PartitionFilter partitions) {
    this.match = match;
    this.state = state;
    state
        .unbuilt()
        .forEach(
            (file, unbuilt) -> {
              if (unbuilt.stream().anyMatch(partitions::allows)) {
                rangesOf(UNBUILT, file).addAll(unbuilt);
              }
            });
    if (!state.unread().isEmpty() && partitions.allows(state.unfrozenTimes())) {
      state.unread().forEach(file -> rangesOf(UNBUILT, file));
    }
  }

  void add(FreshRun run, String reason) {
    add(run, new Cause(reason, List.of()));
  }

  /**
   * The rows of runs that a layout answers, in the buckets that a time range covers only in part.
   */
  void addEdges(List<FreshRun> runs, List<Expr> edges) {
    if (!edges.isEmpty()) {
      Cause cause = new Cause(EDGES, List.of(Exprs.or(edges)));
      runs.forEach(run -> add(run, cause));
    }
  }

  private void add(FreshRun run, Cause cause) {
    readable &= !run.lacksFiles();
    run.files().forEach(file -> rangesOf(cause, file).add(run.range()));
  }

  private NavigableSet<SegmentRange> rangesOf(Cause cause, SourceFile file) {
    return ranges
        .computeIfAbsent(cause, absent -> new LinkedHashMap<>())
        .computeIfAbsent(file, absent -> new TreeSet<>());
  }

  /** False if it has rows of a frozen run whose files are gone. */
  boolean isReadable() {
    return readable;
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  double cost() {
    double cost = 0;
    for (Map<SourceFile, NavigableSet<SegmentRange>> files : ranges.values()) {
      cost += costOf(files.keySet());
    }
    return cost;
  }

  static double costOf(Collection<SourceFile> files) {
    double bytes = 0;
    for (SourceFile file : files) {
      bytes += (double) file.version().size();
    }
    return bytes * COST_PER_BYTE;
  }

  List<SourceRead> reads() {
    List<SourceRead> reads = new ArrayList<>();
    ranges.forEach(
        (cause, files) -> {
          Map<Cells, List<SourceFile>> byCells = new LinkedHashMap<>();
          List<SourceFile> unread = new ArrayList<>();
          files.forEach(
              (file, wanted) ->
                  (wanted.isEmpty()
                          ? unread
                          : byCells.computeIfAbsent(
                              state.cellsOf(file, wanted), absent -> new ArrayList<>()))
                      .add(file));
          if (!unread.isEmpty()) {
            byCells.merge(state.unfrozen(), unread, Lists::concat);
          }
          byCells.forEach(
              (wanted, same) ->
                  reads.add(
                      new SourceRead(
                          same, Lists.concat(cause.conjuncts, at(wanted)), cause.reason)));
        });
    return reads;
  }

  private List<Expr> at(Cells wanted) {
    Partitioning partitioning = match.partitioning();
    return partitioning == null ? List.of() : wanted.conjuncts(partitioning);
  }
}
