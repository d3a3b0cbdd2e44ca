package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.operator.Markers;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Moves the UNNESTs of a select list into FROM. As in DuckDB, several run side by side.
 *
 * <pre>
 * SELECT id, UNNEST(tags) FROM docs
 *
 * SELECT id, tag FROM docs, UNNEST(tags) AS u(tag)
 * </pre>
 */
public final class SelectedUnnests {
  private SelectedUnnests() {}

  /** The same SELECT if it has none. */
  public static SqlSelect moveToFrom(SqlSelect select) {
    List<SqlNode> calls = calls(select.getSelectList());
    if (calls.isEmpty()) {
      return select;
    }
    SqlParserPos position = calls.get(0).getParserPosition();
    if (select.getGroup() != null
        || select.getHaving() != null
        || select.getQualify() != null
        || Trees.hasAggregate(select.getSelectList())) {
      throw SourceText.error(
          ErrorCode.NOT_SUPPORTED,
          position,
          "beside GROUP BY, an aggregate or a window, UNNEST belongs in FROM or in an outer query");
    }
    List<SqlNode> lists = new ArrayList<>();
    SqlNodeList columns = new SqlNodeList(position);
    for (SqlNode call : calls) {
      lists.add(((SqlCall) call).operand(0));
      columns.add(new SqlIdentifier(UnnestItem.hiddenName(String.valueOf(lists.size())), position));
    }
    SqlNodeList items = new SqlNodeList(select.getSelectList().getParserPosition());
    for (SqlNode item : select.getSelectList()) {
      SqlNode replaced =
          Trees.replace(
              item, part -> calls.contains(part) ? columns.get(calls.indexOf(part)) : null);
      // An item that is now a plain column would otherwise take that column's name.
      items.add(
          isUnnest(SqlUtil.stripAs(item))
              ? Nodes.named(SqlUtil.stripAs(replaced), ((SqlCall) item).operand(1))
              : without(replaced, columns));
    }
    SqlNode unnest =
        UnnestItem.of(
            lists,
            false,
            new SqlIdentifier(UnnestItem.hiddenName("items"), position),
            columns,
            position);
    SqlSelect moved = SqlNode.clone(select);
    moved.setSelectList(items);
    SqlNode from = select.getFrom();
    moved.setFrom(
        from == null
            ? unnest
            : FromItems.join(from, false, JoinType.COMMA, unnest, null, position));
    return moved;
  }

  /** With no recursion, since the limit on an expression's depth is not yet checked. */
  private static List<SqlNode> calls(SqlNodeList items) {
    List<SqlNode> calls = new ArrayList<>();
    Deque<SqlNode> open = new ArrayDeque<>(items);
    while (!open.isEmpty()) {
      SqlNode node = open.pop();
      if (isUnnest(node)) {
        calls.add(node);
      } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(open::add);
      }
    }
    return calls;
  }

  private static boolean isUnnest(SqlNode node) {
    return node instanceof SqlCall call
        && call.operandCount() == 1
        && Names.same(call.getOperator().getName(), "unnest");
  }

  /** The item, kept from selecting the new columns if it is a star of all tables. */
  private static SqlNode without(SqlNode item, SqlNodeList columns) {
    List<SqlNode> parts =
        item instanceof SqlCall edited && Markers.is(edited, Markers.STAR)
            ? edited.getOperandList()
            : List.of(item, SqlNodeList.EMPTY, SqlNodeList.EMPTY);
    if (!(parts.get(0) instanceof SqlIdentifier star && star.isStar() && star.names.size() == 1)) {
      return item;
    }
    SqlNodeList excluded = new SqlNodeList(columns, item.getParserPosition());
    excluded.addAll((SqlNodeList) parts.get(1));
    return Nodes.call(Markers.STAR, item.getParserPosition(), star, excluded, parts.get(2));
  }
}
