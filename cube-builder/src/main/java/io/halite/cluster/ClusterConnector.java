package io.halite.cluster;

import io.halite.storage.connector.Connector;

/** The way to a cluster. */
public interface ClusterConnector extends Connector {
  /** Uses with equal settings share one connection, which lasts until the last is closed. */
  Cluster connect(ClusterSettings settings);
}
