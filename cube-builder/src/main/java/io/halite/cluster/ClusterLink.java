package io.halite.cluster;

import io.halite.storage.connector.Connectors;
import org.jspecify.annotations.Nullable;

/** A database's cluster: the settings that its sessions share, and a connection that stays open. */
public final class ClusterLink implements AutoCloseable {
  private volatile ClusterSettings settings = ClusterSettings.NONE;

  /** Keeps the workers warm between statements. */
  private @Nullable Cluster kept;

  public ClusterSettings settings() {
    return settings;
  }

  /** Whether there is a cluster to build on, so far as the settings say. */
  public boolean isNamed() {
    ClusterSettings now = settings;
    return now.get(ClusterSettings.MASTER) != null && now.get(ClusterSettings.STAGING) != null;
  }

  /** Work that has begun goes on with the settings that it had. */
  public synchronized void set(String key, @Nullable String value) {
    ClusterSettings changed = settings.with(key, value);
    if (!changed.equals(settings) && !key.startsWith(ClusterSettings.OWN)) {
      close();
    }
    settings = changed;
  }

  /** Connects if need be. The caller closes the result. */
  public synchronized Cluster open() {
    ClusterConnector connector =
        Connectors.require(ClusterConnector.class, "spark", "engine = 'spark'");
    Cluster previous = kept;
    kept = connector.connect(settings);
    if (previous != null) {
      previous.close();
    }
    return connector.connect(settings);
  }

  /** Lets go of the connection. It can be opened again. */
  @Override
  public synchronized void close() {
    if (kept != null) {
      kept.close();
      kept = null;
    }
  }
}
