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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * What a wide choice adds to a query that is not in the plan cache, beside a database with one
 * layout. Each dimension is cut into two halves, so that thousands of layouts can be built from any
 * number of facts, and reading one takes as long as reading another.
 */
final class Choice {
  private static final int DIMENSIONS_PER_MODEL = 3;
  private static final int DRAWS_FOR_A_MEDIAN = 101;

  private final Engines engines;
  private final Random random;
  private final Workload workload;
  private final Star star;
  private final Measure measure;
  private final List<String> dimensions;
  private final int models;
  private final int warmUp;
  private final int timed;

  static Benchmark at(ToDoubleFunction<Workload> scale) {
    return run -> {
      for (Workload workload :
          List.of(Workloads.SSB, Workloads.TPCH, Workloads.SKEWED, Workloads.FLIGHTS)) {
        if (run.wants(workload.name())) {
          try (Engines engines =
              run.open(workload.sample().apply(run), scale.applyAsDouble(workload))) {
            new Choice(engines, workload, run).run(run);
          }
        }
      }
    };
  }

  private Choice(Engines engines, Workload workload, Run run) throws SQLException {
    this.engines = engines;
    this.workload = workload;
    random = run.random();
    dimensions = run.brief() ? some(workload.dimensions(), 4) : workload.dimensions();
    star = halved(workload.star());
    measure = star.measures().get(0);
    models = run.brief() ? 3 : 100;
    warmUp = run.brief() ? 0 : 3000;
    timed = run.brief() ? 3 : 500;
  }

  private Star halved(Star whole) throws SQLException {
    Literals literals = new Literals(whole, dimensions, engines.duckdb, StarQuery::sql);
    Map<String, String> halves = new HashMap<>();
    for (String name : dimensions) {
      halves.put(
          name,
          "CASE WHEN %s < %s THEN 'low' ELSE 'high' END"
              .formatted(
                  whole.computed().getOrDefault(name, name),
                  literals.draw(name, DRAWS_FOR_A_MEDIAN, random).get(DRAWS_FOR_A_MEDIAN / 2)));
    }
    return new Star(whole.fact(), whole.lookups(), halves, whole.measures());
  }

  private void run(Run run) throws IOException, SQLException {
    Set<Set<String>> seen = new HashSet<>();
    List<List<String>> groups = new ArrayList<>();
    while (groups.size() < models) {
      List<String> group = some(dimensions, DIMENSIONS_PER_MODEL);
      if (seen.add(Set.copyOf(group))) {
        groups.add(group);
      }
    }
    SampleFiles.execute(
        engines.duckdb,
        "CREATE TABLE summary AS " + star.query(dimensions, List.of(measure), List.of(), "").sql());
    define(engines.halite, List.of(listed(groups.get(0))));
    List<String> free = dimensions.subList(1, dimensions.size());
    String cube = listed(dimensions.subList(0, 1)) + ", CUBE(" + listed(free) + ")";
    String layouts = String.format(Locale.ROOT, "%,d layouts", 1 << free.size());
    run.report(added(layouts, List.of(cube), groups));
    run.report(added(models + " models", Lists.transform(groups, this::listed), groups));
  }

  private List<String> some(List<String> names, int count) {
    List<String> shuffled = new ArrayList<>(names);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, count);
  }

  private String listed(List<String> names) {
    return names.stream().map(star.computed()::get).collect(joining(", "));
  }

  /** Builds a model of the whole star, in yearly segments, for each GROUP BY clause. */
  private void define(Connection connection, List<String> groupings) throws SQLException {
    String joins =
        star.lookups().stream()
            .map(lookup -> " JOIN " + lookup.table() + " ON " + lookup.condition())
            .collect(joining());
    for (int i = 0; i < groupings.size(); i++) {
      SampleFiles.execute(
          connection,
          "CREATE MODEL m%s PARTITION BY %s EVERY YEAR AS SELECT %s FROM %s GROUP BY %s"
              .formatted(
                  i, workload.partition(), measure.sql(), star.fact() + joins, groupings.get(i)));
      SampleFiles.execute(connection, "BUILD MODEL m" + i);
    }
  }

  /** The database with one layout can answer only for the first group. */
  private Row added(String choice, List<String> groupings, List<List<String>> groups)
      throws IOException, SQLException {
    List<Double> differences = new ArrayList<>();
    Map<StarQuery, Answer> answers = new LinkedHashMap<>();
    try (Halite wide = Halite.open(engines.scratch.resolve(choice));
        Connection choosing = wide.getConnection()) {
      engines.files.createTables(choosing);
      define(choosing, groupings);
      for (int round = 0; round < warmUp + timed; round++) {
        String alias = choice + " " + round;
        StarQuery query = query(groups.get(random.nextInt(groups.size())), alias);
        Answer answer = fromIndex(choosing, query);
        Answer plain = fromIndex(engines.halite, query(groups.get(0), alias));
        if (round >= warmUp) {
          answers.put(query, answer);
          differences.add(answer.milliseconds() - plain.milliseconds());
        }
      }
    }
    // Only now, or the query after DuckDB's would be the one that finds the processor's caches
    // cold.
    for (Map.Entry<StarQuery, Answer> answer : answers.entrySet()) {
      StarQuery asked = answer.getKey();
      String sql =
          star.query(asked.groups(), List.of(measure), asked.filters(), "").sqlOver("summary");
      Engines.check(answer.getValue(), Answer.of(engines.duckdb, sql), asked);
    }
    return Row.of(
            workload.name() + ": planning added by " + choice,
            Figure.milliseconds(Quantiles.median().compute(differences)))
        .atMost(0.5);
  }

  /** An alias of its own keeps it out of the plan cache. */
  private StarQuery query(List<String> group, String alias) {
    List<String> asked = some(group, 2);
    return star.query(
        asked.subList(0, 1),
        List.of(new Measure('"' + alias + '"', measure.sql(), measure.type())),
        List.of(asked.get(1) + (random.nextBoolean() ? " = 'low'" : " = 'high'")),
        "");
  }

  private static Answer fromIndex(Connection connection, StarQuery query) throws SQLException {
    Answer answer = Answer.of(connection, query.sql());
    if (!LastQuery.of(connection).answeredBy().equals("index")) {
      throw new IllegalStateException("Not answered by an index: " + query.sql());
    }
    return answer;
  }
}
