package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.benchmark.Report.Measurement;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. The table goes to standard output, and progress to standard error. */
@Command(
    name = "halite benchmark",
    description = "Time Halite beside DuckDB, check every answer, and print a Markdown table.",
    showDefaultValues = true,
    subcommands = {
      SuiteCommand.class,
      MeasuresCommand.class,
      MemoryCommand.class,
      FreshnessCommand.class,
      CsvCommand.class,
      LookupCommand.class,
      NestedCommand.class
    })
public final class Main implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--data",
      paramLabel = "FOLDER",
      scope = ScopeType.INHERIT,
      description = "Where generated tables are kept between runs.")
  Path data = Path.of("target", "sample-data");

  @Option(
      names = "--scale",
      paramLabel = "SCALE",
      description = "SSB's scale: six million fact rows for each unit.")
  double scale = 1;

  @Option(
      names = "--suite-scale",
      paramLabel = "SCALE",
      description = "The scale of TPC-H and TPC-DS.")
  double suiteScale = 1;

  @Option(
      names = "--seed",
      paramLabel = "SEED",
      description = "Draws the literals and the new shapes.")
  long seed = 1;

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "PART",
      description = "Leave out any of ssb, tpch, tpcds and foodmart.")
  Set<Suite> skipped = EnumSet.noneOf(Suite.class);

  @Option(
      names = "--brief",
      description = "Run few rounds. This checks the answers, but the times are of a cold JVM.")
  boolean brief;

  final PrintStream out;
  final PrintStream log;

  Main(PrintStream out, PrintStream log) {
    this.out = out;
    this.log = log;
  }

  public static void main(String[] args) {
    System.exit(
        new Main(new PrintStream(System.out, true, UTF_8), new PrintStream(System.err, true, UTF_8))
            .run(args));
  }

  int run(String... args) {
    return new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).execute(args);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    List<Measurement> measurements = new ArrayList<>();
    List<SuiteResult> results = new ArrayList<>();
    for (Suite suite : Suite.values()) {
      if (skipped.contains(suite)) {
        continue;
      }
      log.println(suite.title(suite == Suite.SSB ? scale : suiteScale));
      if (suite == Suite.SSB) {
        try (Engines engines = new Engines(SampleFiles.generate(new Ssb(), scale, data))) {
          measurements.addAll(new SsbRace(engines, suite.title(scale), seed, brief, log).run());
        }
      } else {
        try (SuiteRunner runner = new SuiteRunner(suite, suiteScale, data)) {
          runner.buildModels().forEach(log::println);
          results.add(
              runner.run(
                  suite.sample().queries(),
                  brief ? 0 : SuiteRunner.TIMED_RUNS,
                  outcome -> {
                    if (outcome.isFault()) {
                      log.println(outcome);
                    }
                  }));
        }
      }
    }
    out.print(Report.markdown(measurements, results));
    return results.stream().allMatch(SuiteResult::passed) ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
