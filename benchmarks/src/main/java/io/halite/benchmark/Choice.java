package io.halite.benchmark;

import com.google.common.math.Quantiles;
import io.halite.Halite;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * What a wide choice adds to a query that is not in the plan cache. The same queries go to a
 * database with one layout. The table is so small that only planning counts.
 */
final class Choice {

  private static final int DIMENSIONS_PER_MODEL = 3;

  private final Engines engines;
  private final Random random;

  private final List<String> columns;
  private final int models;
  private final int warmUp;
  private final int timed;

  static void measure(Run run) throws IOException, SQLException {

    try (Engines engines = run.open(new Choices(), 1)) {
      new Choice(engines, run.random(), run.brief()).run().forEach(run::report);
    }
  }

  private Choice(Engines engines, Random random, boolean brief) {
    this.engines = engines;
    this.random = random;
    columns = brief ? Choices.DIMENSIONS.subList(0, 4) : Choices.DIMENSIONS;
    models = brief ? 3 : 100;
    warmUp = brief ? 0 : 3000;
    timed = brief ? 3 : 500;
  }

  private List<Row> run() throws IOException, SQLException {
    Set<Set<String>> seen = new HashSet<>();
    List<List<String>> groups = new ArrayList<>();
    while (groups.size() < models) {
      List<String> group = some(columns, DIMENSIONS_PER_MODEL);
      if (seen.add(Set.copyOf(group))) {
        groups.add(group);
      }
    }
    String all = String.join(", ", columns);
    try (Halite one = open("one", List.of(all));
        Halite layouts = open("layouts", List.of("amount % 2, CUBE(" + all + ")"));
        Halite many = open("models", groups.stream().map(g -> String.join(", ", g)).toList())) {
      return List.of(
          added(
              String.format(Locale.ROOT, "%,d layouts", 1 << columns.size()), layouts, one, groups),
          added(models + " models of one table", many, one, groups));
    }
  }

  private List<String> some(List<String> names, int count) {
    List<String> shuffled = new ArrayList<>(names);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  /** A database with a built model for each GROUP BY clause. */
  private Halite open(String name, List<String> groupings) throws IOException, SQLException {
    Halite database = Halite.open(engines.scratch.resolve(name));
    try (Connection connection = database.getConnection()) {
      engines.files.createTables(connection);
      for (int i = 0; i < groupings.size(); i++) {
        SampleFiles.execute(
            connection,
            "CREATE MODEL m"
                + i
                + " AS SELECT SUM(amount) FROM choices GROUP BY "
                + groupings.get(i));
        SampleFiles.execute(connection, "BUILD MODEL m" + i);
      }
    }
    return database;
  }

  private Row added(String choice, Halite wide, Halite narrow, List<List<String>> groups)
      throws SQLException {
    List<Double> differences = new ArrayList<>();
    Map<String, Answer> answers = new LinkedHashMap<>();
    try (Connection choosing = wide.getConnection();
        Connection plain = narrow.getConnection()) {
      for (int round = 0; round < warmUp + timed; round++) {
        List<String> asked = some(groups.get(random.nextInt(groups.size())), 2);
        // A name of its own keeps it out of the plan cache.
        String sql =
            String.format(
                "SELECT %1$s, SUM(amount) AS \"%3$s %4$s\" FROM choices WHERE %2$s = 1 GROUP BY %1$s",
                asked.get(0), asked.get(1), choice, round);
        Answer answer = fromIndex(choosing, sql);
        double difference = answer.milliseconds() - fromIndex(plain, sql).milliseconds();
        if (round >= warmUp) {
          answers.put(sql, answer);
          differences.add(difference);
        }
      }
    }
    // Only now, or the query after DuckDB's would be the one that finds the processor's caches
    // cold.
    for (Map.Entry<String, Answer> answer : answers.entrySet()) {
      Engines.check(answer.getValue(), Answer.of(engines.duckdb, answer.getKey()), answer.getKey());
    }
    return Row.of(
            "Planning added by " + choice,
            Figure.milliseconds(Quantiles.median().compute(differences)))
        .atMost(0.5);
  }

  private static Answer fromIndex(Connection connection, String sql) throws SQLException {
    Answer answer = Answer.of(connection, sql);
    if (!LastQuery.of(connection).answeredBy().equals("index")) {
      throw new IllegalStateException("Not answered by an index: " + sql);
    }
    return answer;
  }
}
