package io.halite.sql.validate;

import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.sql.operator.Markers;
import io.halite.sql.parser.Trees;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Expands {@code * EXCLUDE (…) REPLACE (…)}, and the star of a struct. */
final class Stars {
  private Stars() {}

  /** {@code columns} gives the select items that a plain star stands for. */
  static void expand(
      SqlSelect select,
      FieldPaths paths,
      @Nullable SharedColumns shared,
      Function<SqlIdentifier, List<SqlNode>> columns) {
    SqlNodeList list = select.getSelectList();
    for (int i = list.size() - 1; i >= 0; i--) {
      if (list.get(i) instanceof SqlCall star && Markers.is(star, Markers.STAR)) {
        list.remove(i);
        SqlIdentifier name = star.operand(0);
        List<SqlNode> kept =
            shared != null && name.names.size() == 1
                ? shared.items(without(shared.columns(), star.operand(1)), name)
                : without(
                    Objects.requireNonNullElseGet(paths.fields(name), () -> columns.apply(name)),
                    star.operand(1));
        list.addAll(i, replace(kept, star.operand(2)));
      } else {
        List<SqlNode> fields = paths.fields(list.get(i));
        if (fields != null) {
          list.remove(i);
          list.addAll(i, fields);
        }
      }
    }
    if (list.isEmpty()) {
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, select.getParserPosition(), "EXCLUDE leaves no column to select");
    }
  }

  private static List<SqlNode> without(List<SqlNode> all, SqlNodeList excluded) {
    List<SqlNode> items = new ArrayList<>(all);
    for (SqlNode name : excluded) {
      items.removeAll(matching(all, (SqlIdentifier) name));
    }
    return items;
  }

  private static List<SqlNode> replace(List<SqlNode> all, SqlNodeList replacements) {
    List<SqlNode> items = new ArrayList<>(all);
    for (SqlNode replacement : replacements) {
      List<SqlNode> replaced = matching(items, ((SqlCall) replacement).operand(1));
      items.replaceAll(item -> replaced.contains(item) ? replacement : item);
    }
    return items;
  }

  private static List<SqlNode> matching(List<SqlNode> items, SqlIdentifier name) {
    List<SqlNode> found = items.stream().filter(item -> Trees.same(name(item), name)).toList();
    if (found.isEmpty()) {
      List<String> names = items.stream().map(item -> Util.last(name(item).names)).toList();
      String column = String.join(".", name.names);
      throw SourceText.error(
          ErrorCode.UNDEFINED_COLUMN,
          name.getParserPosition(),
          "there is no column " + Names.quote(column) + NearMiss.hint(column, names));
    }
    return found;
  }

  private static SqlIdentifier name(SqlNode item) {
    return item instanceof SqlIdentifier column ? column : ((SqlCall) item).operand(1);
  }
}
