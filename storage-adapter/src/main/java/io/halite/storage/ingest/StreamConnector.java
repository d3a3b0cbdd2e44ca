package io.halite.storage.ingest;

import io.halite.engine.exec.Execution;
import io.halite.storage.connector.Connector;

/** Reads a stream of events. */
public interface StreamConnector extends Connector {
  /** Whatever waits for the source stops once the execution is cancelled. */
  EventStream open(String location, StreamOptions options, Execution execution);
}
