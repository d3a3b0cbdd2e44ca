package io.halite.planner.model;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.segment.DataFile;
import io.halite.segment.LookupVersion;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of a lookup that a key could match, in the order of their {@link KeyCodes}. Each is that
 * code and the halves of its hash. They last until the execution's scope ends.
 */
public final class HashedLookup {
  private static final List<DataType> TYPES = Collections.nCopies(3, DataType.BIGINT);
  private static final int BYTES_PER_ROW = 3 * Long.BYTES;

  /** More than this part of the pool goes to disk, since a build's joins have better use for it. */
  private static final int HELD_PER_POOL = 16;

  private final Execution execution;
  private final Rows rows;
  private long rowCount;
  private long lastCode = Long.MIN_VALUE;
  private boolean ascending = true;

  private HashedLookup(Execution execution) {
    this.execution = execution;
    rows = new Rows(execution);
  }

  /** Of these columns in some files of the lookup's table. */
  public static HashedLookup read(
      FlatTable.Lookup lookup,
      List<Integer> columns,
      List<SourceFile> files,
      Storage storage,
      Execution execution) {
    Plan scan = new Plan.Scan(storage.source(lookup.member().table(), files), columns, List.of());
    return of(lookup, columns, each -> PlanRunner.forEach(scan, execution, each), execution);
  }

  /** Of a copy of these columns. */
  static HashedLookup read(
      FlatTable.Lookup lookup,
      List<Integer> columns,
      DataFile copy,
      Storage storage,
      Execution execution) {
    return of(
        lookup,
        columns,
        each -> storage.indexFiles().forEachRowGroup(copy, columns.size(), each),
        execution);
  }

  private static HashedLookup of(
      FlatTable.Lookup lookup,
      List<Integer> columns,
      Consumer<Consumer<Batch>> source,
      Execution execution) {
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
    KeyCodes keyCodes = new KeyCodes(parts);
    RowFilter matchable = new RowFilter(present);
    RowHashes hashes = new RowHashes(columns.size());
    HashedLookup hashed = new HashedLookup(execution);
    source.accept(
        all -> {
          Batch rows = all.select(matchable.select(all));
          if (rows.size() > 0) {
            long[] firsts = new long[rows.size()];
            long[] seconds = new long[rows.size()];
            hashes.hash(rows, firsts, seconds);
            hashed.add(batch(keyCodes.of(rows), firsts, seconds));
          }
        });
    return hashed.ascending ? hashed : hashed.sorted();
  }

  private static Batch batch(long[]... columns) {
    List<Vector> vectors =
        Lists.map(List.of(columns), values -> new LongVector(values, null, values.length));
    return new Batch(vectors.toArray(Vector[]::new), columns[0].length);
  }

  private void add(Batch batch) {
    long[] codes = Digest.column(batch, 0);
    long previous = lastCode;
    boolean inOrder = true;
    for (int row = 0; row < batch.size(); row++) {
      inOrder &= codes[row] >= previous;
      previous = codes[row];
    }
    ascending &= inOrder;
    lastCode = previous;
    rowCount += batch.size();
    if (BYTES_PER_ROW * rowCount > execution.pool().heapLimit() / HELD_PER_POOL) {
      rows.spill();
    }
    rows.add(batch);
  }

  private HashedLookup sorted() {
    HashedLookup sorted = new HashedLookup(execution);
    try (rows;
        Rows inOrder =
            SpillingSort.sort(
                TYPES, rows, List.of(SortKey.ascending(0)), Long.MAX_VALUE, execution)) {
      inOrder.forEach(sorted::add);
    }
    return sorted;
  }

  public long rowCount() {
    return rowCount;
  }

  public LookupVersion.Whole whole() {
    return new LookupVersion.Whole(lastCode, digestUpTo(lastCode));
  }

  /** Whether the rows are the same as far as the other's codes went. */
  boolean startsWith(LookupVersion.Whole other) {
    return digestUpTo(other.lastCode()).equals(other.digest());
  }

  private String digestUpTo(long code) {
    Digest digest = new Digest();
    rows.forEach(batch -> digest.addUpTo(code, batch));
    return digest.toString();
  }

  /** All the rows, cut so that it takes about so much more heap to load each part. */
  List<Rows> parts(long bytes) {
    int count = rows.batchCount();
    long step = Math.max(1, rows.bytesToLoad() <= bytes ? count : count * bytes / rows.bytes());
    List<Rows> parts = new ArrayList<>();
    for (long from = 0; from < count; from += step) {
      parts.add(rows.batches((int) from, (int) Math.min(count, from + step)));
    }
    return parts;
  }
}
