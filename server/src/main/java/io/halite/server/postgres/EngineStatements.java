package io.halite.server.postgres;

import io.halite.engine.expr.Expr.Literal;
import io.halite.server.core.ServedStatement;
import io.halite.session.result.Result;
import io.halite.sql.parser.StatementParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a statement to the engine, if the connection's transaction allows it. */
record EngineStatements(Backend backend, Transaction transaction, Outbox out) {
  Portal.Run start(ClientSql statement, List<@Nullable Literal> values) {
    String tag = statement.tag();
    boolean changes = !statement.onlyReads();
    if (changes && !transaction.allowsChange(statement.cannotBeLeftBehind())) {
      // A misspelt SELECT deserves its own error.
      StatementParser.parse(statement.sql());
      throw transaction.refusal(tag);
    }
    ServedStatement served = backend.newStatement();
    Result result = served.execute(statement.sql(), values);
    if (result.partial() != null) {
      out.warn(result.partial().message());
    }
    if (changes) {
      transaction.noteChange();
    }
    return new Portal.Run(result, rows -> statement.isQuery() ? "SELECT " + rows : tag, served);
  }
}
