package io.halite.server.postgres;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.result.Result;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** DECLARE, FETCH and CLOSE. */
record CursorCommands(
    Backend backend, Holdings holdings, Transaction transaction, EngineStatements engine) {
  /** Reads up to a cursor's query, and tells whether it is held. */
  static boolean readOptions(CommandWords words) {
    words.acceptAny("ASENSITIVE", "INSENSITIVE");
    words.accept("NO", "SCROLL");
    words.expect("CURSOR");
    boolean isHeld = "WITH HOLD".equals(words.acceptAny("WITH HOLD", "WITHOUT HOLD"));
    words.expect("FOR");
    return isHeld;
  }

  Portal.Run declare(CommandWords words, List<@Nullable Literal> values) {
    String name = words.name();
    boolean isHeld = readOptions(words);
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
      cursor.start(engine.start(query, values));
    } catch (HaliteException failure) {
      holdings.closePortal(name);
      throw failure;
    }
    return Portal.Run.done("DECLARE CURSOR");
  }

  Portal.Run fetch(CommandWords words) {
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

  String close(CommandWords words) {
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
