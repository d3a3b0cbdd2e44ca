package io.halite.cli;

import com.google.errorprone.annotations.FormatMethod;
import io.halite.Halite;
import io.halite.error.ErrorCode;
import io.halite.jdbc.HaliteConnection;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.Sample.Query;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Generate the Star Schema Benchmark, build its cube, and race it against the source.",
    showDefaultValues = true)
final class DemoCommand implements Callable<Integer> {
  private static final int WARM_UP_ROUNDS = 100;
  private static final int CUBE_RUNS = 21;
  private static final int SOURCE_RUNS = 3;

  @Option(
      names = "--scale",
      paramLabel = "SCALE",
      description = "Six million fact rows for each unit.")
  double scale = 1;

  @Option(
      names = "--folder",
      paramLabel = "FOLDER",
      description = "Where the data and the database go.")
  Path folder = Path.of("halite-demo");

  private final Console console;

  DemoCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Ssb ssb = new Ssb();
    print("Generating the Star Schema Benchmark in %s ...%n", folder);
    long start = System.nanoTime();
    SampleFiles files = SampleFiles.generate(ssb, scale, folder);
    Path database = folder.resolve("warehouse");
    try (Halite halite = Halite.open(database);
        HaliteConnection cube = halite.getConnection();
        Connection source = halite.getConnection()) {
      files.createTables(cube);
      SampleFiles.execute(source, "SET indexes = off");
      long facts = Answer.of(source, "SELECT COUNT(*) FROM lineorder").number(0);
      print(
          "  %,d order lines and four lookup tables, ready in %s%n",
          facts, Console.elapsedSince(start));
      build(files, cube);
      race(ssb.queries(), cube, source);
    }
    print(
        """

        Every answer came from the cube, and matches the source. To ask your own questions:

          %s sql %s

          SELECT d_year, c_region, SUM(lo_revenue)
          FROM lineorder JOIN dates ON lo_orderdate = d_datekey JOIN customer ON lo_custkey = c_custkey
          GROUP BY 1, 2 ORDER BY 1, 2;
          SELECT answered_by, layouts, rows_scanned FROM sys.last_query;
        """,
        command(), shellWord(database.toString()));
    return ExitCode.OK;
  }

  private void build(SampleFiles files, HaliteConnection cube) throws SQLException {
    print("Building the cube ...%n");
    long start = System.nanoTime();
    try (BuildProgress progress = new BuildProgress(console)) {
      cube.setBuildListener(progress);
      files.buildModel(cube, "ssb");
    }
    String elapsed = Console.elapsedSince(start);
    Answer size =
        Answer.of(
            cube,
            "SELECT COUNT(*), SUM(row_count), SUM(bytes) FROM sys.layouts WHERE model = 'ssb'");
    print(
        "  %d layouts with %,d rows in %.0f MB, ready in %s%n",
        size.number(0), size.number(1), size.number(2) / 1e6, elapsed);
  }

  private void race(List<Query> queries, Connection cube, Connection source) throws SQLException {
    print(
        "Timing the same SQL on the cube and on the source (medians, once the JVM is warm) ...%n");
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      for (Query query : queries) {
        Answer.of(cube, query.sql());
      }
    }
    print("%n  %-5s %6s %11s %11s %9s%n", "query", "rows", "cube", "source", "speed-up");
    for (Query query : queries) {
      Answer fast = Answer.median(cube, query.sql(), CUBE_RUNS);
      LastQuery how = LastQuery.of(cube);
      Answer slow = Answer.median(source, query.sql(), SOURCE_RUNS);
      Optional<String> fault =
          how.usedOnlyIndexes()
              ? fast.differenceInAnyOrder(slow)
              : Optional.of("answered by " + how.answeredBy());
      if (fault.isPresent()) {
        throw ErrorCode.INTERNAL_ERROR.error(
            "Query " + query.name() + " failed on the cube: " + fault.get());
      }
      print(
          "  %-5s %6d %8.2f ms %8.1f ms %8.0fx%n",
          query.name(),
          fast.rows().size(),
          fast.milliseconds(),
          slow.milliseconds(),
          slow.milliseconds() / fast.milliseconds());
    }
  }

  /** As the user started this one. */
  private static String command() {
    String script = System.getProperty("halite.command");
    String classPath = System.getProperty("java.class.path");
    if (script == null && classPath.endsWith("halite.jar")) {
      return "java -jar " + shellWord(classPath);
    }
    return script == null ? "halite" : shellWord(script);
  }

  private static String shellWord(String word) {
    if (File.separatorChar == '\\') {
      return '"' + word + '"';
    }
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  @FormatMethod
  private void print(String format, Object... arguments) {
    console.out().printf(Locale.ROOT, format, arguments);
  }
}
