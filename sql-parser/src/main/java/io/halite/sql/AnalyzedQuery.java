package io.halite.sql;

import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * A valid query as a logical plan.
 *
 * <p>Views and WITH items are expanded, subqueries are RexSubQuery, and nothing is simplified. The
 * operands of comparisons, IN lists, CASE and COALESCE, and the inputs of set operations, have been
 * cast to one type. A parameter or lifted literal is a RexDynamicParam, also in a Sort's offset and
 * fetch; a parameter that is bound to NULL is a NULL literal.
 *
 * @param rel has exactly the result's columns, in order, under names of its own
 * @param columns the result's names and types; names may repeat
 * @param parameterTypes of the user's parameters, then of the lifted literals. A parameter whose
 *     type was not given has the one that its place suggests
 * @param tables the tables and views that the query names, directly or through views
 * @param attributes the folded names of the connection's attributes that the query reads, or {@link
 *     #USER}. Their values are VARCHAR parameters, numbered after the lifted literals
 * @param hints of every SELECT in the query's own text
 * @param shareable false if the plan holds the value of a lifted literal or calls a function of the
 *     connection, and so must not be cached
 */
public record AnalyzedQuery(
    RelNode rel,
    List<Column> columns,
    List<DataType> parameterTypes,
    Set<TableName> tables,
    List<String> attributes,
    List<Hint> hints,
    boolean shareable) {
  /** CURRENT_USER, by a name that no attribute has. */
  public static final String USER = "";

  /** A hint such as {@code MODEL(sales)}. The name is in upper case. */
  public record Hint(String name, List<String> arguments) {}
}
