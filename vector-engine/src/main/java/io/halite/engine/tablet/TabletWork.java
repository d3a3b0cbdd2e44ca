package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.join.HashJoin;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.pipeline.BuiltJoin;
import io.halite.engine.pipeline.Detour;
import io.halite.engine.pipeline.Pipeline;
import io.halite.engine.pipeline.Pipelines;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.pipeline.Profile;
import io.halite.engine.pipeline.PushedKeys;
import io.halite.engine.pipeline.ScanReader;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a server does for one scan: reads a tablet through the scan's spine, or merges what others
 * made. Threads share it, and with it the joins' hash tables, which each process builds once.
 */
public final class TabletWork implements Serializable {
  private static final long serialVersionUID = 1;

  private final Plan leaf;
  private final boolean merges;
  private final int batchSize;

  /** The leaf's own copies of the spine's steps, and then of its scan. */
  private final List<Plan> steps = new ArrayList<>();

  private transient @Nullable IdentityHashMap<Plan, BuiltJoin> joins;

  /** The joins are those of the spine that this process has built. */
  TabletWork(Spine spine, Plan leaf, IdentityHashMap<Plan, BuiltJoin> built, int batchSize) {
    this.leaf = leaf;
    this.batchSize = batchSize;
    merges = spine.isReduced();
    joins = new IdentityHashMap<>();
    Plan step = spine.consumer() == null ? leaf : leaf.inputs().get(0);
    for (Plan original : spine.steps()) {
      if (original instanceof Plan.Join) {
        joins.put(step, built.get(original));
      }
      steps.add(step);
      step = step.inputs().get(0);
    }
    steps.add(step);
  }

  /** Whether tablets give partial results, which {@link #merge} takes. */
  public boolean merges() {
    return merges;
  }

  /** For one task of another process. */
  public Execution newExecution(MemoryPool pool) {
    return new Execution(Runnable::run, 1, batchSize, pool);
  }

  /**
   * @param batches an empty list, to hold the result's
   * @param execution for this tablet alone, with one thread
   */
  public TabletResult read(
      Tablet tablet, List<byte[]> batches, Execution execution, BooleanSupplier isAbandoned) {
    Profile profile = new Profile();
    Detour detour =
        (plan, pushed, pipelines) -> {
          if (plan instanceof Plan.Join join) {
            return pipelines.probe(join, built(join, execution), pushed);
          }
          return plan instanceof Plan.Scan scan
              ? abandoning(scan(scan, tablet, pushed, execution), isAbandoned)
              : null;
        };
    long[] rows = {0};
    HaliteException failure = null;
    try {
      run(
          leaf,
          execution,
          profile,
          detour,
          batch -> {
            batches.add(pack(batch));
            rows[0] += batch.size();
          });
    } catch (HaliteException thrown) {
      // Whatever an interrupt has broken is no fault of the tablet's.
      checkWanted(isAbandoned);
      failure = thrown.code().error(String.valueOf(thrown.getMessage()));
    }
    long[] measures = new long[2 * steps.size()];
    for (int i = 0; i < steps.size(); i++) {
      measures[2 * i] = profile.rows(steps.get(i));
      measures[2 * i + 1] = profile.nanos(steps.get(i));
    }
    return new TabletResult(
        tablet.number(), batches, rows[0], execution.counts(), measures, failure);
  }

  /** One partial result of the batches of several. */
  public List<byte[]> merge(
      Iterator<byte[]> parts, Execution execution, BooleanSupplier isAbandoned) {
    Plan input = new MemorySource(leaf.types(), List.of()).scan();
    Detour detour =
        (plan, pushed, pipelines) ->
            plan instanceof Plan.Scan ? abandoning(Pipeline.of(unpack(parts)), isAbandoned) : null;
    List<byte[]> batches = new ArrayList<>();
    run(Reductions.merge(leaf, input), execution, null, detour, batch -> batches.add(pack(batch)));
    return batches;
  }

  public static Cursor<Batch> unpack(Iterator<byte[]> batches) {
    return () -> batches.hasNext() ? BatchCodec.decode(batches.next()) : null;
  }

  private static byte[] pack(Batch batch) {
    BatchCodec encoded = new BatchCodec(batch);
    return Arrays.copyOf(encoded.bytes(), encoded.length());
  }

  private static void run(
      Plan plan,
      Execution execution,
      @Nullable Profile profile,
      Detour detour,
      Consumer<Batch> consumer) {
    try (Cursor<Batch> rows = PlanRunner.open(plan, execution, profile, null, detour)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        consumer.accept(batch);
      }
    }
  }

  private static Pipeline scan(
      Plan.Scan scan, Tablet tablet, List<PushedKeys> pushed, Execution execution) {
    // The root has counted what listing the files skips.
    long[] before = execution.counts();
    List<Pipeline> slices =
        tablet.slices().stream()
            .map(slice -> new Plan.Scan(slice, scan.columns(), scan.conjuncts()))
            .map(
                slice ->
                    ScanReader.pipeline(slice, Pipelines.atSource(scan, pushed), null, execution))
            .toList();
    execution.restoreCounts(before);
    return Pipeline.concat(slices);
  }

  private static Pipeline abandoning(Pipeline input, BooleanSupplier isAbandoned) {
    Operator check =
        batches ->
            new Cursor<>() {
              @Override
              public @Nullable Batch next() {
                checkWanted(isAbandoned);
                return batches.next();
              }

              @Override
              public void close() {
                batches.close();
              }
            };
    return input.then(() -> check);
  }

  private static void checkWanted(BooleanSupplier isAbandoned) {
    if (isAbandoned.getAsBoolean()) {
      throw ErrorCode.CANCELLED.error("The tablet is no longer wanted");
    }
  }

  /** A table outlives the task that built it, so it holds none of that task's reservations. */
  private synchronized BuiltJoin built(Plan.Join join, Execution execution) {
    if (joins == null) {
      joins = new IdentityHashMap<>();
    }
    List<Batch> rows = ((MemorySource) ((Plan.Scan) join.build()).source()).batches();
    return joins.computeIfAbsent(
        join,
        absent ->
            execution.scoped(
                scope ->
                    BuiltJoin.of(
                        HashJoin.of(join, rows, scope), rows.isEmpty(), scope::newReservation)));
  }
}
