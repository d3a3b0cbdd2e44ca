package io.halite.benchmark;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.List;

/** Ingestion from a real broker, which the Kafka connector's tests have. */
final class KafkaIngestion implements Benchmark {
  private static final double EVENTS_PER_SECOND = 200_000;
  private static final int SECONDS = 15;

  @Override
  public void run(Run run) throws IOException {
    String printed =
        new TestProgram(
                "connectors/kafka",
                List.of(),
                "io.halite.connector.kafka.IngestionTimes",
                List.of())
            .output(
                List.of(
                    Long.toString(Math.round(run.scaled(EVENTS_PER_SECOND))),
                    Integer.toString(run.repeats(SECONDS))));
    double[] figures =
        Splitter.on(' ').splitToStream(printed.strip()).mapToDouble(Double::parseDouble).toArray();
    run.report(Row.of("Events from a backlog", Figure.perSecond(figures[0])));
    run.report(Row.of("Events while they are sent", Figure.perSecond(figures[1])));
    run.report(Row.of("Until an event shows, median", Figure.milliseconds(figures[2])));
    run.report(
        Row.of("Until an event shows, longest", Figure.milliseconds(figures[3])).atMost(1000));
  }
}
