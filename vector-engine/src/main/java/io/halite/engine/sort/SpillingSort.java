package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.List;

/** A stable sort within the memory pool. Rows that do not fit are sorted in runs, and merged. */
public final class SpillingSort {
  /** The sorter's arrays. */
  private static final int BYTES_PER_ROW = 48;

  private static final int MAX_MERGED_RUNS = 64;

  /** A run takes at most this part of the pool, since larger ones save little. */
  private static final int RUNS_PER_POOL = 4;

  /** Each run's batch is held as it was read, and twice more as it is sorted. */
  private static final int COPIES_IN_MERGE = 3;

  private final List<DataType> types;
  private final List<SortKey> keys;
  private final long limit;
  private final Execution execution;
  private final Reservation memory;

  private SpillingSort(List<DataType> types, List<SortKey> keys, long limit, Execution execution) {
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.execution = execution;
    memory = execution.newReservation();
  }

  /** The first {@code limit} rows in the keys' order. The input is left as it is. */
  public static Rows sort(
      List<DataType> types, Rows input, List<SortKey> keys, long limit, Execution execution) {
    SpillingSort sort = new SpillingSort(types, keys, limit, execution);
    if (input.rowCount() <= Batches.MAX_ROWS
        && sort.memory.tryKeep(workingBytes(types, keys, input))) {
      return sort.inMemory(input, sort.memory);
    }
    List<Rows> runs = sort.runs(input);
    while (runs.size() > 1) {
      runs = sort.mergeSome(runs);
    }
    return runs.isEmpty() ? new Rows(execution) : runs.get(0);
  }

  /** How much more heap it takes to sort the rows at once. */
  public static long workingBytes(List<DataType> types, List<SortKey> keys, Rows rows) {
    boolean ranksObjects = false;
    for (SortKey key : keys) {
      ranksObjects |= types.get(key.column()).kind().representation() == Representation.OBJECT;
    }
    return rows.bytesToLoad()
        + rows.rowCount() * (BYTES_PER_ROW + (long) Long.BYTES * types.size())
        + (ranksObjects ? rows.bytes() : 0);
  }

  private Rows inMemory(Rows input, Reservation held) {
    Batch all = Batches.concat(types, input.load());
    return Rows.over(
        all,
        Sorter.first(all, keys, limit, execution),
        (int) Math.min(limit, all.size()),
        held,
        execution);
  }

  private List<Rows> runs(Rows input) {
    long most = Math.max(Reservation.ALWAYS_GRANTED, execution.pool().heapLimit() / RUNS_PER_POOL);
    List<Rows> runs = new ArrayList<>();
    int to = 0;
    while (to < input.batchCount()) {
      int from = to;
      Reservation held = execution.newReservation();
      long bytes = 0;
      long rows = 0;
      for (; to < input.batchCount(); to++) {
        Rows next = input.batches(to, to + 1);
        bytes += workingBytes(types, keys, next);
        rows += next.rowCount();
        if (!(bytes <= most && rows <= Batches.MAX_ROWS && held.tryWork(bytes)) && to > from) {
          break;
        }
      }
      Rows run = inMemory(input.batches(from, to), held);
      run.spill();
      runs.add(run);
    }
    return runs;
  }

  /** Merges neighbouring runs, as many at a time as there is room for. */
  private List<Rows> mergeSome(List<Rows> runs) {
    List<Rows> merged = new ArrayList<>();
    int to = 0;
    while (to < runs.size()) {
      int from = to;
      long bytes = 0;
      for (; to < runs.size() && to - from < MAX_MERGED_RUNS; to++) {
        bytes += COPIES_IN_MERGE * runs.get(to).bytes() / runs.get(to).batchCount();
        if (!memory.tryWork(bytes) && to - from >= 2) {
          break;
        }
      }
      merged.add(to - from == 1 ? runs.get(from) : merge(runs.subList(from, to)));
      memory.close();
    }
    return merged;
  }

  /**
   * Holds a batch of each run. No unread row can come before the end of the batch that ends first,
   * so all the rows up to there are sorted and passed on.
   */
  private Rows merge(List<Rows> runs) {
    List<Head> heads = new ArrayList<>();
    runs.forEach(run -> heads.add(new Head(run)));
    Rows output = Rows.onDisk(execution);
    long left = limit;
    while (left > 0 && !heads.isEmpty()) {
      int first = 0;
      for (int i = 1; i < heads.size(); i++) {
        Batch batch = heads.get(i).batch;
        first = compareWithEnd(batch, batch.size() - 1, heads.get(first).batch) < 0 ? i : first;
      }
      Batch bound = heads.get(first).batch;
      List<Batch> ready = new ArrayList<>();
      for (int i = 0; i < heads.size(); i++) {
        // Of equal rows, those of earlier runs go first.
        heads.get(i).takeUpTo(bound, i <= first, ready);
      }
      heads.removeIf(head -> !head.refill());
      for (Batch batch : Sorter.sort(types, ready, keys, left, execution.batchSize())) {
        output.add(batch);
        left -= batch.size();
      }
    }
    runs.forEach(Rows::close);
    return output;
  }

  private int compareWithEnd(Batch batch, int row, Batch other) {
    for (SortKey key : keys) {
      Object left = batch.column(key.column()).get(row);
      Object right = other.column(key.column()).get(other.size() - 1);
      int order = Values.compare(left, right);
      if (order != 0) {
        boolean hasNull = left == null || right == null;
        boolean reversed = hasNull ? key.nullsFirst() : key.descending();
        return reversed ? -Integer.signum(order) : order;
      }
    }
    return 0;
  }

  /** The first unmerged rows of a run. */
  private final class Head {
    private final Rows run;
    private int number;
    private int position;
    Batch batch;

    Head(Rows run) {
      this.run = run;
      batch = run.batch(0);
    }

    void takeUpTo(Batch bound, boolean inclusive, List<Batch> taken) {
      int low = position;
      int high = batch.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (compareWithEnd(batch, middle, bound) < (inclusive ? 1 : 0)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (low > position) {
        taken.add(batch.slice(position, low));
        position = low;
      }
    }

    /** Returns whether the run has more rows. */
    boolean refill() {
      if (position == batch.size() && number + 1 < run.batchCount()) {
        batch = run.batch(++number);
        position = 0;
      }
      return position < batch.size();
    }
  }
}
