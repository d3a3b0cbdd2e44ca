package io.halite.build;

import io.halite.build.StagedRows.Block;
import io.halite.engine.exec.Execution;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.BatchCodec;
import io.halite.engine.spill.HashPartitioner;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.storage.Sharding;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Divides an index's rows between tasks. They are sorted by where they go and then cut, so that
 * batches stay full however many the tasks are.
 */
final class Dealing {
  private static final int SAMPLE_ROWS = 128;

  /** Unlike any at which a task may go on to spill its part. */
  private static final int HASH_LEVEL = Short.MAX_VALUE;

  private Dealing() {}

  /** An index's dimensions, and then its measures' states. */
  static List<DataType> typesOf(ResolvedModel model, IndexEntity index) {
    return Lists.concat(
        dimensionTypes(model, index),
        Lists.map(index.measures(), id -> model.measure(id).function().stateType()));
  }

  private static List<DataType> dimensionTypes(ResolvedModel model, IndexEntity index) {
    return Lists.map(index.dimensions(), id -> model.dimension(id).type());
  }

  /** A block for each part, such that all rows of a group are in the same. Closes the parent. */
  static List<Block> byHash(Parent parent, int parts, TaskSite site) {
    int width = parent.index().dimensions().size();
    List<DataType> types = typesOf(site.model(), parent.index());
    long[] ends = new long[parts];
    Rows tagged = new Rows(site.execution());
    try (parent) {
      parent
          .rows()
          .forEach(
              batch -> {
                Vector[] keys = Arrays.copyOf(batch.columns(), width);
                long[] tags = HashPartitioner.hashes(keys, batch.size(), HASH_LEVEL);
                for (int row = 0; row < tags.length; row++) {
                  tags[row] = HashPartitioner.part(tags[row], parts);
                  ends[(int) tags[row]]++;
                }
                tagged.add(LookupJoin.append(batch, tags));
              });
    }
    Arrays.parallelPrefix(ends, Long::sum);
    try (tagged;
        Rows sorted = sort(types, tagged, List.of(), site.execution())) {
      return cut(sorted, types.size(), ends, site);
    }
  }

  /** The dimensions of rows at even steps, encoded. */
  static byte[] sample(ResolvedModel model, Parent parent) {
    Rows all = parent.rows();
    int[] dimensions = Selection.range(0, parent.index().dimensions().size());
    long count = Math.min(SAMPLE_ROWS, parent.rowCount());
    List<Batch> rows = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      rows.add(all.row(parent.rowCount() * i / count).project(dimensions));
    }
    return encode(dimensionTypes(model, parent.index()), rows);
  }

  /**
   * Ranges of a layout's order, its shard first, with about equally many rows in each.
   *
   * @param bounds the dimensions and shard of the rows between them, encoded
   */
  record Ranges(LayoutEntity layout, int shards, byte[] bounds) implements Serializable {
    /** As many as there are samples. */
    static Ranges of(
        ResolvedModel model,
        LayoutEntity layout,
        int shards,
        List<byte[]> samples,
        Execution execution) {
      IndexEntity index = model.model().indexPlan().indexOf(layout);
      List<DataType> types = dimensionTypes(model, index);
      try (Rows rows = Rows.of(Lists.map(samples, BatchCodec::decode), execution);
          Rows sorted = inOrder(index, layout, shards, types, rows, execution)) {
        List<Batch> bounds = new ArrayList<>();
        for (int i = 1; i < samples.size(); i++) {
          bounds.add(sorted.row(sorted.rowCount() * i / samples.size()));
        }
        return new Ranges(layout, shards, encode(LookupJoin.withNumbers(types), bounds));
      }
    }

    /** A block for each range. Closes the rows. */
    List<Block> deal(Rows rows, TaskSite site) {
      IndexEntity index = site.model().model().indexPlan().indexOf(layout);
      List<DataType> types = typesOf(site.model(), index);
      List<Integer> order = orderIn(index, layout);
      Batch encoded = BatchCodec.decode(bounds);
      List<Object> keys = new ArrayList<>();
      for (int row = 0; row < encoded.size(); row++) {
        keys.add(key(encoded, row, order));
      }
      try (rows;
          Rows sorted = inOrder(index, layout, shards, types, rows, site.execution())) {
        long[] below = countUpTo(sorted, keys, order, /* inclusive= */ false);
        long[] through = countUpTo(sorted, keys, order, /* inclusive= */ true);
        long[] ends = Arrays.copyOf(below, keys.size() + 1);
        ends[keys.size()] = sorted.rowCount();
        // A table index may have any number of rows with one key. The ranges around it share them.
        for (int first = 0, last; first < keys.size(); first = last) {
          last = first + 1;
          while (last < keys.size() && Values.compare(keys.get(first), keys.get(last)) == 0) {
            last++;
          }
          for (int i = first; i < last; i++) {
            ends[i] += (through[i] - below[i]) * (i - first + 1) / (last - first + 1);
          }
        }
        return cut(sorted, types.size(), ends, site);
      }
    }
  }

  /** With one more column, the shard. */
  private static Rows inOrder(
      IndexEntity index,
      LayoutEntity layout,
      int shards,
      List<DataType> types,
      Rows rows,
      Execution execution) {
    List<Integer> hashed = Lists.map(layout.shardBy(), index.dimensions()::indexOf);
    Rows tagged =
        rows.map(
            batch -> {
              int[] own = Sharding.shards(Lists.map(hashed, batch::column), batch.size(), shards);
              return LookupJoin.append(batch, Arrays.stream(own).asLongStream().toArray());
            });
    return sort(types, tagged, orderIn(index, layout), execution);
  }

  private static List<Integer> orderIn(IndexEntity index, LayoutEntity layout) {
    return Lists.map(layout.order(), index.dimensions()::indexOf);
  }

  /** By the column after those of {@code types}, and then by some of those. */
  private static Rows sort(
      List<DataType> types, Rows tagged, List<Integer> order, Execution execution) {
    List<SortKey> keys = Lists.map(Lists.concat(List.of(types.size()), order), SortKey::ascending);
    return SpillingSort.sort(
        LookupJoin.withNumbers(types), tagged, keys, Long.MAX_VALUE, execution);
  }

  private static List<@Nullable Object> key(Batch tagged, int row, List<Integer> order) {
    List<@Nullable Object> key = new ArrayList<>();
    key.add(tagged.column(tagged.columns().length - 1).get(row));
    order.forEach(column -> key.add(tagged.column(column).get(row)));
    return key;
  }

  /** For each of some ascending keys, how many of the sorted rows come before it. */
  private static long[] countUpTo(
      Rows sorted, List<Object> keys, List<Integer> order, boolean inclusive) {
    long[] counts = new long[keys.size()];
    Arrays.fill(counts, sorted.rowCount());
    int next = 0;
    long passed = 0;
    for (int number = 0; number < sorted.batchCount() && next < counts.length; number++) {
      Batch batch = sorted.batch(number);
      for (int low = 0; next < counts.length; next++) {
        for (int high = batch.size(); low < high; ) {
          int middle = (low + high) >>> 1;
          if (Values.compare(key(batch, middle, order), keys.get(next)) < (inclusive ? 1 : 0)) {
            low = middle + 1;
          } else {
            high = middle;
          }
        }
        if (low == batch.size()) {
          break;
        }
        counts[next] = passed + low;
      }
      passed += batch.size();
    }
    return counts;
  }

  /** Leaves out the column after the first {@code width}. */
  private static List<Block> cut(Rows sorted, int width, long[] ends, TaskSite site) {
    int[] columns = Selection.range(0, width);
    Rows plain = sorted.map(batch -> batch.project(columns));
    List<Block> blocks = new ArrayList<>();
    for (int i = 0; i < ends.length; i++) {
      blocks.add(site.spool().add(plain, i == 0 ? 0 : ends[i - 1], ends[i]));
    }
    return blocks;
  }

  private static byte[] encode(List<DataType> types, List<Batch> rows) {
    BatchCodec encoded = new BatchCodec(Batches.concat(types, rows));
    return Arrays.copyOf(encoded.bytes(), encoded.length());
  }
}
