package io.halite.differential;

import com.google.common.collect.Iterables;
import io.halite.differential.Tally.Event;
import io.halite.testing.Rows;
import io.halite.testing.Warehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a query with indexes on, with them off and on DuckDB, and compares the answers. */
final class Judge {
  /** {@code state} is empty unless the query failed. */
  private record Answer(Rows rows, String state, String message) {
    boolean failed() {
      return !state.isEmpty();
    }

    @Override
    public String toString() {
      return failed() ? state + " " + message : rows.types() + " " + rows;
    }
  }

  private interface Engine {
    Rows run(String sql, Object[] parameters) throws SQLException;
  }

  /** {@code tag} is that of the script's step that shows the fault. */
  record Fault(String tag, String description) {}

  /** Joins of crowds can give millions, and the heap must hold four answers at once. */
  private static final int MOST_ROWS = 500_000;

  private final Warehouse warehouse;
  private final Hazard hazard;
  private final Tally tally;
  private boolean wasCached;
  private String answeredBy = "";

  Judge(Warehouse warehouse, Hazard hazard, Tally tally) {
    this.warehouse = warehouse;
    this.hazard = hazard;
    this.tally = tally;
  }

  /** How the latest query was answered with indexes on; empty if it failed. */
  String answeredBy() {
    return answeredBy;
  }

  Optional<Fault> check(Query query) throws SQLException {
    warehouse.run("SET indexes = off");
    Answer off = ask(warehouse::run, query);
    warehouse.run("SET indexes = on");
    if (off.rows.values().size() > MOST_ROWS) {
      tally.count(Event.TOO_LARGE_TO_COMPARE);
      answeredBy = "";
      wasCached = false;
      return Optional.empty();
    }
    Answer first = ask(warehouse::run, query);
    noteHowAnswered(first);
    // A second run leaves its route to the shape's next literals.
    Answer on =
        !wasCached && agree(first, off, query) && answeredBy.equals("index")
            ? ask(warehouse::run, query)
            : first;

    Answer duckdb = ask(warehouse::duckdb, query);
    tally.count(Event.QUERIES);
    if (!on.rows.values().isEmpty()) {
      tally.count(Event.WITH_ROWS);
    }
    if (answeredBy.equals("index")) {
      tally.count(Event.FROM_AN_INDEX);
    } else if (answeredBy.equals("index+source")) {
      tally.count(Event.PARTLY_FROM_AN_INDEX);
    }
    String problem =
        agree(on, off, query)
            ? problemBesideDuckdb(query, off, duckdb)
            : "indexes change the answer";
    return problem.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Fault(
                off.state.equals(hazard.state) && !on.failed() ? "error " + off.state : "any",
                "%s%non (%s): %s%noff: %s%nDuckDB: %s"
                    .formatted(problem, answeredBy, on, off, duckdb)));
  }

  /** Whether the latest query took the route of an earlier one. */
  boolean wasCached() {
    return wasCached;
  }

  private void noteHowAnswered(Answer latest) throws SQLException {
    answeredBy = "";
    wasCached = false;
    if (latest.failed()) {
      return;
    }
    List<Object> how =
        warehouse
            .run("SELECT answered_by, route_cached, phrases_cached FROM sys.last_query")
            .values()
            .get(0);
    answeredBy = String.valueOf(how.get(0));
    wasCached = Boolean.TRUE.equals(how.get(1));
    if (wasCached) {
      tally.count(Event.ON_A_CACHED_ROUTE);
    }
    if (Boolean.TRUE.equals(how.get(2))) {
      tally.count(Event.FROM_KNOWN_PHRASES);
    }
  }

  private static boolean agree(Answer on, Answer off, Query query) {
    return on.state.equals(off.state)
        && on.rows.types().equals(off.rows.types())
        && on.rows.agreesWith(off.rows, query.ordered());
  }

  private String problemBesideDuckdb(Query query, Answer halite, Answer duckdb)
      throws SQLException {
    if (halite.failed()) {
      // A crowd's numbers are larger, so their products may overflow in any trial.
      // DuckDB's optimizer counts a product of columns with no NULL without computing it.
      boolean overflowsOnBoth =
          halite.state.equals(Hazard.OVERFLOW.state)
              && (duckdb.failed() ? duckdb : unoptimized(query)).message.contains("Overflow");
      if (!halite.state.equals(hazard.state) && !overflowsOnBoth) {
        return "an error that the query cannot raise";
      }
      if (duckdb.failed()) {
        return counted(Event.FAILED_ON_BOTH);
      }
      Query checked = query.withCheckedDivisors();
      if (failsWhenThorough(checked) || failsWhenThorough(checked.withDisjunctionsAsValues())) {
        return counted(Event.FAILED_ONLY_ON_HALITE);
      }
      // DuckDB stops at a join's empty side, and cannot run a correlated subquery by itself.
      return duckdb.rows.values().isEmpty() && isCorrelated(query)
          ? counted(Event.CUT_SHORT_BY_DUCKDB)
          : "an error that DuckDB does not raise";
    }
    if (duckdb.failed()) {
      return counted(Event.FAILED_ONLY_ON_DUCKDB);
    }
    if (halite.rows.agreesWith(duckdb.rows, query.ordered())) {
      return "";
    }
    if (roundedByDuckdb(halite.rows.types(), duckdb.rows.types())
        || agreesWithScaleKept(query, halite)) {
      return counted(Event.ROUNDED_BY_DUCKDB);
    }
    for (Query same : List.of(query, query.withEmptinessTested(), query.withWideDecimals())) {
      Answer second = unoptimized(same);
      if (!second.failed() && halite.rows.agreesWith(second.rows, query.ordered())) {
        return counted(Event.DUCKDB_DISAGREED_WITH_ITSELF);
      }
    }
    return "other rows than DuckDB's";
  }

  /**
   * Halite runs a subquery for each row of the block whose columns it reads, or once if there is
   * none, even if no row needs it. DuckDB does so only sometimes.
   */
  private boolean failsWhenThorough(Query query) throws SQLException {
    for (Query part :
        Iterables.concat(
            List.of(query, query.withVaryingScalars()),
            query.subqueries(),
            query.subqueriesForEachRow(),
            query.joins())) {
      Answer answer = unoptimized(part);
      if (answer.failed() && !answer.message.matches(".*(Binder|Catalog|Parser) Error.*")) {
        return true;
      }
    }
    return false;
  }

  private boolean isCorrelated(Query query) {
    return query.subqueries().stream()
        .anyMatch(part -> ask(warehouse::duckdb, part).message.contains("Binder Error"));
  }

  /**
   * Where a DECIMAL(38) meets a greater scale, DuckDB drops digits and Halite keeps them. There,
   * {@code SELECT 1::DECIMAL(38) UNION SELECT 2.50} gives 1 and 3.
   */
  private static boolean roundedByDuckdb(List<String> halite, List<String> duckdb) {
    return IntStream.range(0, Math.min(halite.size(), duckdb.size()))
        .anyMatch(
            i ->
                duckdb.get(i).startsWith("DECIMAL(38")
                    && scale(duckdb.get(i)) < scale(halite.get(i)));
  }

  /** The types do not show such rounding where it feeds an AVG or a comparison. */
  private boolean agreesWithScaleKept(Query query, Answer halite) {
    return Stream.of(
            query.withScaleKept(), query.withScaleOfSumsKept(), query.withScaleOfCastsKept())
        .map(same -> ask(warehouse::duckdb, same))
        .anyMatch(
            scaled -> !scaled.failed() && halite.rows.agreesWith(scaled.rows, query.ordered()));
  }

  private static int scale(String type) {
    int slash = type.indexOf('/');
    return slash < 0 ? 0 : Integer.parseInt(type.substring(slash + 1));
  }

  private String counted(Event event) {
    tally.count(event);
    return "";
  }

  /**
   * The second setting avoids a faulty kernel. In DuckDB 2.0.0 this counts 88 rows of 100: {@code
   * SELECT COUNT(*) FILTER (WHERE a > b) FROM (SELECT (2 + range % 3)::HUGEINT a, (range %
   * 2)::HUGEINT b FROM range(100))}.
   */
  private Answer unoptimized(Query query) throws SQLException {
    warehouse.duckdb("PRAGMA disable_optimizer; SET debug_verify_vector = 'dictionary_expression'");
    Answer answer = ask(warehouse::duckdb, query);
    warehouse.duckdb("PRAGMA enable_optimizer; RESET debug_verify_vector");
    return answer;
  }

  private static Answer ask(Engine engine, Query query) {
    try {
      return new Answer(engine.run(query.sql(), query.parameters().toArray()), "", "");
    } catch (SQLException failure) {
      return new Answer(
          new Rows(List.of(), List.of()),
          failure.getSQLState() == null ? "error" : failure.getSQLState(),
          String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    }
  }
}
