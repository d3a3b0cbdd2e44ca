package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Ingestion from a real broker. The Kafka connector's tests have the broker and the program that
 * measures, which runs on their class path, so that no other benchmark loads Kafka's jars.
 */
final class KafkaIngestion implements Benchmark {
  private static final String MODULE = "connectors/kafka";
  private static final String CLASS_PATH = "target/test.classpath";
  private static final double EVENTS_PER_SECOND = 200_000;
  private static final int SECONDS = 15;

  @Override
  public void run(Run run) throws IOException {
    Path home = Path.of(System.getProperty("halite.home", ".")).toAbsolutePath();
    Path module = home.resolve(MODULE);
    if (!Files.isDirectory(module)) {
      throw new Run.Skipped("it compiles " + MODULE + ", and so runs only in a checkout");
    }
    String compile =
        "mvn -B -q -Dquick -pl %s -am test-compile dependency:build-classpath -Dmdep.outputFile=%s";
    output(home, Splitter.on(' ').splitToList(compile.formatted(MODULE, CLASS_PATH)));
    String classPath =
        String.join(
            File.pathSeparator,
            module.resolve("target/test-classes").toString(),
            module.resolve("target/classes").toString(),
            Files.readString(module.resolve(CLASS_PATH)).strip());
    String printed =
        output(
            home,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                "io.halite.connector.kafka.IngestionTimes",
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

  private static String output(Path folder, List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(Redirect.INHERIT)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command.get(0) + " failed: " + printed);
    }
    return printed;
  }
}
