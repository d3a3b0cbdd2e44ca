package io.halite.planner.model;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.segment.LookupSnapshot;
import io.halite.segment.Run;
import io.halite.storage.SourceFile;
import io.halite.storage.Storage;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys whose rows differ between a lookup's snapshot and some later files. */
final class LookupChange {
  private final int join;
  private final LookupSnapshot snapshot;
  private final List<SourceFile> files;
  private final Storage storage;

  /**
   * Their codes, ascending; null if either side cannot be read, so that any key may have changed.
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

  private long[] compare(FlatTable.Lookup lookup) {
    List<Integer> columns = snapshot.columns();
    Balances balances = new Balances(lookup, columns);
    storage
        .indexFiles()
        .rowGroups(snapshot.rows(), columns.size())
        .forEach(rows -> balances.add(rows, -1));
    Plan scan = new Plan.Scan(storage.source(lookup.member().table(), files), columns, List.of());
    try (Cursor<Batch> today = PlanRunner.open(scan, Execution.singleThreaded())) {
      for (Batch rows = today.next(); rows != null; rows = today.next()) {
        balances.add(rows, 1);
      }
    }
    return balances.uneven();
  }

  /**
   * For each key, sums of the halves of its rows' digests, which ignore their order but not their
   * number.
   */
  private static final class Balances {
    private final KeyCodes keyCodes;
    private final RowFilter matchable;
    private final GroupIndex keys = new GroupIndex(List.of(DataType.BIGINT));
    private long[] sums = {};

    Balances(FlatTable.Lookup lookup, List<Integer> columns) {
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
        int[] groups = new int[count];
        keys.add(new Vector[] {new LongVector(keyCodes.of(rows), null, count)}, count, groups);
        if (sums.length < 2 * keys.size()) {
          sums = Arrays.copyOf(sums, 3 * keys.size());
        }
        long[] digests = RowDigests.of(rows);
        for (int row = 0; row < count; row++) {
          sums[2 * groups[row]] += sign * digests[2 * row];
          sums[2 * groups[row] + 1] += sign * digests[2 * row + 1];
        }
      }
    }

    long[] uneven() {
      if (keys.size() == 0) {
        return new long[0];
      }
      long[] codes = ((LongVector) keys.keys(0, keys.size())[0].flatten()).values();
      return IntStream.range(0, keys.size())
          .filter(key -> (sums[2 * key] | sums[2 * key + 1]) != 0)
          .mapToLong(key -> codes[key])
          .sorted()
          .toArray();
    }
  }
}
