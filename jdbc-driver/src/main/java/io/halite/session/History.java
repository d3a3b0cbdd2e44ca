package io.halite.session;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.halite.catalog.Catalog;
import io.halite.catalog.HistoryStore;
import io.halite.catalog.PastQuery;
import io.halite.error.HaliteException;
import io.halite.job.Chore;
import io.halite.planner.BoundQuery.LayoutUse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A database's latest queries, and how many have read each layout. A query only adds to memory, and
 * a background thread writes that out once a second.
 */
final class History implements AutoCloseable {
  private static final int MOST_QUERIES = 1000;

  private final Catalog catalog;
  private final HistoryStore store;
  private final Chore writer;

  /** Held while anything moves to the disk, so that a reader finds it in exactly one place. */
  private final Object moving = new Object();

  private final ArrayDeque<QueryRecord> unwritten = new ArrayDeque<>();
  private final Map<String, Long> unwrittenHits = new HashMap<>();

  /** The layouts of the latest queries, which have yet to be added to those. */
  private final List<List<LayoutUse>> uncounted = new ArrayList<>();

  private long lastId;

  History(Catalog catalog, Chore.Clock clock) {
    this.catalog = catalog;
    store = catalog.history();
    writer = new Chore(clock, SECONDS.toNanos(1), this::write);
  }

  void add(QueryRecord query) {
    synchronized (this) {
      // Ids from the clock go on rising after a restart, with nothing to read or to lock.
      lastId = Math.max(lastId + 1, query.startMicros());
      query.setId(lastId);
      if (unwritten.size() == MOST_QUERIES) {
        unwritten.removeFirst();
      }
      unwritten.addLast(query);
    }
    if (!catalog.isReadOnly()) {
      writer.request();
    }
  }

  synchronized void hit(List<LayoutUse> layouts) {
    uncounted.add(layouts);
    if (uncounted.size() == MOST_QUERIES) {
      countHits();
    }
  }

  private synchronized void countHits() {
    for (List<LayoutUse> layouts : uncounted) {
      layouts.forEach(use -> unwrittenHits.merge(use.historyKey(), 1L, Long::sum));
    }
    uncounted.clear();
  }

  /** Those of every process, oldest first. */
  List<PastQuery> queries() {
    synchronized (moving) {
      List<PastQuery> all =
          Stream.concat(
                  store.latest(MOST_QUERIES).stream(),
                  unwritten().stream().map(QueryRecord::toPast))
              .distinct()
              .sorted(Comparator.comparingLong(PastQuery::id))
              .toList();
      return all.subList(Math.max(0, all.size() - MOST_QUERIES), all.size());
    }
  }

  /** By {@link HistoryStore#layoutKey}. */
  Map<String, Long> hits() {
    synchronized (moving) {
      Map<String, Long> hits = store.hits();
      unwrittenHits().forEach((layout, count) -> hits.merge(layout, count, Long::sum));
      return hits;
    }
  }

  @Override
  public void close() {
    writer.close();
    try {
      if (!catalog.isReadOnly()) {
        write();
      }
    } catch (HaliteException lost) {
      // A second of history is not worth a failure to close.
    }
  }

  private synchronized List<QueryRecord> unwritten() {
    return List.copyOf(unwritten);
  }

  private synchronized Map<String, Long> unwrittenHits() {
    countHits();
    return new HashMap<>(unwrittenHits);
  }

  /** Returns whether anything is left, such as a query that is still running. */
  private boolean write() {
    synchronized (moving) {
      List<QueryRecord> ended = unwritten().stream().filter(QueryRecord::hasEnded).toList();
      if (!ended.isEmpty()) {
        store.append(ended.stream().map(QueryRecord::toPast).toList());
        Set<QueryRecord> written = new HashSet<>(ended);
        synchronized (this) {
          unwritten.removeIf(written::contains);
        }
      }
      writeHits();
      return !unwritten().isEmpty();
    }
  }

  private void writeHits() {
    Map<String, Long> hits = unwrittenHits();
    if (!hits.isEmpty()) {
      store.addHits(hits, catalog.current());
      synchronized (this) {
        hits.forEach((layout, count) -> unwrittenHits.merge(layout, -count, Long::sum));
        unwrittenHits.values().removeIf(count -> count == 0);
      }
    }
  }
}
