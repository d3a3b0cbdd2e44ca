package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Stores each measure by day, and rolls it up over the year. */
final class Measures implements Benchmark {
  private static final int CUBE_RUNS = 41;
  private static final int SOURCE_RUNS = 3;

  /**
   * One measure. Every query gives one number.
   *
   * @param stored what the model stores by {@code keys}
   * @param peerStored the nearest that DuckDB has, which cannot be rolled up
   * @param exact DuckDB's query for the true answer
   * @param tolerance the share of that by which Halite's may differ
   */
  private record Case(
      String name,
      String stored,
      String keys,
      String query,
      String peerStored,
      String peer,
      String exact,
      double tolerance) {
    static Case exact(String name, String aggregate) {
      return estimate(name, aggregate, aggregate, aggregate, 1e-9);
    }

    static Case estimate(String name, String ours, String theirs, String exact, double tolerance) {
      return new Case(name, ours, "day", over(ours), theirs, over(theirs), over(exact), tolerance);
    }

    Case asking(String newKeys, String ours, String theirs) {
      return new Case(name, stored, newKeys, over(ours), peerStored, theirs, theirs, tolerance);
    }

    private static String over(String aggregate) {
      return "SELECT " + aggregate + " FROM visits";
    }
  }

  private static final List<Case> CASES =
      List.of(
          Case.exact("COUNT(DISTINCT) of INTEGER", "COUNT(DISTINCT account)"),
          Case.exact("COUNT(DISTINCT) of BIGINT", "COUNT(DISTINCT visitor)"),
          Case.exact("COUNT(DISTINCT) of text", "COUNT(DISTINCT login)"),
          Case.exact("INTERSECT_COUNT", "COUNT(DISTINCT visitor)")
              .asking(
                  "day, channel",
                  "INTERSECT_COUNT(visitor, channel, ARRAY['web', 'app'])",
                  "SELECT COUNT(*) FROM (SELECT visitor FROM visits WHERE channel = 'web'"
                      + " INTERSECT SELECT visitor FROM visits WHERE channel = 'app')"),
          Case.estimate(
              "APPROX_COUNT_DISTINCT",
              "APPROX_COUNT_DISTINCT(visitor)",
              "APPROX_COUNT_DISTINCT(visitor)",
              "COUNT(DISTINCT visitor)",
              0.05),
          // For these waits, a rank that is off by 0.033 is a value that is off by a tenth.
          Case.estimate(
              "PERCENTILE_APPROX",
              "APPROX_QUANTILE(wait, 0.5)",
              "APPROX_QUANTILE(wait, 0.5)",
              "MEDIAN(wait)",
              0.1),
          Case.estimate(
              "APPROX_TOP_K",
              "APPROX_TOP_K(page, 10)[1]",
              "APPROX_TOP_K(page, 10)[1]",
              "MODE(page)",
              0),
          Case.exact("STDDEV", "STDDEV(wait)"),
          Case.exact("CORR", "CORR(wait, wait + amount)"),
          Case.estimate(
              "COLLECT_SET",
              "CARDINALITY(COLLECT_SET(page % 200))",
              "LEN(LIST(DISTINCT page % 200))",
              "COUNT(DISTINCT page % 200)",
              0),
          Case.estimate("SUM_LC", "SUM_LC(amount, day)", "SUM(amount)", "SUM(amount)", 0)
              .asking(
                  "day",
                  "SUM_LC(amount, day)",
                  "SELECT SUM(amount) FROM visits WHERE day = (SELECT MAX(day) FROM visits)"));

  private final Visits visits;
  private final List<Case> cases;

  /** For the cube against DuckDB, or 0 for none. */
  private final double target;

  Measures() {
    this(new Visits(), CASES, 0);
  }

  private Measures(Visits visits, List<Case> cases, double target) {
    this.visits = visits;
    this.cases = cases;
    this.target = target;
  }

  /** Only the exact distinct counts, of five times as many ids. */
  static Measures ofManyIds() {
    List<Case> counts = CASES.stream().filter(c -> c.name.startsWith("COUNT(DISTINCT)")).toList();
    return new Measures(Visits.byManyVisitors(), counts, 20);
  }

  @Override
  public void run(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(visits, 1)) {
      for (Case each : cases) {
        if (run.wants(each.name)) {
          race(run, each, engines);
        }
      }
    }
  }

  private void race(Run run, Case each, Engines engines) throws SQLException {
    String from = " FROM visits GROUP BY " + each.keys;
    SampleFiles.execute(
        engines.halite,
        "CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT " + each.stored + from);
    double build = engines.time("BUILD MODEL m");
    double peerBuild = Answer.of(engines.duckdb, "SELECT " + each.peerStored + from).milliseconds();

    int sourceRuns = run.repeats(SOURCE_RUNS);
    Answer exact = Answer.of(engines.duckdb, each.exact);
    double peer = Answer.median(engines.duckdb, each.peer, sourceRuns).milliseconds();
    double cube = time(each, engines, "index", run.repeats(CUBE_RUNS), exact);
    SampleFiles.execute(engines.halite, "DROP MODEL m");
    double source = time(each, engines, "source", sourceRuns, exact);
    Row onCube = Row.times(each.name + ", on the cube", cube, peer);
    run.report(target > 0 ? onCube.atLeast(target) : onCube);
    run.report(Row.times(each.name + ", on the source", source, peer));
    // DuckDB's GROUP BY keeps no states and writes no file, so this pair has no ratio.
    run.report(
        new Row(
            each.name + ", build",
            Figure.milliseconds(build),
            Figure.milliseconds(peerBuild),
            null,
            null));
  }

  private static double time(Case each, Engines engines, String answeredBy, int runs, Answer exact)
      throws SQLException {
    Answer answer = engines.median(each.query, answeredBy, runs);
    double expected = Double.parseDouble(exact.text(0));
    if (!(Math.abs(Double.parseDouble(answer.text(0)) - expected) <= each.tolerance * expected)) {
      throw new IllegalStateException(
          "Wrong answer, " + answer.text(0) + " for " + exact.text(0) + ": " + each.query);
    }
    return answer.milliseconds();
  }
}
