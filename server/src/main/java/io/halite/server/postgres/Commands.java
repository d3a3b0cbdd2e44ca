package io.halite.server.postgres;

import io.halite.engine.expr.Expr.Literal;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts a portal's statement: those about the connection itself here, and any other in the engine.
 */
final class Commands {
  private static final Set<String> ENDING_FAILURE = Set.of("COMMIT", "END", "ROLLBACK", "ABORT");

  private final Backend backend;
  private final Holdings holdings;
  private final Transaction transaction;
  private final EngineStatements engine;
  private final ParameterCommands parameters;
  private final CursorCommands cursors;

  Commands(Backend backend, Holdings holdings, Transaction transaction, Outbox out) {
    this.backend = backend;
    this.holdings = holdings;
    this.transaction = transaction;
    engine = new EngineStatements(backend, transaction, out);
    parameters = new ParameterCommands(backend.sessionParameters(), transaction, engine);
    cursors = new CursorCommands(backend, holdings, transaction, engine);
  }

  void checkAllowed(ClientSql statement) {
    if (!ENDING_FAILURE.contains(statement.verb())) {
      transaction.checkNotFailed();
    }
  }

  /** A statement's columns, as far as they can be known with no effect on anything. */
  List<Column> columns(ClientSql statement, List<@Nullable Literal> placeholders) {
    checkAllowed(statement);
    if (statement.isDescribable()) {
      return backend.newStatement().describe(statement.sql(), placeholders).columns();
    }
    if (!statement.onlyReads() && !statement.verb().equals("FETCH")) {
      return List.of();
    }
    List<@Nullable Literal> nulls = Collections.nCopies(placeholders.size(), null);
    try (Result result = start(statement, nulls).result()) {
      return result.columns();
    }
  }

  /** The types that the places of a statement's parameters imply. */
  List<DataType> impliedTypes(ClientSql statement, List<@Nullable Literal> placeholders) {
    ClientSql query = statement;
    CommandWords words = new CommandWords(statement);
    if (statement.verb().equals("DECLARE")) {
      words.name();
      CursorCommands.readOptions(words);
      query = words.rest();
    }
    return query.isQuery() || !placeholders.isEmpty()
        ? backend.newStatement().describe(query.sql(), placeholders).parameters()
        : List.of();
  }

  Portal.Run start(ClientSql statement, List<@Nullable Literal> values) {
    checkAllowed(statement);
    if (statement.isQuery()) {
      return engine.start(statement, values);
    }
    CommandWords words = new CommandWords(statement);
    return switch (statement.verb()) {
      case "BEGIN", "START" -> Portal.Run.done(begin(words, statement.verb().equals("START")));
      case "COMMIT", "END" -> Portal.Run.done(end(words, true));
      case "ROLLBACK", "ABORT" -> Portal.Run.done(end(words, false));
      case "SAVEPOINT" -> done(statement, () -> transaction.savepoint(words.lastName()));
      case "RELEASE" -> done(statement, () -> transaction.release(savepoint(words)));
      // The engine reads Spark's properties, whose names keep their case.
      case "SET" ->
          words.accept("SPARK", ".")
              ? engine.start(statement, values)
              : done(statement, () -> parameters.set(words));
      case "RESET" -> done(statement, () -> parameters.reset(words));
      case "SHOW" -> parameters.show(statement, words);
      case "DISCARD" -> Portal.Run.done(discard(words));
      case "DEALLOCATE" -> Portal.Run.done(deallocate(words));
      case "DECLARE" -> cursors.declare(words, values);
      case "FETCH" -> cursors.fetch(words);
      case "CLOSE" -> Portal.Run.done(cursors.close(words));
      // Pools send it to clean a connection, and there is nothing to listen to.
      case "UNLISTEN" -> Portal.Run.done("UNLISTEN");
      default -> engine.start(statement, values);
    };
  }

  private static Portal.Run done(ClientSql statement, Runnable command) {
    command.run();
    return Portal.Run.done(statement.verb());
  }

  private String begin(CommandWords words, boolean standard) {
    words.acceptAny("TRANSACTION", "WORK");
    Map<String, String> modes = ParameterCommands.modes(words);
    transaction.begin();
    modes.forEach((name, value) -> transaction.set(name, value, true));
    return standard ? "START TRANSACTION" : "BEGIN";
  }

  private String end(CommandWords words, boolean commit) {
    words.acceptAny("TRANSACTION", "WORK");
    if (!commit && words.accept("TO")) {
      transaction.rollBackTo(savepoint(words));
      return "ROLLBACK";
    }
    words.accept("AND", "NO", "CHAIN");
    words.end();
    return transaction.end(commit);
  }

  private static String savepoint(CommandWords words) {
    words.accept("SAVEPOINT");
    return words.lastName();
  }

  private String discard(CommandWords words) {
    String what = words.expect("ALL", "PLANS", "SEQUENCES", "TEMPORARY", "TEMP");
    words.end();
    if (what.equals("ALL")) {
      // A rollback would bring back the settings of the connection's last borrower.
      transaction.checkNotOpen("DISCARD ALL");
      transaction.resetAll();
      holdings.closeStatements();
      holdings.closePortals(portal -> true);
    }
    return "DISCARD " + what;
  }

  private String deallocate(CommandWords words) {
    words.accept("PREPARE");
    if (words.accept("ALL")) {
      words.end();
      holdings.closeStatements();
      return "DEALLOCATE ALL";
    }
    String name = words.lastName();
    holdings.statement(name);
    holdings.closeStatement(name);
    return "DEALLOCATE";
  }
}
