package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.sql.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Turns columns into rows, reading the table once.
 *
 * <pre>
 * t UNPIVOT (v FOR k IN (a, b))
 *
 * SELECT * EXCLUDE (a, b, n), CASE n WHEN 0 THEN 'a' ELSE 'b' END k, CASE n WHEN 0 THEN a ELSE b END v
 * FROM t, range(2) (n)
 * </pre>
 */
public final class Unpivot {
  private final SqlNodeList values;
  private final SqlIdentifier name;
  private final List<SqlNodeList> entries = new ArrayList<>();
  private final List<SqlNode> labels = new ArrayList<>();

  public Unpivot(SqlNodeList values, SqlIdentifier name) {
    this.values = values;
    this.name = name;
  }

  /** The columns that make one row. */
  public void add(SqlNodeList columns, @Nullable SqlIdentifier alias) {
    SqlParserPos position = columns.getParserPosition();
    if (columns.size() != values.size()) {
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, position, "UNPIVOT needs " + values.size() + " columns here");
    }
    entries.add(columns);
    labels.add(
        alias == null
            ? Nodes.call(Markers.COLUMN_NAMES, position, columns.getList())
            : SqlLiteral.createCharString(alias.getSimple(), position));
  }

  public SqlNode of(SqlNode table, boolean withNulls, SqlParserPos position) {
    SqlIdentifier number = new SqlIdentifier("UNPIVOT entry", position);
    SqlNode numbers =
        FromItems.function(
            new SqlIdentifier("range", position), List.of(count(entries.size())), position);
    SqlNodeList used = SqlNodeList.of(number);
    entries.forEach(used::addAll);
    List<SqlNode> items = new ArrayList<>();
    items.add(
        Nodes.call(Markers.STAR, position, SqlIdentifier.star(position), used, SqlNodeList.EMPTY));
    items.add(Nodes.named(choose(number, labels), name));
    List<SqlNode> present = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      int field = i;
      SqlNode value = choose(number, entries.stream().map(entry -> entry.get(field)).toList());
      items.add(Nodes.named(value, (SqlIdentifier) values.get(i)));
      present.add(Nodes.call(Operators.IS_NOT_NULL, position, value));
    }
    SqlNode numbered = FromItems.alias(numbers, number, SqlNodeList.of(number), position);
    SqlNode from = FromItems.join(table, false, JoinType.CROSS, numbered, null, position);
    SqlSelect rows = FromItems.select(items, from, null, position);
    rows.setWhere(withNulls ? null : Nodes.chain(Operators.AND, present, position));
    return rows;
  }

  private static SqlNode choose(SqlIdentifier number, List<SqlNode> results) {
    SqlParserPos position = number.getParserPosition();
    List<SqlNode> operands = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      if (i < results.size() - 1) {
        operands.add(Comparisons.compare(SqlKind.EQUALS, number, count(i), position));
      }
      operands.add(results.get(i));
    }
    return Nodes.call(
        results.size() == 1 ? Operators.COALESCE : Operators.CASE, position, operands);
  }

  private static SqlNode count(int count) {
    return SqlLiteral.createExactNumeric(Integer.toString(count), SqlParserPos.ZERO);
  }
}
