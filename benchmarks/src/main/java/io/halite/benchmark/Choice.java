package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.halite.Halite;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import io.halite.sample.Star;
import io.halite.sample.Star.Measure;
import io.halite.sample.StarQuery;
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
 * database with one layout. The tables are so small that only planning counts.
 */
final class Choice {
  private static final int DIMENSIONS_PER_MODEL = 3;
  private static final double SCALE = 0.001;

  private final Engines engines;
  private final Random random;
  private final Workload workload;
  private final Star star;
  private final List<String> dimensions;
  private final Literals literals;
  private final int models;
  private final int warmUp;
  private final int timed;

  static void measure(Run run) throws IOException, SQLException {
    for (Workload workload :
        List.of(Workloads.SSB, Workloads.TPCH, Workloads.SKEWED, Workloads.FLIGHTS)) {
      if (run.wants(workload.name())) {
        try (Engines engines = run.open(workload.sample().apply(run), SCALE)) {
          new Choice(engines, workload, run).run().forEach(run::report);
        }
      }
    }
  }

  private Choice(Engines engines, Workload workload, Run run) throws SQLException {
    this.engines = engines;
    this.workload = workload;
    random = run.random();
    star = workload.star();
    dimensions = run.brief() ? some(workload.dimensions(), 4, random) : workload.dimensions();
    literals = new Literals(star, dimensions, engines.duckdb, StarQuery::sql);
    models = run.brief() ? 3 : 100;
    warmUp = run.brief() ? 0 : 3000;
    timed = run.brief() ? 3 : 500;
  }

  private List<Row> run() throws IOException, SQLException {
    Set<Set<String>> seen = new HashSet<>();
    List<List<String>> groups = new ArrayList<>();
    while (groups.size() < models) {
      List<String> group = some(dimensions, DIMENSIONS_PER_MODEL, random);
      if (seen.add(Set.copyOf(group))) {
        groups.add(group);
      }
    }
    List<String> free = dimensions.subList(1, dimensions.size());
    String cube = listed(dimensions.subList(0, 1)) + ", CUBE(" + listed(free) + ")";
    try (Halite one = open("one", List.of(listed(dimensions)));
        Halite layouts = open("layouts", List.of(cube));
        Halite many = open("models", Lists.transform(groups, this::listed))) {
      return List.of(
          added(String.format(Locale.ROOT, "%,d layouts", 1 << free.size()), layouts, one, groups),
          added(models + " models", many, one, groups));
    }
  }

  private static List<String> some(List<String> names, int count, Random random) {
    List<String> shuffled = new ArrayList<>(names);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  private String listed(List<String> names) {
    return names.stream()
        .map(name -> star.computed().getOrDefault(name, name))
        .collect(joining(", "));
  }

  /** A database with a built model of the whole star for each GROUP BY clause. */
  private Halite open(String name, List<String> groupings) throws IOException, SQLException {
    String joins =
        star.lookups().stream()
            .map(lookup -> " JOIN " + lookup.table() + " ON " + lookup.condition())
            .collect(joining());
    Halite database = Halite.open(engines.scratch.resolve(name));
    try (Connection connection = database.getConnection()) {
      engines.files.createTables(connection);
      for (int i = 0; i < groupings.size(); i++) {
        SampleFiles.execute(
            connection,
            "CREATE MODEL m%s AS SELECT %s FROM %s GROUP BY %s"
                .formatted(i, star.measures().get(0).sql(), star.fact() + joins, groupings.get(i)));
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
        String sql = query(groups.get(random.nextInt(groups.size())), choice + " " + round);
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
            workload.name() + ": planning added by " + choice,
            Figure.milliseconds(Quantiles.median().compute(differences)))
        .atMost(0.5);
  }

  /** An alias of its own keeps it out of the plan cache. */
  private String query(List<String> group, String alias) {
    List<String> asked = some(group, 2, random);
    Measure measure = star.measures().get(0);
    return star.query(
            asked.subList(0, 1),
            List.of(new Measure('"' + alias + '"', measure.sql(), measure.type())),
            List.of(asked.get(1) + " = " + literals.draw(asked.get(1), 1, random).get(0)),
            "")
        .sql();
  }

  private static Answer fromIndex(Connection connection, String sql) throws SQLException {
    Answer answer = Answer.of(connection, sql);
    if (!LastQuery.of(connection).answeredBy().equals("index")) {
      throw new IllegalStateException("Not answered by an index: " + sql);
    }
    return answer;
  }
}
