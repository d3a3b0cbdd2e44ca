package io.halite.cluster;

import io.halite.error.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Spark's properties, and Halite's own among them. spark-submit gives them as system properties.
 */
public record ClusterSettings(Map<String, String> given) {
  public static final ClusterSettings NONE = new ClusterSettings(Map.of());
  public static final String MASTER = "spark.master";

  /** Starts the keys that Halite reads, and that need no new connection when they change. */
  public static final String OWN = "spark.halite.";

  public static final String STAGING = OWN + "staging";
  public static final String WORKER_TIMEOUT = OWN + "worker_timeout";
  public static final String TASK_ROWS = OWN + "task_rows";
  public static final String TASK_BYTES = OWN + "task_bytes";

  public ClusterSettings {
    given = Map.copyOf(given);
  }

  public static boolean isKey(String key) {
    return key.startsWith("spark.");
  }

  /** Without the key if the value is null. */
  public ClusterSettings with(String key, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(given);
    changed.compute(key, (same, old) -> value);
    return new ClusterSettings(changed);
  }

  public @Nullable String get(String key) {
    return given.getOrDefault(key, System.getProperty(key));
  }

  /** A setting that is a whole number above zero. */
  public long count(String key, long otherwise) {
    String text = get(key);
    if (text != null && !text.matches("[1-9][0-9]{0,17}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          key + " must be a whole number above zero, not '" + text + "'");
    }
    return text == null ? otherwise : Long.parseLong(text);
  }
}
