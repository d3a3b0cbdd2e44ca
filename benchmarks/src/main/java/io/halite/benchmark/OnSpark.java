package io.halite.benchmark;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A program among spark-engine's tests. It takes the data's folder, the scale and the parts to run,
 * and prints a line for each row: the work, a value, its unit and any least value, between tabs.
 */
record OnSpark(String mainClass) implements Benchmark {
  /** Spark SQL's driver needs them; Halite's does not. */
  private static final List<String> OPENS =
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.nio",
              "java.util",
              "sun.nio.ch",
              "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();

  /** Spark SQL does not start with Halite's older release. */
  private static final List<String> VERSIONS = List.of("-Ddatasketches.version=6.2.0");

  @Override
  public void run(Run run) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of(run.data().toAbsolutePath().toString(), "" + run.scale()));
    arguments.addAll(run.parts());
    new TestProgram("spark-engine", VERSIONS, mainClass, OPENS)
        .output(arguments)
        .lines()
        .forEach(line -> run.report(row(Splitter.on('\t').splitToList(line))));
  }

  private static Row row(List<String> cells) {
    Figure figure = new Figure(Double.parseDouble(cells.get(1)), cells.get(2));
    if (cells.get(3).isEmpty()) {
      return Row.of(cells.get(0), figure);
    }
    double least = Double.parseDouble(cells.get(3));
    Row.Target target = new Row.Target(true, figure.withValue(least), figure.value() >= least);
    return new Row(cells.get(0), figure, null, null, target);
  }
}
