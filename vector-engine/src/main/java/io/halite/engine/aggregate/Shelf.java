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

  private final int batchSize;
  private final long bytesPerGroup;
  private final List<Supplier<Batch>> pieces = new ArrayList<>();
  private long count;

  Shelf(Groups groups, int batchSize) {
    this.batchSize = batchSize;
    bytesPerGroup =
        (long) Integer.BYTES * groups.keys().size() + (long) Long.BYTES * groups.calls().size();
  }

  /** Empties the table if it has grown too large. */
  void relieve(HashAggregation table, GridReview review) {
    long most =
        Math.max(
            Math.min((long) BATCHES_PER_TABLE * batchSize, CACHED_GROUPS + (long) batchSize),
            count / TABLES_PER_SHELF);
    // The next batch should not make it grow again.
    if (table.canSetAside(review) && table.groupCount() > most - batchSize) {
      count += table.groupCount();
      pieces.add(table.setAside());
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
  }
}
