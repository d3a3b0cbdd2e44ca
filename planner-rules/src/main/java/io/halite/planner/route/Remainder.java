package io.halite.planner.route;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.logical.Lists;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.planner.route.Route.SourceRead;
import io.halite.storage.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
  private final Map<Cause, Map<SourceFile, ValueSet>> times = new LinkedHashMap<>();
  private boolean readable = true;

  Remainder(ModelMatch match, CubeState state, PartitionFilter partitions) {
    this.match = match;
    this.state = state;
    state
        .unbuilt()
        .forEach(
            (file, unbuilt) -> {
              if (partitions.allows(unbuilt)) {
                add(new Cause("they have rows that are not built", List.of()), file, unbuilt);
              }
            });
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
    run.files().forEach(file -> add(cause, file, CubeState.times(run.range())));
  }

  private void add(Cause cause, SourceFile file, ValueSet at) {
    times.computeIfAbsent(cause, absent -> new LinkedHashMap<>()).merge(file, at, ValueSet::union);
  }

  /** False if it has rows of a frozen run whose files are gone. */
  boolean isReadable() {
    return readable;
  }

  boolean isEmpty() {
    return times.isEmpty();
  }

  double cost() {
    double bytes = 0;
    for (Map<SourceFile, ValueSet> files : times.values()) {
      for (SourceFile file : files.keySet()) {
        bytes += (double) file.version().size();
      }
    }
    return bytes * COST_PER_BYTE;
  }

  List<SourceRead> reads() {
    List<SourceRead> reads = new ArrayList<>();
    times.forEach(
        (cause, files) -> {
          Map<ValueSet, List<SourceFile>> byTimes = new LinkedHashMap<>();
          files.forEach(
              (file, wanted) ->
                  byTimes
                      .computeIfAbsent(
                          wanted.containsAll(state.timesOf(file)) ? ValueSet.ALL : wanted,
                          absent -> new ArrayList<>())
                      .add(file));
          byTimes.forEach(
              (wanted, same) ->
                  reads.add(
                      new SourceRead(
                          same, Lists.concat(cause.conjuncts, at(wanted)), cause.reason)));
        });
    return reads;
  }

  private List<Expr> at(ValueSet wanted) {
    Partitioning partitioning = match.partitioning();
    return partitioning == null
        ? List.of()
        : Exprs.conjuncts(Constraints.toExpr(partitioning.time(), wanted));
  }
}
