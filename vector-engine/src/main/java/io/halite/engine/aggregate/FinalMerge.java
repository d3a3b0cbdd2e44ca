package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.AggregateCall;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Turns the threads' aggregations into an operator's rows. Merging them in pairs ends with one
 * thread doing half the work, so many large ones are instead dealt into partitions by the hash of
 * their keys, and each thread merges a partition.
 */
public final class FinalMerge {
  private static final int MIN_PARTS = 3;
  private static final int MIN_BATCHES_PER_PART = 8;

  private final Plan.Aggregate plan;
  private final Execution execution;
  private final int partitions;

  private FinalMerge(Plan.Aggregate plan, Execution execution, int partitions) {
    this.plan = plan;
    this.execution = execution;
    this.partitions = partitions;
  }

  /**
   * The rows of an aggregate, given one or more parts that have seen all its input between them.
   */
  public static List<Batch> run(
      Plan.Aggregate plan, List<HashAggregation> parts, Execution execution) {
    if (!paysToPartition(plan, parts, execution)) {
      return HashAggregation.mergeAll(parts, execution)
          .results(plan.partial(), execution.batchSize());
    }
    FinalMerge merge = new FinalMerge(plan, execution, parts.size());
    List<List<List<Batch>>> dealt = Parallel.map(execution, parts, merge::deal);
    List<Integer> numbers = IntStream.range(0, merge.partitions).boxed().toList();
    List<Batch> rows = new ArrayList<>();
    Parallel.map(execution, numbers, number -> merge.merge(dealt, number)).forEach(rows::addAll);
    return rows;
  }

  private static boolean paysToPartition(
      Plan.Aggregate plan, List<HashAggregation> parts, Execution execution) {
    return parts.size() >= MIN_PARTS
        && parts.stream().mapToLong(HashAggregation::groupCount).sum()
            >= (long) MIN_BATCHES_PER_PART * parts.size() * execution.batchSize()
        // A growing state is copied when it leaves its accumulator.
        && plan.calls().stream().noneMatch(call -> call.function().hasGrowingState());
  }

  /** A part's keys and states, by partition. */
  private List<List<Batch>> deal(HashAggregation part) {
    List<List<Batch>> hands = new ArrayList<>();
    while (hands.size() < partitions) {
      hands.add(new ArrayList<>());
    }
    List<Batch> states = part.results(true, execution.batchSize());
    int[][] entryHashes = new int[plan.keys().size()][];
    for (int key = 0; key < entryHashes.length && !states.isEmpty(); key++) {
      Vector entries = ((DictionaryVector) states.get(0).column(key)).dictionary();
      entryHashes[key] = new int[entries.size()];
      Arrays.setAll(entryHashes[key], entry -> Objects.hashCode(entries.get(entry)));
    }
    int[][] rows = new int[partitions][execution.batchSize()];
    for (Batch batch : states) {
      execution.checkCancelled();
      int[] hashes = hashes(batch, entryHashes);
      int[] counts = new int[partitions];
      for (int row = 0; row < hashes.length; row++) {
        int partition = (int) ((Integer.toUnsignedLong(hashes[row]) * partitions) >>> Integer.SIZE);
        rows[partition][counts[partition]++] = row;
      }
      for (int partition = 0; partition < partitions; partition++) {
        hands.get(partition).add(batch.gather(rows[partition], counts[partition]));
      }
    }
    return hands;
  }

  private static int[] hashes(Batch batch, int[][] entryHashes) {
    int[] hashes = new int[batch.size()];
    for (int key = 0; key < entryHashes.length; key++) {
      int[] codes = ((DictionaryVector) batch.column(key)).codes();
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = (hashes[row] + entryHashes[key][codes[row]]) * 0x9E3779B9;
      }
    }
    return hashes;
  }

  private List<Batch> merge(List<List<List<Batch>>> dealt, int partition) {
    List<Expr> keys = new ArrayList<>();
    for (Expr key : plan.keys()) {
      keys.add(Exprs.column(keys.size(), key.type()));
    }
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : plan.calls()) {
      Expr state = Exprs.column(keys.size() + calls.size(), call.function().stateType());
      calls.add(AggregateCall.merge(call.function(), state));
    }
    HashAggregation merged = new HashAggregation(keys, calls);
    for (List<List<Batch>> hands : dealt) {
      for (Batch batch : hands.get(partition)) {
        execution.checkCancelled();
        merged.add(batch);
      }
    }
    return merged.results(plan.partial(), execution.batchSize());
  }
}
