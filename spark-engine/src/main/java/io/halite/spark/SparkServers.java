package io.halite.spark;

import io.halite.engine.exec.Execution;
import io.halite.engine.tablet.Servers;
import io.halite.engine.tablet.TabletWork;

/** A cluster's executors, for the scans of one statement. Closing it closes that use of them. */
record SparkServers(SparkCluster cluster, int treeDepth) implements Servers {
  @Override
  public int slots(Execution execution) {
    return cluster.resources(execution).slots();
  }

  @Override
  public Job open(TabletWork work, Execution execution) {
    return new ServingTree(cluster, work, treeDepth, execution);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
