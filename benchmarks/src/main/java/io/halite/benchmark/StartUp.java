package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.StarQuery;
import io.halite.sample.ssb.Ssb;
import io.halite.sample.ssb.SsbQueries;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Times the halite script from its start to its exit, with one of SSB's queries on the cube. */
final class StartUp implements Benchmark {
  private static final String HOW = "SELECT answered_by FROM sys.last_query";

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Ssb(), 1)) {
      engines.buildModel();
      // This start also compiles and archives whatever is out of date.
      String first = SsbQueries.standard().values().iterator().next().sql();
      if (!launch(engines, first + "; " + HOW).endsWith("\nindex\n")) {
        throw new IllegalStateException("Not answered by index: " + first);
      }
      List<Double> times = new ArrayList<>();
      for (StarQuery query : SsbQueries.standard().values()) {
        Answer expected = Answer.of(engines.duckdb, query.sql());
        long start = System.nanoTime();
        String printed = launch(engines, query.sql());
        times.add(Engines.millisecondsSince(start));
        if (!printed.lines().skip(1).sorted().toList().equals(sortedLines(expected))) {
          throw new IllegalStateException("Wrong answer: " + query.sql());
        }
      }
      Figure median = Figure.milliseconds(Quantiles.median().compute(times));
      run.report(Row.of("From process start to a cube's answer", median).atMost(1000));
    }
  }

  private static List<String> sortedLines(Answer answer) {
    return answer.rows().stream()
        .map(row -> Arrays.stream(row).map(String::valueOf).collect(Collectors.joining(",")))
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
