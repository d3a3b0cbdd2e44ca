package io.halite.connector.kafka;

import io.halite.engine.exec.Execution;
import io.halite.storage.ingest.EventStream;
import io.halite.storage.ingest.StreamConnector;
import io.halite.storage.ingest.StreamOptions;

/** STORED AS KAFKA. */
public final class KafkaConnector implements StreamConnector {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public EventStream open(String location, StreamOptions options, Execution execution) {
    return Topic.open(location, options, execution);
  }
}
