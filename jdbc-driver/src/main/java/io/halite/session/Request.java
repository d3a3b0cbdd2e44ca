package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.Times;
import io.halite.session.settings.Settings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement to run, with the settings as they were when it started.
 *
 * @param startMicros the statement's CURRENT_TIMESTAMP
 */
record Request(
    Session session,
    Settings settings,
    String sql,
    List<@Nullable Literal> parameters,
    Execution execution,
    Clearance clearance,
    long startMicros,
    long startNanos) {
  static Request startingNow(
      Session session, String sql, List<@Nullable Literal> parameters, Execution execution) {
    return startingNow(session, sql, parameters, execution, new Clearance(session));
  }

  static Request startingNow(
      Session session,
      String sql,
      List<@Nullable Literal> parameters,
      Execution execution,
      Clearance clearance) {
    long micros = Times.micros(Instant.now());
    return new Request(
        session,
        session.settings(),
        sql,
        parameters,
        execution,
        clearance,
        micros,
        System.nanoTime());
  }

  /** The request for a query inside this statement, which no warning could follow if partial. */
  Request withSql(String query) {
    Settings whole = settings.withScans(settings.scans().whole());
    return new Request(
        session, whole, query, parameters, execution, clearance, startMicros, startNanos);
  }

  Database database() {
    return session.database();
  }

  Catalog catalog() {
    return session.database().catalog();
  }
}
