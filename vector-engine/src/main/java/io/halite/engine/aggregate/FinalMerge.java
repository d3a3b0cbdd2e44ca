package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.spill.HashPartitioner;
import io.halite.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns the threads' aggregations into an operator's rows. Merging them in pairs ends with one
 * thread doing half the work, so many large ones are instead dealt into partitions by the hash of
 * their keys, and each thread merges a partition.
 */
public final class FinalMerge {
  private static final int MIN_PARTS = 3;
  private static final int MIN_BATCHES_PER_PART = 8;

  private FinalMerge() {}

  /**
   * The rows of an aggregate, given one or more parts that have seen all its input between them.
   */
  public static List<Batch> run(
      Groups groups, boolean partial, List<HashAggregation> parts, Execution execution) {
    if (!paysToPartition(groups, parts, execution)) {
      return HashAggregation.mergeAll(parts, execution).results(partial, execution.batchSize());
    }
    List<Batch[]> dealt = new ArrayList<>();
    Parallel.map(execution, parts, part -> deal(part, groups, parts.size(), execution))
        .forEach(dealt::addAll);
    Groups merging = groups.merging();
    List<Batch> rows = new ArrayList<>();
    Parallel.map(
            execution,
            IntStream.range(0, parts.size()).boxed().toList(),
            partition -> {
              HashAggregation merged = merging.newTable();
              for (Batch[] hands : dealt) {
                execution.checkCancelled();
                merged.add(hands[partition]);
                merged.considerWholeRows(execution.batchSize(), /* merging= */ true);
              }
              return merged.results(partial, execution.batchSize());
            })
        .forEach(rows::addAll);
    return rows;
  }

  private static boolean paysToPartition(
      Groups groups, List<HashAggregation> parts, Execution execution) {
    return parts.size() >= MIN_PARTS
        && parts.stream().mapToLong(HashAggregation::groupCount).sum()
            >= (long) MIN_BATCHES_PER_PART * parts.size() * execution.batchSize()
        // A growing state is copied when it leaves its accumulator.
        && groups.calls().stream().noneMatch(call -> call.function().hasGrowingState());
  }

  /** Each batch of a part's keys and states, by partition. */
  private static List<Batch[]> deal(
      HashAggregation part, Groups groups, int partitions, Execution execution) {
    List<Batch[]> dealt = new ArrayList<>();
    part.results(
        true,
        execution.batchSize(),
        batch -> {
          execution.checkCancelled();
          dealt.add(
              HashPartitioner.deal(
                  batch, Arrays.copyOf(batch.columns(), groups.keys().size()), partitions, 0));
        });
    return dealt;
  }
}
