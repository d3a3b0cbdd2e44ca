package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Times the halite script from its start to its exit, with one of a dashboard's queries. */
final class StartUp {
  private static final String HOW = "SELECT answered_by FROM sys.last_query";

  private StartUp() {}

  static void measure(Run run, Engines engines, StarCube cube) throws IOException, SQLException {
    Map<String, StarQuery> dashboard = cube.dashboard(run.random());
    // This start also compiles and archives whatever is out of date.
    String first = dashboard.values().iterator().next().sql();
    if (!launch(engines, first + "; " + HOW).endsWith("\nindex\n")) {
      throw new IllegalStateException("Not answered by index: " + first);
    }
    List<Double> times = new ArrayList<>();
    for (Map.Entry<String, StarQuery> named : dashboard.entrySet()) {
      StarQuery query = named.getValue();
      Answer expected = Answer.of(engines.duckdb, cube.summaries().route(query));
      long start = System.nanoTime();
      String printed = launch(engines, query.sql());
      double time = Engines.millisecondsSince(start);
      if (!printed.lines().skip(1).sorted().toList().equals(sortedLines(expected))) {
        throw new IllegalStateException("Wrong answer: " + query.sql());
      }
      times.add(time);
      run.log().accept("  " + Row.of("startup " + named.getKey(), Figure.milliseconds(time)));
    }
    Figure median = Figure.milliseconds(Quantiles.median().compute(times));
    run.report(Row.of("From process start to a cube's answer", median).atMost(1000));
  }

  private static List<String> sortedLines(Answer answer) {
    return answer.rows().stream()
        .map(
            row ->
                Arrays.stream(row)
                    .map(cell -> Objects.toString(cell, ""))
                    .collect(Collectors.joining(",")))
        .sorted()
        .toList();
  }

  private static String launch(Engines engines, String sql) throws IOException {
    String script = Path.of(System.getProperty("halite.home", "."), "halite").toString();
    Process process =
        new ProcessBuilder(script, "sql", engines.folder.toString(), "--format", "csv", "-e", sql)
            .redirectError(Redirect.INHERIT)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IllegalStateException("The command failed: " + sql);
    }
    return printed;
  }
}
