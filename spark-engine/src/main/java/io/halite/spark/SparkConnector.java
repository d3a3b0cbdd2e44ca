package io.halite.spark;

import io.halite.cluster.Cluster;
import io.halite.cluster.ClusterConnector;
import io.halite.cluster.ClusterSettings;
import io.halite.error.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shares out the one SparkContext that a JVM can have. */
public final class SparkConnector implements ClusterConnector {
  private @Nullable Application application;
  private Map<String, String> properties = Map.of();

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public synchronized Cluster connect(ClusterSettings settings) {
    Map<String, String> wanted = new HashMap<>(settings.given());
    wanted.keySet().removeIf(key -> key.startsWith(ClusterSettings.OWN));
    if (application == null || application.hasEnded() || !application.isUsed()) {
      application = Application.start(wanted);
      properties = wanted;
    } else if (!wanted.equals(properties)) {
      throw ErrorCode.WRONG_STATE.error(
          "a JVM has one Spark application, and a running statement or another database is using"
              + " it with other settings; wait for that, or give the same settings");
    }
    Application used = application;
    used.retain();
    return new SparkCluster(used, settings, () -> release(used));
  }

  /** Under the lock, so that no application starts while the last is stopping. */
  private synchronized void release(Application used) {
    used.release();
  }
}
