package io.halite.cluster;

/** Where a connection's builds and large scans run. */
public enum Engine {
  LOCAL,
  SPARK
}
