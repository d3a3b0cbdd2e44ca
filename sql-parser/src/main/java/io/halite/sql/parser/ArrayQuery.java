package io.halite.sql.parser;

import io.halite.sql.operator.Operators;
import io.halite.table.Names;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Spells out {@code ARRAY(query)}.
 *
 * <pre>
 * ARRAY(SELECT a FROM t ORDER BY b)
 *
 * (SELECT COALESCE(ARRAY_AGG(x ORDER BY k), []) FROM (SELECT a, b FROM t) AS q(x, k))
 * </pre>
 */
public final class ArrayQuery {
  private static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final SqlParserPos position;
  private final SqlNodeList columns;

  private ArrayQuery(SqlParserPos position) {
    this.position = position;
    this.columns = new SqlNodeList(position);
  }

  public static SqlNode of(SqlNode query, SqlParserPos position) {
    return new ArrayQuery(position).spell(query);
  }

  private SqlNode spell(SqlNode query) {
    SqlIdentifier name = new SqlIdentifier("array_agg", position);
    List<SqlNode> element = List.of(newColumn());
    SqlNode rows = query;
    SqlNode list = Nodes.function(name, null, element, position);
    if (query instanceof SqlOrderBy order && !order.orderList.isEmpty()) {
      SqlNodeList keys = new SqlNodeList(position);
      for (SqlNode key : order.orderList) {
        keys.add(selected(key, body(order.query)));
      }
      list = OrderedCalls.of(name, null, element, keys, position);
      boolean choosesRows =
          order.offset != null
              || order.fetch != null
              || (body(order.query) instanceof SqlSelect select && select.getQualify() != null);
      rows = choosesRows ? order : order.query;
    }
    SqlNode orEmpty =
        Nodes.call(Operators.COALESCE, position, list, NestedNodes.list(List.of(), position));
    SqlNode from =
        FromItems.alias(rows, new SqlIdentifier("ARRAY rows", position), columns, position);
    return FromItems.select(List.of(orEmpty), from, null, position);
  }

  private static SqlNode body(SqlNode query) {
    return query instanceof SqlWith with ? body(with.body) : query;
  }

  private SqlNode newColumn() {
    SqlNode column = new SqlIdentifier("ARRAY column " + columns.size(), position);
    columns.add(column);
    return column;
  }

  /** The key as a column of the query, to whose select list it is added if need be. */
  private SqlNode selected(SqlNode key, SqlNode query) {
    if (key.isA(DIRECTIONS)) {
      SqlCall directed = (SqlCall) key;
      return Nodes.call(directed.getOperator(), position, selected(directed.operand(0), query));
    }
    if (key instanceof SqlNumericLiteral ordinal) {
      return Trees.byOrdinal(List.of(columns.get(0)), ordinal);
    }
    if (key instanceof SqlIdentifier all && all.isStar()) {
      return columns.get(0);
    }
    if (query instanceof SqlSelect select) {
      SqlNode item = select.getSelectList().get(0);
      String alias = Nodes.alias(item);
      if (Trees.same(key, SqlUtil.stripAs(item))
          || (alias != null
              && key instanceof SqlIdentifier name
              && Names.same(name.toString(), alias))) {
        return columns.get(0);
      }
      if (!select.isDistinct()) {
        SqlNode column = newColumn();
        select.getSelectList().add(Nodes.named(key, (SqlIdentifier) column));
        return column;
      }
    }
    throw Unsupported.error(key.getParserPosition(), "in this ARRAY(…), an order other than by 1");
  }
}
