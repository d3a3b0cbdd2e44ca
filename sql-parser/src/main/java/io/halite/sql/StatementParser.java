package io.halite.sql;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.StatementReader;
import io.halite.sql.parser.Tokens;
import io.halite.sql.statement.Statement;

/** Parses one statement, which may have comments and end in a semicolon. */
public final class StatementParser {
  private StatementParser() {}

  public static Statement parse(String sql) {
    return Tokens.read(sql, StatementReader::read);
  }

  public static Statement.Query parseQuery(String sql) {
    if (parse(sql) instanceof Statement.Query query) {
      return query;
    }
    throw ErrorCode.SYNTAX_ERROR.error("expected a query");
  }
}
