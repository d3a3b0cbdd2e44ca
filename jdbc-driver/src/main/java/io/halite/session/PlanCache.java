package io.halite.session;

import io.halite.engine.memory.CacheShare;
import io.halite.engine.memory.MemoryPool;
import io.halite.planner.PreparedQuery;
import io.halite.session.result.Description;
import io.halite.sql.phrase.Phrase;
import io.halite.sql.phrase.Phrasebook;
import io.halite.storage.file.WeighedCache;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The plans of recent queries, their phrases and their descriptions. Those of older definitions are
 * never found, and so age out.
 */
final class PlanCache {
  private static final long MAX_BYTES = 64 << 20;
  private static final long MAX_PHRASE_BYTES = 16 << 20;
  private static final long MAX_DESCRIPTION_BYTES = 1 << 20;

  /** A plan grows with its text and its columns. */
  private static final int BYTES_PER_PLAN = 4096;

  private static final int BYTES_PER_CHARACTER = 48;
  private static final int BYTES_PER_COLUMN = 256;

  /**
   * All that a plan depends on. Segments are not here, since they are chosen for each run.
   *
   * @param text the statement, for a plan with its filter literals lifted out
   * @param parameterTypes null where the value is NULL
   * @param user the id of one whose grants and row filters shape it; null for any admin
   */
  record Key(
      String text,
      List<@Nullable DataType> parameterTypes,
      boolean indexes,
      ZoneId zone,
      String schema,
      @Nullable String user,
      long definitionVersion) {
    // A record's own two go through method handles, which are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && text.equals(key.text)
          && Objects.equals(parameterTypes, key.parameterTypes)
          && indexes == key.indexes
          && Objects.equals(zone, key.zone)
          && schema.equals(key.schema)
          && Objects.equals(user, key.user)
          && definitionVersion == key.definitionVersion;
    }

    /** All that the meaning of a name depends on. */
    String scope() {
      return definitionVersion + " " + user + "\0" + schema;
    }

    @Override
    public int hashCode() {
      return (text.hashCode() * 31 + Objects.hashCode(user)) * 31 + (int) definitionVersion;
    }
  }

  /** How much of a query's plan was found here. */
  enum Found {
    NOTHING,
    PHRASES,
    PLAN
  }

  /** {@code readsSystem} is true if the query names a table of {@code sys}. */
  record Entry(
      PreparedQuery query,
      List<Column> columns,
      Set<TableName> tables,
      boolean readsSystem,
      Secrecy secrecy) {}

  private final WeighedCache<Key, Entry> plans = new WeighedCache<>(MAX_BYTES, PlanCache::bytes);
  private final WeighedCache<Phrasebook.Key, Phrase> phrases =
      new WeighedCache<>(MAX_PHRASE_BYTES, Phrasebook::bytes);
  private final WeighedCache<Key, Description> descriptions =
      new WeighedCache<>(PlanCache::descriptionBytes);
  private final Phrasebook phrasebook = new Phrasebook(phrases.entries().asMap());

  PlanCache(MemoryPool pool) {
    pool.share(CacheShare.PLANS, plans);
    pool.share(CacheShare.PHRASES, phrases);
    descriptions.setLimit(MAX_DESCRIPTION_BYTES);
  }

  Phrasebook phrasebook() {
    return phrasebook;
  }

  private static long bytes(Key key, Entry entry) {
    return BYTES_PER_PLAN
        + (long) BYTES_PER_CHARACTER * key.text().length()
        + (long) BYTES_PER_COLUMN * entry.columns().size();
  }

  private static long descriptionBytes(Key key, Description description) {
    long parts = 1L + description.columns().size() + description.parameters().size();
    return 2L * key.text().length() + BYTES_PER_COLUMN * parts;
  }

  /** Drivers ask before each run for the types that parameters should have. */
  Description describe(Key key, Supplier<Description> analysis) {
    Description description = descriptions.entries().getIfPresent(key);
    if (description == null) {
      description = analysis.get();
      // The text of a command, which has no columns, may hold a password.
      if (!description.columns().isEmpty()) {
        descriptions.entries().put(key, description);
      }
    }
    return description;
  }

  @Nullable Entry find(Key key) {
    return plans.entries().getIfPresent(key);
  }

  void put(Key key, Entry entry) {
    plans.entries().put(key, entry);
  }
}
