package io.halite.build;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.halite.build.ScanSchedule.Piece;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads fact files on all threads, and aggregates each wanted row into its segment's open run. */
final class FactScan {
  private final ResolvedModel model;
  private final Targets targets;
  private final RootInputs inputs;
  private final RankedTexts texts;
  private final Flattening flattening;
  private final Execution execution;
  private final List<Integer> routingColumns;
  private final List<Integer> carriedColumns;
  private final Queue<Flattening.Pipeline> idle = new ConcurrentLinkedQueue<>();
  private final Map<Targets.Target, OpenRun> open = new ConcurrentHashMap<>();
  private final Map<FileVersion, Set<SegmentRange>> rangesByFile = new ConcurrentHashMap<>();
  private final LongAdder rows = new LongAdder();

  /**
   * The routes of one call of {@link #read}. They outlive a split, as do the keys that a thread has
   * noted by them, and any rows that wait for a lookup on disk.
   */
  private final Map<OpenRun, Integer> lastingRoutes = new LinkedHashMap<>();

  FactScan(
      ResolvedModel model,
      Targets targets,
      RootInputs inputs,
      Flattening flattening,
      Execution execution) {
    this.model = model;
    this.targets = targets;
    this.inputs = inputs;
    this.flattening = flattening;
    this.execution = execution;
    texts = inputs.textsIn(flattening);
    routingColumns = Router.columns(model);
    carriedColumns = flattening.factColumns();
  }

  /** Every column that is read. */
  List<Integer> columns() {
    return Lists.concat(routingColumns, carriedColumns).stream().distinct().sorted().toList();
  }

  void read(List<Piece> pieces, Consumer<Piece> done) {
    PieceDealer dealer = new PieceDealer(pieces);
    Parallel.work(
        execution,
        execution.threads(),
        pieces.size(),
        tasks -> {
          Flattening.Pipeline reused = idle.poll();
          Flattening.Pipeline pipeline = reused == null ? flattening.new Pipeline() : reused;
          Supplier<Piece> hand = dealer.newHand();
          Backlog backlog = new Backlog(pipeline, execution);
          while (tasks.nextTask() >= 0) {
            Piece piece = hand.get();
            new PieceScan(piece, pipeline, backlog).run();
            done.accept(piece);
          }
          backlog.flush();
          idle.add(pipeline);
        });
    endRoutes();
  }

  private void endRoutes() {
    List<OpenRun> runs = List.copyOf(lastingRoutes.keySet());
    lastingRoutes.clear();
    flattening.joinWaiting(
        idle,
        (pipeline, flat) ->
            flat.split((batch, route) -> runs.get(route).add(pipeline, List.of(batch))));
    for (Flattening.Pipeline pipeline : idle) {
      for (int route = 0; route < runs.size(); route++) {
        runs.get(route).noteKeys(route, pipeline.probes);
      }
      pipeline.probes.forEach(LookupJoin.Probe::forgetRoutes);
    }
  }

  private synchronized int lastingRoute(OpenRun run) {
    return lastingRoutes.computeIfAbsent(run, key -> lastingRoutes.size());
  }

  /** Hands over some open runs. Any later row of their segments opens a new one. */
  List<OpenRun> take(Predicate<SegmentRange> complete) {
    List<OpenRun> taken = open.values().stream().filter(run -> complete.test(run.range())).toList();
    open.keySet().removeIf(target -> complete.test(target.range()));
    return taken;
  }

  /** Every range that a file which was read has rows in, wanted or not. */
  List<SegmentRange> rangesOf(SourceFile file) {
    return rangesByFile.getOrDefault(file.version(), Set.of()).stream().sorted().toList();
  }

  long rowsRead() {
    return rows.sum();
  }

  private final class PieceScan {
    private final Piece piece;
    private final Flattening.Pipeline pipeline;
    private final Backlog backlog;
    private final Router router = Router.of(model);
    private final BitSet unwantedRoutes = new BitSet();
    private final List<OpenRun> runsByRoute = new ArrayList<>();
    private final Map<Integer, OpenRun> runsByLastingRoute = new HashMap<>();
    private int[] lasting = {};

    PieceScan(Piece piece, Flattening.Pipeline pipeline, Backlog backlog) {
      this.backlog = backlog;
      this.piece = piece;
      this.pipeline = pipeline;
    }

    void run() {
      try (Cursor<? extends Chunk> chunks = piece.split().open()) {
        for (Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          execution.checkCancelled();
          if (chunk.size() > 0) {
            read(chunk);
          }
        }
      }
      FileVersion file = piece.file().version();
      rangesByFile
          .computeIfAbsent(file, f -> ConcurrentHashMap.newKeySet())
          .addAll(router.ranges());
      for (int route = 0; route < runsByRoute.size(); route++) {
        if (!unwantedRoutes.get(route)) {
          runsByRoute.get(route).note(file, route, router);
        }
      }
    }

    private void read(Chunk chunk) {
      rows.add(chunk.size());
      Vector[] routing = new Vector[routingColumns.size()];
      for (int i = 0; i < routing.length; i++) {
        routing[i] = chunk.read(routingColumns.get(i), Selection.all(chunk.size()));
      }
      int[] routes = router.route(new Batch(routing, chunk.size()));
      openNewRoutes();
      Selection wanted = wanted(routes);
      if (wanted.count() == 0) {
        return;
      }
      Vector[] columns = new Vector[carriedColumns.size()];
      for (int i = 0; i < columns.length; i++) {
        int decoded = routingColumns.indexOf(carriedColumns.get(i));
        columns[i] =
            decoded < 0
                ? chunk.read(carriedColumns.get(i), wanted)
                : routing[decoded].select(wanted);
      }
      int[] taken = wanted.pick(routes);
      pipeline.apply(
          new RoutedRows(new Batch(columns, wanted.count()), lasting(taken, wanted.count())),
          flat -> backlog.add(flat, route -> requireNonNull(runsByLastingRoute.get(route))));
    }

    /** Changes the array, which is the chunk's own. */
    private int[] lasting(int[] routes, int count) {
      int[] ofRoute = lasting;
      if (runsByRoute.size() == 1) {
        Arrays.fill(routes, ofRoute[0]);
        return routes;
      }
      for (int row = 0; row < count; row++) {
        routes[row] = ofRoute[routes[row]];
      }
      return routes;
    }

    private void openNewRoutes() {
      for (int route = runsByRoute.size(); route < router.ranges().size(); route++) {
        SegmentRange range = router.ranges().get(route);
        if (targets.wants(piece.file().version(), range)) {
          OpenRun run =
              open.computeIfAbsent(
                  targets.targetOf(piece.file().version(), range),
                  key -> new OpenRun(key.range(), inputs, texts));
          runsByRoute.add(run);
          lasting = Ints.ensureCapacity(lasting, route + 1, route);
          lasting[route] = lastingRoute(run);
          runsByLastingRoute.put(lasting[route], run);
        } else {
          unwantedRoutes.set(route);
          runsByRoute.add(null);
        }
      }
    }

    private Selection wanted(int[] routes) {
      if (unwantedRoutes.isEmpty()) {
        return Selection.all(routes.length);
      }
      int[] kept = new int[routes.length];
      int count = 0;
      for (int row = 0; row < routes.length; row++) {
        kept[count] = row;
        count += unwantedRoutes.get(routes[row]) ? 0 : 1;
      }
      return Selection.of(kept, count, routes.length);
    }
  }
}
