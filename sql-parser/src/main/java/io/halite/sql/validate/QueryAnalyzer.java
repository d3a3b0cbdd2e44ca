package io.halite.sql.validate;

import io.halite.sql.AnalyzedQuery;
import io.halite.sql.TableLookup;
import io.halite.sql.function.SuppliedFunction;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Resolves a query's names and types against some tables. Any thread may use one. */
public final class QueryAnalyzer {
  private final TableLookup tables;
  private final Supplier<List<SuppliedFunction>> functions;

  public QueryAnalyzer(TableLookup tables) {
    this(tables, List::of);
  }

  /** {@code functions} is asked only if a query calls one that is not built in. */
  public QueryAnalyzer(TableLookup tables, Supplier<List<SuppliedFunction>> functions) {
    this.tables = tables;
    this.functions = functions;
  }

  /**
   * Analyzes a query to run it. A cached plan's key must include the parameter types.
   *
   * @param lifted from the same text that the query was parsed from
   * @param parameterTypes the type of the value bound to each {@code ?}, or null where it is NULL
   */
  public AnalyzedQuery analyze(
      Statement.Query query, LiftedSql lifted, List<? extends @Nullable DataType> parameterTypes) {
    return Analysis.run(tables, functions, query, lifted, parameterTypes);
  }

  /** Analyzes a query with its literals in place, inferring a type for each {@code ?}. */
  public AnalyzedQuery analyze(Statement.Query query) {
    return analyze(query, LiftedSql.NONE, Collections.nCopies(query.parameterCount(), null));
  }

  public AnalyzedQuery analyze(String sql) {
    return analyze(StatementParser.parseQuery(sql));
  }

  /**
   * Analyzes a tree put together from parsed parts; see {@link
   * io.halite.sql.parser.SqlExpressions}.
   */
  public AnalyzedQuery analyze(SqlNode query) {
    return analyze(new Statement.Query(query, 0));
  }

  /** Checks a view, which may be about to replace one of its name, and gives its columns. */
  public List<Column> viewColumns(TableLookup.View view) {
    return Analysis.viewColumns(tables, view);
  }
}
