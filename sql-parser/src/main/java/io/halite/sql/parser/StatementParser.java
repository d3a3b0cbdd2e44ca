package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.Redaction;
import io.halite.table.TableName;

/** Parses one statement, which may have comments and end in a semicolon. */
public final class StatementParser {
  private StatementParser() {}

  public static Statement parse(String sql) {
    return parse(sql, TableName.DEFAULT_SCHEMA);
  }

  /** A table name with no schema is in this one, except in a query, which analysis resolves. */
  public static Statement parse(String sql, String schema) {
    try {
      return Tokens.read(sql, tokens -> StatementReader.read(tokens, schema));
    } catch (HaliteException failure) {
      if (failure.code() == ErrorCode.LIMIT_EXCEEDED || !Redaction.mayHoldPassword(sql)) {
        throw failure;
      }
      // The message would quote the text at the fault.
      throw ErrorCode.SYNTAX_ERROR.error(
          "syntax error in a statement that may hold a password; write CREATE USER name"
              + " [PASSWORD 'text'] [IN GROUP name, …] or ALTER USER name PASSWORD 'text', and give a table none");
    }
  }

  public static Statement.Query parseQuery(String sql) {
    if (parse(sql) instanceof Statement.Query query) {
      return query;
    }
    throw ErrorCode.SYNTAX_ERROR.error("expected a query");
  }
}
