package io.halite.session.settings;

import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The keys that a URL, {@code Halite.open} and SET accept. */
public enum Setting {
  INDEXES("on or off; with off, queries read only the sources"),
  TIME_ZONE("The zone of TIMESTAMP WITH TIME ZONE values and of the current date"),
  THREADS("The most threads that one statement uses"),
  ENGINE("local or spark; where builds and large scans run"),
  MIN_SCANNED_PERCENT("The share of a scan's tablets after which an aggregate may return"),
  SPARK_MIN_ROWS("With engine = spark, a scan of fewer rows stays local"),
  SPARK_TREE_DEPTH("auto, or the levels in which a scan's partial results are merged on Spark"),
  MEMORY_LIMIT(
      "The memory for the database's caches, queries and builds, which its connections share"),
  AUTO_ADVISE(
      "off, or the budget within which the database applies its own advice in the background"),
  AUTO_ADVISE_EVERY("The least time between two rounds of that"),
  SCHEMA("The schema of a table name that has none"),
  HISTORY_LITERALS("on or off; with off, the query history has ? in place of each literal"),
  READ_ONLY("true opens the database without writing anything to its folder"),
  BATCH_SIZE("The most rows in a batch; small values are for tests");

  private final String description;

  Setting(String description) {
    this.description = description;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String description() {
    return description;
  }

  /** Whether it belongs to the database, and so outlasts the connection that sets it. */
  public boolean isDatabaseWide() {
    return this == MEMORY_LIMIT || this == AUTO_ADVISE || this == AUTO_ADVISE_EVERY;
  }

  /** Case and underscores do not count, so the usual {@code timeZone} works too. */
  public static Optional<Setting> find(String key) {
    String wanted = key.replace("_", "");
    return Arrays.stream(values())
        .filter(setting -> setting.key().replace("_", "").equalsIgnoreCase(wanted))
        .findFirst();
  }

  public static Setting named(String key) {
    return find(key).orElseThrow(() -> unknown(key));
  }

  private static RuntimeException unknown(String key) {
    List<String> keys = Arrays.stream(values()).map(Setting::key).toList();
    String hint = NearMiss.hint(key, keys);
    return ErrorCode.UNDEFINED_OBJECT.error(
        "There is no setting \""
            + key
            + "\""
            + (hint.isEmpty() ? "; the settings are " + String.join(", ", keys) : hint));
  }
}
