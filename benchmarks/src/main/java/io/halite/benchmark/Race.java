package io.halite.benchmark;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Times queries on both engines, and compares the answers. The engines take turns on each query, so
 * that a busy machine slows both alike.
 */
final class Race {
  /** Rounds that are only there for the JIT compiler end early if the queries are slow. */
  private static final double MOST_MILLISECONDS_ALONE = 15_000;

  /**
   * How often to ask.
   *
   * @param alone rounds of Halite alone, since only a JVM needs that many to warm up
   * @param warmUp rounds of both engines that are checked and not timed
   */
  record Rounds(int alone, int warmUp, int timed) {}

  interface Contestant<Q> {
    Answer ask(Q query) throws IOException, SQLException;
  }

  private Race() {}

  /** One text on both engines, which Halite must answer in the way given. */
  static Times of(Engines engines, String sql, String answeredBy, Rounds rounds)
      throws IOException, SQLException {
    return of(engines, sql, sql, answeredBy, rounds);
  }

  /** The same, where DuckDB spells the query in another way. */
  static Times of(Engines engines, String ours, String theirs, String answeredBy, Rounds rounds)
      throws IOException, SQLException {
    return Times.mean(
        of(
                rounds,
                round -> Map.of("", ours),
                sql -> engines.ask(sql, answeredBy),
                sql -> Answer.of(engines.duckdb, theirs))
            .values());
  }

  /** The median times under each name, where {@code queries} gives a round's queries by name. */
  static <Q> Map<String, Times> of(
      Rounds rounds,
      IntFunction<Map<String, Q>> queries,
      Contestant<Q> halite,
      Contestant<Q> duckdb)
      throws IOException, SQLException {
    double spent = 0;
    for (int round = 0; round < rounds.alone && spent < MOST_MILLISECONDS_ALONE; round++) {
      for (Q query : queries.apply(round).values()) {
        spent += halite.ask(query).milliseconds();
      }
    }
    ListMultimap<String, Times> all = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (int round = 0; round < rounds.warmUp + rounds.timed; round++) {
      for (Map.Entry<String, Q> query : queries.apply(rounds.alone + round).entrySet()) {
        Answer expected = duckdb.ask(query.getValue());
        Answer actual = halite.ask(query.getValue());
        Engines.check(actual, expected, query.getValue());
        if (round >= rounds.warmUp) {
          all.put(query.getKey(), new Times(actual.milliseconds(), expected.milliseconds()));
        }
      }
    }
    Map<String, Times> medians = new LinkedHashMap<>();
    all.keySet().forEach(name -> medians.put(name, median(all.get(name))));
    return medians;
  }

  static Times median(List<Times> runs) {
    return new Times(
        Quantiles.median().compute(runs.stream().map(Times::halite).toList()),
        Quantiles.median().compute(runs.stream().map(Times::duckdb).toList()));
  }
}
