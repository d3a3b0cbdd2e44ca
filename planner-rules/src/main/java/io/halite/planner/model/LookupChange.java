package io.halite.planner.model;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Grouping;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.memory.Scratch;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Lists;
import io.halite.segment.DataFile;
import io.halite.segment.LookupSnapshot;
import io.halite.segment.Run;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The keys whose rows differ between a lookup's snapshot and some later files. */
final class LookupChange {
  /** The changed keys take at most this part of the pool. */
  private static final int CHANGES_PER_POOL = 16;

  private final int join;
  private final LookupSnapshot snapshot;
  private final List<SourceFile> files;
  private final Storage storage;

  /**
   * Their codes, ascending; null if either side cannot be read or they are too many to keep, so
   * that any key may have changed.
   */
  private final long @Nullable [] changed;

  private final Map<String, Boolean> touchedByKeyFile = new ConcurrentHashMap<>();

  LookupChange(
      FlatTable flat, int join, LookupSnapshot snapshot, List<SourceFile> files, Storage storage) {
    this.join = join;
    this.snapshot = snapshot;
    this.files = files;
    this.storage = storage;
    long[] found = null;
    try {
      found = compare(flat.lookups().get(join));
    } catch (HaliteException unreadable) {
      rethrowIfPassing(unreadable);
    }
    changed = found;
  }

  boolean isBetween(LookupSnapshot otherSnapshot, List<SourceFile> otherFiles) {
    return snapshot.equals(otherSnapshot) && files.equals(otherFiles);
  }

  /** Whether some row of the run looked up a changed key. */
  boolean touches(Run run) {
    long[] codes = changed;
    DataFile keys = run.keys();
    if (codes == null || keys == null) {
      return true;
    }
    return overlaps(codes, keys.bounds().get(join))
        && touchedByKeyFile.computeIfAbsent(keys.path(), path -> holdsAny(keys, codes));
  }

  private static boolean overlaps(long[] codes, Bounds seen) {
    if (!(seen.min() instanceof Long low && seen.max() instanceof Long high)) {
      return false;
    }
    int position = Arrays.binarySearch(codes, low);
    return position >= 0 || (~position < codes.length && codes[~position] <= high);
  }

  private boolean holdsAny(DataFile keys, long[] codes) {
    try {
      boolean[] found = {false};
      KeyFile.read(
          keys,
          storage,
          (seen, number) ->
              found[0] |=
                  number == join
                      && Arrays.stream(seen)
                          .anyMatch(code -> Arrays.binarySearch(codes, code) >= 0));
      return found[0];
    } catch (HaliteException unreadable) {
      rethrowIfPassing(unreadable);
      return true;
    }
  }

  /** A failure that says nothing about the files must not be remembered as a change. */
  private static void rethrowIfPassing(HaliteException failure) {
    ErrorCode code = failure.code();
    if (code == ErrorCode.CANCELLED
        || code == ErrorCode.OUT_OF_MEMORY
        || code == ErrorCode.IO_ERROR) {
      throw failure;
    }
  }

  private long @Nullable [] compare(FlatTable.Lookup lookup) {
    List<Integer> columns = snapshot.columns();
    Execution execution =
        new Execution(Runnable::run, 1, Execution.DEFAULT_BATCH_SIZE, storage.pool());
    try (Scratch unused = execution.scratch()) {
      Balances balances = new Balances(lookup, columns, execution);
      storage
          .indexFiles()
          .forEachRowGroup(snapshot.rows(), columns.size(), rows -> balances.add(rows, -1));
      Plan today =
          new Plan.Scan(storage.source(lookup.member().table(), files), columns, List.of());
      PlanRunner.forEach(today, execution, rows -> balances.add(rows, 1));
      return balances.uneven(storage.pool().heapLimit() / CHANGES_PER_POOL / Long.BYTES);
    }
  }

  /**
   * For each key, sums of the halves of its rows' digests, which ignore their order but not their
   * number.
   */
  private static final class Balances {
    private final KeyCodes keyCodes;
    private final RowFilter matchable;
    private final Grouping sums;
    private final BatchSink sink;

    Balances(FlatTable.Lookup lookup, List<Integer> columns, Execution execution) {
      List<AggregateCall> halves =
          Lists.map(
              List.of(1, 2),
              column ->
                  AggregateCall.of(
                      new Sum(DataType.BIGINT), List.of(Exprs.column(column, DataType.BIGINT))));
      sums = new Grouping(List.of(Exprs.column(0, DataType.BIGINT)), halves, execution);
      sink = sums.newSink();
      List<Expr> parts = new ArrayList<>();
      List<Expr> present = new ArrayList<>();
      int offset = lookup.member().offset();
      for (JoinKey key : lookup.keys()) {
        Expr part = Exprs.remap(key.build(), column -> columns.indexOf(column - offset));
        parts.add(part);
        if (!key.nullsEqual() && !Exprs.canFail(part)) {
          present.add(Exprs.isNotNull(part));
        }
      }
      keyCodes = new KeyCodes(parts);
      matchable = new RowFilter(present);
    }

    void add(Batch all, int sign) {
      for (int from = 0; from < all.size(); from += Execution.DEFAULT_BATCH_SIZE) {
        Batch slice = all.slice(from, Math.min(all.size(), from + Execution.DEFAULT_BATCH_SIZE));
        Batch rows = slice.select(matchable.select(slice));
        int count = rows.size();
        if (count == 0) {
          continue;
        }
        long[] digests = RowDigests.of(rows);
        Vector[] columns = {
          new LongVector(keyCodes.of(rows), null, count),
          half(digests, 0, sign),
          half(digests, 1, sign)
        };
        sink.add(new Batch(columns, count));
      }
    }

    private static Vector half(long[] digests, int half, int sign) {
      long[] values = new long[digests.length / 2];
      Arrays.setAll(values, row -> sign * digests[2 * row + half]);
      return new LongVector(values, null, values.length);
    }

    /** Null if there are more than so many. */
    long @Nullable [] uneven(long most) {
      LongStream.Builder codes = LongStream.builder();
      long count = 0;
      Rows balances = sums.finish(false);
      for (int number = 0; number < balances.batchCount() && count <= most; number++) {
        Batch batch = balances.batch(number);
        long[] keys = ((LongVector) batch.column(0).flatten()).values();
        for (int row = 0; row < batch.size(); row++) {
          if (Values.compare(batch.column(1).get(row), 0L) != 0
              || Values.compare(batch.column(2).get(row), 0L) != 0) {
            codes.add(keys[row]);
            count++;
          }
        }
      }
      return count > most ? null : codes.build().sorted().toArray();
    }
  }
}
