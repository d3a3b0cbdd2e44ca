package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.halite.benchmark.Outcome.Verdict;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.Sample.Query;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives Halite and DuckDB the same queries over the same files. One failure stops nothing. */
final class SuiteRunner implements AutoCloseable {
  static final int TIMED_RUNS = 3;

  /** A mean over this many queries is steady with one timed run of each. */
  private static final int MANY_QUERIES = 1000;

  private static final int TIMEOUT_SECONDS = 60;

  private final String title;
  final Engines engines;
  private final Map<String, Long> factRows = new HashMap<>();
  private final List<String> modelErrors = new ArrayList<>();

  SuiteRunner(Suite suite, double scale, Path data) throws IOException, SQLException {
    title = suite.title(scale);
    engines = new Engines(SampleFiles.generate(suite.sample(), suite.hasScale() ? scale : 1, data));
    for (String model : suite.sample().models()) {
      String fact =
          new ObjectMapper()
              .readTree(engines.files.modelFile(model).toFile())
              .path("fact")
              .asText();
      factRows.put(fact, Answer.of(engines.duckdb, "SELECT COUNT(*) FROM " + fact).number(0));
    }
  }

  /** Builds the sample's models, and returns the errors of those that failed. */
  List<String> buildModels() {
    for (String model : engines.files.sample().models()) {
      try {
        engines.files.buildModel(engines.halite, model);
      } catch (SQLException e) {
        modelErrors.add("Model " + model + " was not built: " + describe(e));
      }
    }
    return List.copyOf(modelErrors);
  }

  /**
   * Checks each query once.
   *
   * @param timedRuns how many more runs give the median time; with none, the check's time is used
   */
  SuiteResult run(List<Query> queries, int timedRuns, Consumer<Outcome> listener) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Query query : queries) {
      Outcome outcome =
          run(query, queries.size() > MANY_QUERIES ? Math.min(1, timedRuns) : timedRuns);
      listener.accept(outcome);
      outcomes.add(outcome);
    }
    return new SuiteResult(title, outcomes, factRows, List.copyOf(modelErrors));
  }

  String explain(Query query) {
    try {
      return Answer.of(engines.halite, "EXPLAIN " + query.sql()).rows().stream()
          .map(row -> String.valueOf(row[0]))
          .collect(joining("\n"));
    } catch (SQLException e) {
      return describe(e);
    }
  }

  private Outcome run(Query query, int timedRuns) {
    Answer expected;
    try {
      expected = ask(engines.duckdb, query.sql());
    } catch (SQLException e) {
      return Outcome.failed(query, Verdict.SKIPPED, String.valueOf(e.getMessage()));
    }
    try {
      Answer actual = ask(engines.halite, query.sql());
      LastQuery how = LastQuery.of(engines.halite);
      Optional<String> difference = difference(query.sql(), actual, expected);
      if (timedRuns > 0 && difference.isEmpty()) {
        expected = Answer.median(engines.duckdb, query.sql(), timedRuns);
        actual = Answer.median(engines.halite, query.sql(), timedRuns);
      }
      return new Outcome(
          query,
          difference.isEmpty() ? Verdict.SAME : Verdict.DIFFERENT,
          how,
          actual.rows().size(),
          actual.milliseconds(),
          expected.milliseconds(),
          difference.orElse(""));
    } catch (SQLException e) {
      return Outcome.failed(query, Verdict.ERROR, describe(e));
    }
  }

  /**
   * ORDER BY leaves ties open, and with LIMIT they decide which rows come at all. So ordered
   * answers that differ are asked for again with every tie broken.
   */
  private Optional<String> difference(String sql, Answer actual, Answer expected)
      throws SQLException {
    Ordering ordering = Ordering.of(sql);
    if (!ordering.isOrdered()) {
      return actual.differenceInAnyOrder(expected);
    }
    Optional<String> inOrder = actual.differenceInOrder(expected);
    boolean mayBeTies =
        inOrder.isPresent()
            && actual.rows().size() == expected.rows().size()
            && (ordering.isLimited() || actual.differenceInAnyOrder(expected).isEmpty());
    if (!mayBeTies) {
      return inOrder;
    }
    String total = ordering.breakingTies(expected.rows().get(0).length);
    return ask(engines.halite, total).differenceInOrder(ask(engines.duckdb, total));
  }

  private static Answer ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      return Answer.of(statement, sql);
    }
  }

  private static String describe(SQLException failure) {
    return failure.getSQLState() + " " + failure.getMessage();
  }

  @Override
  public void close() throws IOException, SQLException {
    engines.close();
  }
}
