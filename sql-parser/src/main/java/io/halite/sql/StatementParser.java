package io.halite.sql;

import io.halite.error.ErrorCode;
import io.halite.sql.parser.StatementReader;
import io.halite.sql.parser.Tokens;
import io.halite.sql.statement.Statement;
import io.halite.table.TableName;

/** Parses one statement, which may have comments and end in a semicolon. */
public final class StatementParser {
  private StatementParser() {}

  public static Statement parse(String sql) {
    return parse(sql, TableName.DEFAULT_SCHEMA);
  }

  /** A table name with no schema is in this one, except in a query, which analysis resolves. */
  public static Statement parse(String sql, String schema) {
    return Tokens.read(sql, tokens -> StatementReader.read(tokens, schema));
  }

  public static Statement.Query parseQuery(String sql) {
    if (parse(sql) instanceof Statement.Query query) {
      return query;
    }
    throw ErrorCode.SYNTAX_ERROR.error("expected a query");
  }
}
