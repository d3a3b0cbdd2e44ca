package io.halite.engine.window;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.plan.WindowCall.Function;
import io.halite.engine.sort.SortCodes;
import io.halite.engine.sort.SortKey;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Spares a window the sorting of rows that a filter on its ranks would reject, as in {@code QUALIFY
 * ROW_NUMBER() OVER (PARTITION BY account ORDER BY seen_at DESC) = 1}. One pass finds each
 * partition's first few values of one key, and another drops the rows that come after those. No row
 * that stays came after one that goes, so its ranks are the same.
 *
 * @param key the first of the order that varies within a partition
 * @param count the highest rank that passes
 * @param dense whether rows that tie count as one towards that
 */
public record LeadingRows(Plan.Window window, SortKey key, int count, boolean dense) {
  /** Each value is inserted among the partition's first. */
  private static final int MOST_RANKS = 128;

  /** Null unless the filter reads a window of ranks alone, and wants only the first of one. */
  public static @Nullable LeadingRows of(Plan.Filter filter) {
    if (!(filter.input() instanceof Plan.Window window)
        || !window.calls().stream().allMatch(call -> rankFunction(call) != null)) {
      return null;
    }
    List<DataType> types = window.input().types();
    SortKey key =
        window.orderBy().stream()
            .filter(each -> !window.partitionBy().contains(each.column()))
            .findFirst()
            .orElse(null);
    if (key == null || !SortCodes.holdAcrossBatches(types.get(key.column()))) {
      return null;
    }
    Map<Integer, ValueSet> passing = Constraints.byColumn(filter.conjuncts());
    for (int call = 0; call < window.calls().size(); call++) {
      ValueSet ranks = passing.getOrDefault(types.size() + call, ValueSet.ALL);
      if (ranks.rangeCount() > 0
          && ranks.rangeAt(ranks.rangeCount() - 1).high() instanceof Long highest
          && highest >= 1
          && highest <= MOST_RANKS) {
        boolean dense = rankFunction(window.calls().get(call)) == Function.DENSE_RANK;
        return new LeadingRows(window, key, highest.intValue(), dense);
      }
    }
    return null;
  }

  /** Null if the call may read or count rows that come after its own. */
  private static @Nullable Function rankFunction(WindowCall call) {
    return call instanceof WindowCall.Positional positional
            && (positional.function() == Function.ROW_NUMBER
                || positional.function() == Function.RANK
                || positional.function() == Function.DENSE_RANK)
        ? positional.function()
        : null;
  }

  /** The rows that may pass, in their order. Unless it returns the input, it closes it. */
  public Rows keep(Rows input, Execution execution) {
    if (input.rowCount() <= execution.batchSize()) {
      return input;
    }
    // With more partitions than that, most rows would stay.
    long mostPlaces = Math.min(input.rowCount() / 2, Batches.MAX_ROWS);
    try (Reservation memory = execution.newReservation()) {
      Leaders leaders = new Leaders();
      for (int number = 0; number < input.batchCount(); number++) {
        leaders.add(input.batch(number));
        if (leaders.places() > mostPlaces || !memory.tryKeep(leaders.bytes())) {
          return input;
        }
      }
      Rows kept = new Rows(execution);
      try (input) {
        input.forEach(batch -> kept.add(leaders.notAfter(batch)));
      }
      return kept;
    }
  }

  /** Each partition's lowest codes. */
  private final class Leaders {
    private final int[] partitionBy = window.partitionBy().stream().mapToInt(i -> i).toArray();
    private final GroupIndex index =
        new GroupIndex(window.partitionBy().stream().map(window.input().types()::get).toList());

    /** {@code count} places for each partition, ascending. A free one has the highest code. */
    private long[] lowest = {};

    long places() {
      return (long) count * Math.max(1, index.size());
    }

    long bytes() {
      return index.bytes() + (long) Long.BYTES * lowest.length;
    }

    void add(Batch batch) {
      int[] partitions = partitions(batch);
      long[] codes = codes(batch);
      if (lowest.length < places()) {
        int used = lowest.length;
        lowest = Arrays.copyOf(lowest, Math.toIntExact(places() + places() / 2));
        Arrays.fill(lowest, used, lowest.length, Long.MAX_VALUE);
      }
      for (int row = 0; row < codes.length; row++) {
        int start = partitions[row] * count;
        if (codes[row] < lowest[start + count - 1]) {
          insert(codes[row], start);
        }
      }
    }

    private void insert(long code, int start) {
      int last = start + count - 1;
      int found = Arrays.binarySearch(lowest, start, last, code);
      if (found < 0 || !dense) {
        int place = found < 0 ? ~found : found;
        System.arraycopy(lowest, place, lowest, place + 1, last - place);
        lowest[place] = code;
      }
    }

    Batch notAfter(Batch batch) {
      int[] partitions = partitions(batch);
      long[] codes = codes(batch);
      int[] rows = new int[codes.length];
      int kept = 0;
      for (int row = 0; row < codes.length; row++) {
        rows[kept] = row;
        kept += codes[row] <= lowest[partitions[row] * count + count - 1] ? 1 : 0;
      }
      return batch.gather(rows, kept);
    }

    private int[] partitions(Batch batch) {
      int[] partitions = new int[batch.size()];
      if (partitionBy.length > 0) {
        index.add(batch.project(partitionBy).columns(), batch.size(), partitions);
      }
      return partitions;
    }

    /** A later row never has a lower one. NULL may tie with a value, which only keeps more. */
    private long[] codes(Batch batch) {
      long ofNull = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
      return SortCodes.withoutNulls(batch.column(key.column()), key.descending(), ofNull);
    }
  }
}
