package io.halite.engine.aggregate;

import io.halite.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Groups that were taken out of a table so that it stays within the processor's caches. A group may
 * be here many times, until {@link SortedGroups} merges them.
 */
final class Shelf {
  private static final int BATCHES_PER_TABLE = 8;
  private static final int CACHED_GROUPS = 1 << 15;

  /** The table grows with the shelf, so that what is here stays in proportion to the groups. */
  private static final int TABLES_PER_SHELF = 32;

  /** After a table that hardly merged its rows, this many times as many go past it. */
  private static final int PASSED_PER_TRIED = 15;

  /** A smaller piece would take more room than its rows do. */
  private static final int PIECES_PER_BATCH = 16;

  private final int batchSize;
  private final long bytesPerGroup;
  private final List<Supplier<Batch>> pieces = new ArrayList<>();
  private long count;
  private long rowsInTable;
  private long rowsToPass;

  Shelf(Groups groups, int batchSize) {
    this.batchSize = batchSize;
    bytesPerGroup =
        (long) Integer.BYTES * groups.keys().size() + (long) Long.BYTES * groups.calls().size();
  }

  /** Takes the rows in the table's place, if it would only hand them on as they are. */
  boolean tryTake(Batch batch, HashAggregation table, GridReview review) {
    Supplier<Batch> piece =
        rowsToPass > 0 && batch.size() > batchSize / PIECES_PER_BATCH
            ? table.passOver(batch)
            : null;
    if (piece == null) {
      rowsInTable += batch.size();
      return false;
    }
    pieces.add(piece);
    count += batch.size();
    rowsToPass -= batch.size();
    review.notePassed(batch.size());
    return true;
  }

  /** Empties the table if it has grown too large. */
  void relieve(HashAggregation table, GridReview review) {
    long most =
        Math.max(
            Math.min((long) BATCHES_PER_TABLE * batchSize, CACHED_GROUPS + (long) batchSize),
            count / TABLES_PER_SHELF);
    // The next batch should not make it grow again.
    if (!table.canSetAside() || table.groupCount() <= most - batchSize) {
      return;
    }
    boolean futile = table.groupCount() > rowsInTable / 2;
    if (futile || !review.expectsGrid()) {
      count += table.groupCount();
      pieces.add(table.setAside());
      rowsToPass = futile ? PASSED_PER_TRIED * rowsInTable : 0;
      rowsInTable = 0;
    }
  }

  boolean isEmpty() {
    return pieces.isEmpty();
  }

  long bytes() {
    return count * bytesPerGroup;
  }

  /** Keys and states, in batches of any size. */
  List<Batch> batches() {
    return pieces.stream().map(Supplier::get).toList();
  }

  void clear() {
    pieces.clear();
    count = 0;
    rowsInTable = 0;
    rowsToPass = 0;
  }
}
