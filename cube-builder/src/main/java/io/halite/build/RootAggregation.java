package io.halite.build;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.expr.Expr;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.plan.AggregateCall;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's aggregation of one of the widest indexes.
 *
 * <p>Once its groups outgrow the processor's caches, every row would miss them once for each
 * measure. So rows then wait in clusters, chosen by their leading keys, and go in a cluster at a
 * time. Groups are numbered as they arrive, so a cluster's states lie together.
 */
final class RootAggregation {
  private static final int CACHED_GROUPS = 1 << 16;
  private static final int CLUSTERS = 16;
  private static final int MAX_WAITING_ROWS = 1 << 19;

  /** Rows are spread this many at a time: few enough to be cached, yet giving whole batches. */
  private static final int BLOCK_ROWS = 1 << 15;

  private final int[] columns;
  private final List<DataType> types;
  private final int keyCount;
  private final HashAggregation aggregation;
  private final List<Batch> block = new ArrayList<>();
  private final ListMultimap<Integer, Batch> clusters =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private @Nullable GroupIndex prefixes;
  private int prefixLength;
  private int blockRows;
  private int waitingRows;

  /** The keys and calls refer to {@code columns} of the input, which start with the keys'. */
  RootAggregation(int[] columns, List<DataType> types, List<Expr> keys, List<AggregateCall> calls) {
    this.columns = columns;
    this.types = types;
    keyCount = keys.size();
    aggregation = new HashAggregation(keys, calls);
  }

  void add(Batch input) {
    Batch rows = input.project(columns);
    // With too many prefixes, finding a row's cluster would miss the caches as well.
    if (aggregation.groupCount() < CACHED_GROUPS
        || (prefixes != null && prefixes.size() > CACHED_GROUPS)) {
      aggregation.add(rows);
      return;
    }
    block.add(rows);
    blockRows += rows.size();
    if (blockRows >= BLOCK_ROWS) {
      spread(Batches.concat(types, block));
      block.clear();
      blockRows = 0;
      if (waitingRows >= Math.min(MAX_WAITING_ROWS, 2L * aggregation.groupCount())) {
        flush();
      }
    }
  }

  HashAggregation finish() {
    flush();
    block.forEach(aggregation::add);
    block.clear();
    return aggregation;
  }

  private void spread(Batch rows) {
    int[] numbers = new int[rows.size()];
    if (prefixes == null) {
      // The shortest prefix that has enough values to spread evenly.
      do {
        prefixes = new GroupIndex(types.subList(0, ++prefixLength));
        prefixes.add(Arrays.copyOf(rows.columns(), prefixLength), rows.size(), numbers);
      } while (prefixes.size() < 2 * CLUSTERS && prefixLength < keyCount);
    } else {
      prefixes.add(Arrays.copyOf(rows.columns(), prefixLength), rows.size(), numbers);
    }
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] &= CLUSTERS - 1;
    }
    new RoutedRows(rows, numbers).split((part, cluster) -> clusters.put(cluster, part));
    waitingRows += rows.size();
  }

  private void flush() {
    clusters.values().forEach(aggregation::add);
    clusters.clear();
    waitingRows = 0;
  }
}
