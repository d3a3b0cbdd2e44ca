package io.halite.benchmark;

import io.halite.sample.Sample.Query;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "suite",
    description = "Compare each query of one suite with DuckDB, and say how it was answered.",
    showDefaultValues = true)
final class SuiteCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @ParentCommand
  Main parent;

  @Parameters(paramLabel = "SUITE", description = "ssb, tpch, tpcds or foodmart.")
  Suite suite = Suite.SSB;

  @Option(names = "--scale", paramLabel = "SCALE", description = "The suite's scale factor.")
  double scale = 0.01;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Run only these queries.")
  List<String> names = new ArrayList<>();

  @Option(names = "--every", paramLabel = "N", description = "Run only every Nth query.")
  int stride = 1;

  @Option(
      names = "--no-models",
      description = "Build no model, so that every query reads the sources.")
  boolean noModels;

  @Option(names = "--quiet", description = "List only the queries that differ or fail.")
  boolean quiet;

  @Option(names = "--explain", description = "Print the SQL and the plan of each query listed.")
  boolean explain;

  @Override
  public Integer call() throws IOException, SQLException {
    List<Query> queries =
        suite.queries(Math.max(1, stride)).stream()
            .filter(query -> names.isEmpty() || names.contains(query.name()))
            .toList();
    if (queries.size() < names.size()) {
      parent.log.println("Some of " + names + " are not names of the suite's queries");
      return ExitCode.USAGE;
    }
    try (SuiteRunner runner = new SuiteRunner(suite, scale, parent.data)) {
      if (!noModels) {
        runner.buildModels().forEach(parent.out::println);
      }
      SuiteResult result =
          runner.run(
              queries,
              0,
              outcome -> {
                if (!quiet || outcome.isFault()) {
                  parent.out.println(outcome);
                  if (explain) {
                    parent.out.println(outcome.query().sql());
                    parent.out.println(runner.explain(outcome.query()));
                  }
                }
              });
      parent.out.println(result.summary());
      return result.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }
}
