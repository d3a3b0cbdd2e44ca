package io.halite.session;

import io.halite.model.DataModel;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A database's latest queries, and how many have read each layout, since it was opened. */
final class History {
  private static final int MOST_QUERIES = 1000;

  /** By the model's id, so that a new model of an old name starts from nothing. */
  private record Layout(String modelId, long layoutId) {}

  private final ArrayDeque<QueryRecord> queries = new ArrayDeque<>();
  private final Map<Layout, Long> hits = new HashMap<>();
  private long count;

  synchronized void add(QueryRecord query) {
    query.setId(++count);
    if (queries.size() == MOST_QUERIES) {
      queries.removeFirst();
    }
    queries.addLast(query);
  }

  synchronized List<QueryRecord> queries() {
    return List.copyOf(queries);
  }

  synchronized void hit(DataModel model, long layoutId) {
    hits.merge(new Layout(model.id(), layoutId), 1L, Long::sum);
  }

  synchronized long hits(DataModel model, long layoutId) {
    return hits.getOrDefault(new Layout(model.id(), layoutId), 0L);
  }
}
