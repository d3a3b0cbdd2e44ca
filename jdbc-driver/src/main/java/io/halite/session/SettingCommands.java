package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.memory.MemoryPool;
import io.halite.error.ErrorCode;
import io.halite.session.settings.Setting;
import io.halite.session.settings.SettingValues;
import io.halite.session.settings.Settings;
import org.jspecify.annotations.Nullable;

/** Checks the new value of a setting, and the right to change it. */
final class SettingCommands {
  private static final int MOST_THREADS = 1024;
  private static final int MOST_BATCH_SIZE = 1 << 16;

  private SettingCommands() {}

  /**
   * Gives the session's new settings. One that belongs to the database is changed there.
   *
   * @param value null for the default
   */
  static Settings apply(Session session, Setting setting, @Nullable String value) {
    Database database = session.database();
    Settings settings = session.settings();
    String text = value == null ? defaultOf(setting) : value.strip();
    return switch (setting) {
      case INDEXES -> settings.withIndexes(SettingValues.truth(setting, text));
      case TIME_ZONE -> settings.withTimeZone(SettingValues.zone(setting, text));
      case THREADS -> {
        int threads = SettingValues.count(setting, text, MOST_THREADS);
        // More would enlarge the pool that every session shares.
        Authorization.require(
            threads <= database.workers().size() || session.isAdmin(),
            "ADMIN on the database, which has fewer threads");
        yield settings.withThreads(threads);
      }
      case ENGINE -> settings.withEngine(SettingValues.engine(setting, text));
      case MIN_SCANNED_PERCENT -> settings.withScans(settings.scans().withMinScannedPercent(text));
      case SPARK_MIN_ROWS -> settings.withScans(settings.scans().withSparkMinRows(text));
      case SPARK_TREE_DEPTH -> settings.withScans(settings.scans().withTreeDepth(text));
      case SCHEMA -> settings.withSchema(requireSchema(session, text));
      case BATCH_SIZE ->
          settings.withBatchSize(SettingValues.count(setting, text, MOST_BATCH_SIZE));
      case HISTORY_LITERALS -> settings.withHistoryLiterals(SettingValues.truth(setting, text));
      case READ_ONLY -> {
        if (SettingValues.truth(setting, text) != database.key().readOnly()) {
          throw ErrorCode.WRONG_STATE.error(
              "read_only is chosen on connecting; put it in the URL or the properties");
        }
        yield settings;
      }
      case AUTO_ADVISE -> {
        Authorization.require(session.isAdmin(), "ADMIN on the database, whose setting it is");
        database.advisor().setBudget(setting, text);
        yield settings;
      }
      case AUTO_ADVISE_EVERY -> {
        Authorization.require(session.isAdmin(), "ADMIN on the database, whose setting it is");
        database.advisor().setInterval(setting, text);
        yield settings;
      }
      case MEMORY_LIMIT -> {
        Authorization.require(session.isAdmin(), "ADMIN on the database, whose limit it is");
        database.storage().setMemoryLimit(SettingValues.bytes(setting, text));
        yield settings;
      }
    };
  }

  private static String requireSchema(Session session, String name) {
    CatalogVersion version = session.current();
    return Namespace.requireSchema(version, session.privileges(version), name);
  }

  private static String defaultOf(Setting setting) {
    Settings defaults = Settings.defaults();
    return String.valueOf(
        switch (setting) {
          case INDEXES -> defaults.indexes();
          case TIME_ZONE -> defaults.timeZone();
          case THREADS -> defaults.threads();
          case ENGINE -> defaults.engine();
          case MIN_SCANNED_PERCENT, SPARK_MIN_ROWS, SPARK_TREE_DEPTH ->
              defaults.texts().get(setting.key());
          case SCHEMA -> defaults.schema();
          case AUTO_ADVISE -> "off";
          case AUTO_ADVISE_EVERY -> AutoAdvisor.DEFAULT_INTERVAL;
          case BATCH_SIZE -> defaults.batchSize();
          case HISTORY_LITERALS -> defaults.historyLiterals();
          case READ_ONLY -> false;
          case MEMORY_LIMIT -> MemoryPool.defaultLimit();
        });
  }
}
