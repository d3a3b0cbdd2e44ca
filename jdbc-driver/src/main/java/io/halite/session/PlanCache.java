package io.halite.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.planner.PreparedQuery;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plans of recent queries. Those of older definitions are never found, and so age out. */
final class PlanCache {
  private static final int MOST_PLANS = 4096;

  /** A plan grows with its text, so a statement counts once more for each so many characters. */
  private static final int CHARACTERS_PER_PLAN = 2048;

  /**
   * All that a plan depends on. Segments are not here, since they are chosen for each run.
   *
   * @param text the statement with its filter literals lifted out
   * @param parameterTypes null where the value is NULL
   */
  record Key(
      String text,
      List<@Nullable DataType> parameterTypes,
      boolean indexes,
      ZoneId zone,
      String schema,
      long definitionVersion) {}

  /** {@code readsSystem} is true if the query names a table of {@code sys}. */
  record Entry(PreparedQuery query, List<Column> columns, boolean readsSystem) {}

  // Upkeep runs on the calling thread: waking another would cost more than a cached query.
  private final Cache<Key, Entry> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_PLANS)
          .weigher((Key key, Entry entry) -> 1 + key.text().length() / CHARACTERS_PER_PLAN)
          .build();

  @Nullable Entry find(Key key) {
    return plans.getIfPresent(key);
  }

  void put(Key key, Entry entry) {
    plans.put(key, entry);
  }
}
