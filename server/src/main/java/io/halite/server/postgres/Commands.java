package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.ServedStatement;
import io.halite.session.Result;
import io.halite.sql.StatementParser;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Starts a portal's statement: those about the connection itself here, and any other in the engine.
 */
final class Commands {
  private static final Set<String> ENDING_FAILURE = Set.of("COMMIT", "END", "ROLLBACK", "ABORT");

  private final Backend backend;
  private final Holdings holdings;
  private final Transaction transaction;
  private final SessionParameters parameters;
  private final Outbox out;

  Commands(Backend backend, Holdings holdings, Transaction transaction, Outbox out) {
    this.out = out;
    this.backend = backend;
    this.holdings = holdings;
    this.transaction = transaction;
    parameters = backend.sessionParameters();
  }

  void checkAllowed(ClientSql statement) {
    if (!ENDING_FAILURE.contains(statement.verb())) {
      transaction.checkNotFailed();
    }
  }

  /** A statement's columns, as far as they can be known with no effect on anything. */
  List<Column> columns(ClientSql statement, List<@Nullable Literal> placeholders) {
    checkAllowed(statement);
    if (statement.isQuery()) {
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

  /** The types that the places of a query's parameters imply; none for another statement. */
  List<DataType> impliedTypes(ClientSql statement, List<@Nullable Literal> placeholders) {
    ClientSql query = statement;
    CommandWords words = new CommandWords(statement);
    if (statement.verb().equals("DECLARE")) {
      words.name();
      readCursorOptions(words);
      query = words.rest();
    } else if (statement.verb().equals("EXPLAIN")) {
      words.accept("ANALYZE");
      query = words.rest();
    }
    return query.isQuery()
        ? backend.newStatement().describe(query.sql(), placeholders).parameters()
        : List.of();
  }

  Portal.Run start(ClientSql statement, List<@Nullable Literal> values) {
    checkAllowed(statement);
    if (statement.isQuery()) {
      return inEngine(statement, values);
    }
    CommandWords words = new CommandWords(statement);
    return switch (statement.verb()) {
      case "BEGIN", "START" -> Portal.Run.done(begin(words, statement.verb().equals("START")));
      case "COMMIT", "END" -> Portal.Run.done(end(words, true));
      case "ROLLBACK", "ABORT" -> Portal.Run.done(end(words, false));
      case "SAVEPOINT" -> done(statement, () -> transaction.savepoint(words.lastName()));
      case "RELEASE" -> done(statement, () -> transaction.release(savepoint(words)));
      // Spark's properties are the database's, and no transaction takes them back.
      case "SET" ->
          words.accept("SPARK", ".")
              ? inEngine(statement, values)
              : done(statement, () -> set(words));
      case "RESET" -> done(statement, () -> reset(words));
      case "SHOW" -> show(statement, words);
      case "DISCARD" -> Portal.Run.done(discard(words));
      case "DEALLOCATE" -> Portal.Run.done(deallocate(words));
      case "DECLARE" -> declare(words, values);
      case "FETCH" -> fetch(words);
      case "CLOSE" -> Portal.Run.done(close(words));
      // Pools send it to clean a connection, and there is nothing to listen to.
      case "UNLISTEN" -> Portal.Run.done("UNLISTEN");
      default -> inEngine(statement, values);
    };
  }

  private static Portal.Run done(ClientSql statement, Runnable command) {
    command.run();
    return Portal.Run.done(statement.verb());
  }

  private Portal.Run inEngine(ClientSql statement, List<@Nullable Literal> values) {
    String tag = statement.tag();
    if (!statement.onlyReads() && transaction.isReadOnly()) {
      // A misspelt SELECT deserves its own error.
      StatementParser.parse(statement.sql());
      throw ErrorCode.READ_ONLY.error("Cannot run " + tag + " in a read-only transaction");
    }
    if (transaction.isOpen() && !statement.onlyReads() && cannotBeLeftBehind(statement)) {
      StatementParser.parse(statement.sql());
      throw ErrorCode.ACTIVE_TRANSACTION.error(
          tag
              + " cannot run inside a transaction block, since ROLLBACK could not undo it;"
              + " turn autocommit on");
    }
    ServedStatement served = backend.newStatement();
    Result result = served.execute(statement.sql(), values);
    if (result.partial() != null) {
      out.warn(result.partial().message());
    }
    if (!statement.onlyReads()) {
      transaction.noteChange();
    }
    return new Portal.Run(result, rows -> statement.isQuery() ? "SELECT " + rows : tag, served);
  }

  /** Whether it would lose something or change who sees what, were it to outlive a rollback. */
  private static boolean cannotBeLeftBehind(ClientSql statement) {
    return switch (statement.verb()) {
      case "DROP", "ALTER", "THAW", "GRANT", "REVOKE", "ADVISE" -> true;
      case "CREATE" -> new CommandWords(statement).acceptAny("OR", "USER", "GROUP", "ROW") != null;
      default -> false;
    };
  }

  private String begin(CommandWords words, boolean standard) {
    words.acceptAny("TRANSACTION", "WORK");
    Map<String, String> modes = modes(words);
    transaction.begin();
    modes.forEach((name, value) -> transaction.set(name, value, true));
    return standard ? "START TRANSACTION" : "BEGIN";
  }

  /** A transaction's modes, as parameters. */
  private static Map<String, String> modes(CommandWords words) {
    Map<String, String> modes = new HashMap<>();
    while (!words.atEnd()) {
      String mode =
          words.expect(
              "ISOLATION LEVEL", "READ ONLY", "READ WRITE", "DEFERRABLE", "NOT DEFERRABLE");
      if (mode.startsWith("ISOLATION")) {
        String level =
            words.expect("READ COMMITTED", "READ UNCOMMITTED", "REPEATABLE READ", "SERIALIZABLE");
        modes.put(SessionParameters.ISOLATION, Names.fold(level));
      } else if (mode.startsWith("READ")) {
        modes.put(SessionParameters.READ_ONLY, mode.endsWith("ONLY") ? "on" : "off");
      }
      words.accept(",");
    }
    return modes;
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

  private void set(CommandWords words) {
    if (words.accept("SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")) {
      modes(words)
          .forEach(
              (name, value) -> transaction.set(SessionParameters.DEFAULT + name, value, false));
      return;
    }
    if (words.accept("SESSION", "AUTHORIZATION")) {
      words.expect("DEFAULT");
      words.end();
      return;
    }
    boolean local = "LOCAL".equals(words.acceptAny("SESSION", "LOCAL"));
    if (words.accept("TRANSACTION")) {
      modes(words).forEach((name, value) -> transaction.set(name, value, true));
      return;
    }
    String name = parameter(words);
    words.acceptAny("=", "TO");
    String value = null;
    if (words.acceptAny("DEFAULT", "LOCAL") == null) {
      StringJoiner items = new StringJoiner(", ");
      do {
        items.add(words.value(name.equals("search_path")));
      } while (words.accept(","));
      value = items.toString();
    }
    words.end();
    transaction.set(name, value, local);
  }

  private static String parameter(CommandWords words) {
    if (words.accept("TIME", "ZONE")) {
      return SessionParameters.TIME_ZONE;
    } else if (words.accept("TRANSACTION", "ISOLATION", "LEVEL")) {
      return SessionParameters.ISOLATION;
    } else if (words.accept("SESSION", "AUTHORIZATION")) {
      return "session_authorization";
    }
    return words.accept("NAMES") ? "client_encoding" : words.dottedName();
  }

  private void reset(CommandWords words) {
    String name = parameter(words);
    words.end();
    if (name.equals("all")) {
      parameters.resetAll();
    } else if (!name.equals("session_authorization")) {
      transaction.set(name, null, false);
    }
  }

  private Portal.Run show(ClientSql statement, CommandWords words) {
    String name = parameter(words);
    NavigableMap<String, String> all = parameters.all();
    Result result;
    if (name.equals("all") && words.atEnd()) {
      result =
          Result.of(
              List.of(text("name"), text("setting")),
              all.entrySet().stream()
                  .map(each -> List.of(each.getKey(), each.getValue()))
                  .toList());
    } else if (!words.atEnd() || isHalites(statement)) {
      return inEngine(statement, List.of());
    } else if (all.containsKey(name)) {
      result =
          Result.of(
              List.of(text(requireNonNull(all.ceilingKey(name)))),
              List.of(List.of(requireNonNull(all.get(name)))));
    } else {
      throw parameters.unknown(name);
    }
    return new Portal.Run(result, rows -> "SHOW", null);
  }

  /** Such as SHOW TABLES. */
  private static boolean isHalites(ClientSql statement) {
    try {
      StatementParser.parse(statement.sql());
      return true;
    } catch (HaliteException notOne) {
      return false;
    }
  }

  private static Column text(String name) {
    return new Column(name, DataType.VARCHAR);
  }

  private String discard(CommandWords words) {
    String what = words.expect("ALL", "PLANS", "SEQUENCES", "TEMPORARY", "TEMP");
    words.end();
    if (what.equals("ALL")) {
      parameters.resetAll();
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

  /** Reads up to a cursor's query, and tells whether it is held. */
  private static boolean readCursorOptions(CommandWords words) {
    words.acceptAny("ASENSITIVE", "INSENSITIVE");
    words.accept("NO", "SCROLL");
    words.expect("CURSOR");
    boolean isHeld = "WITH HOLD".equals(words.acceptAny("WITH HOLD", "WITHOUT HOLD"));
    words.expect("FOR");
    return isHeld;
  }

  private Portal.Run declare(CommandWords words, List<@Nullable Literal> values) {
    String name = words.name();
    boolean isHeld = readCursorOptions(words);
    if (!isHeld) {
      transaction.checkOpen("DECLARE without WITH HOLD");
    }
    ClientSql query = words.rest();
    if (!query.isQuery()) {
      throw ErrorCode.SYNTAX_ERROR.error("A cursor is declared FOR a query");
    }
    Portal cursor = new Portal(new Prepared(query, List.of()), List.of(), Formats.TEXT, 0);
    cursor.isHeld = isHeld;
    holdings.add(name, cursor);
    try {
      cursor.start(inEngine(query, values));
    } catch (HaliteException failure) {
      holdings.closePortal(name);
      throw failure;
    }
    return Portal.Run.done("DECLARE CURSOR");
  }

  private Portal.Run fetch(CommandWords words) {
    if (words.acceptAny("PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE", "BACKWARD", "-")
        != null) {
      throw ErrorCode.NOT_SUPPORTED.error("A cursor moves only forward");
    }
    words.acceptAny("FORWARD", "NEXT");
    long count =
        words.accept("ALL") ? Long.MAX_VALUE : Objects.requireNonNullElse(words.acceptCount(), 1L);
    words.acceptAny("FROM", "IN");
    Portal cursor = holdings.portal(words.lastName());
    Portal.Run run = cursor.run();
    // Fetching from a FETCH could go round in a circle.
    if (run == null || run.served() == null) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("FETCH takes a cursor whose query has started");
    }
    Cursor<Batch> rows =
        new Cursor<>() {
          private long left = count;

          @Override
          public @Nullable Batch next() {
            Batch batch = left == 0 ? null : cursor.next(left, backend);
            left -= batch == null ? 0 : batch.size();
            return batch;
          }
        };
    return new Portal.Run(
        new Result(run.result().columns(), rows), sent -> "FETCH " + sent, null, cursor);
  }

  private String close(CommandWords words) {
    if (words.accept("ALL")) {
      words.end();
      holdings.closePortals(portal -> true);
      return "CLOSE CURSOR ALL";
    }
    String name = words.lastName();
    holdings.portal(name);
    holdings.closePortal(name);
    return "CLOSE CURSOR";
  }
}
