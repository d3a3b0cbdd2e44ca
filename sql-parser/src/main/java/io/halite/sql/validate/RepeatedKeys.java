package io.halite.sql.validate;

import com.google.common.collect.Lists;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Lists the sets of a ROLLUP or CUBE that has a key twice, where Calcite would drop equal ones.
 *
 * <pre>
 * CUBE(a, (a, b))
 *
 * GROUPING SETS ((a, a, b), (a), (a, b), ())
 * </pre>
 */
final class RepeatedKeys {
  private RepeatedKeys() {}

  /** Of a GROUP BY, or one of its items. */
  static SqlNode spellOut(SqlNode item) {
    SqlParserPos position = item.getParserPosition();
    if (item instanceof SqlNodeList list) {
      return new SqlNodeList(Lists.transform(list, RepeatedKeys::spellOut), position);
    }
    if (item.getKind() == SqlKind.GROUPING_SETS) {
      List<SqlNode> sets = new ArrayList<>();
      for (SqlNode written : ((SqlCall) item).getOperandList()) {
        // Calcite cannot read GROUPING SETS inside another.
        SqlNode set = spellOut(written);
        sets.addAll(
            set.getKind() == SqlKind.GROUPING_SETS
                ? ((SqlCall) set).getOperandList()
                : List.of(set));
      }
      return Nodes.call(SqlStdOperatorTable.GROUPING_SETS, position, sets);
    }
    boolean isCube = item.getKind() == SqlKind.CUBE;
    if (!(isCube || item.getKind() == SqlKind.ROLLUP)) {
      return item;
    }
    List<SqlNode> elements = ((SqlCall) item).getOperandList();
    if (!hasRepeat(keys(elements))) {
      return item;
    }
    List<List<SqlNode>> sets = new ArrayList<>(List.of(List.of()));
    for (SqlNode element : elements) {
      for (List<SqlNode> set :
          List.copyOf(isCube ? sets : sets.subList(sets.size() - 1, sets.size()))) {
        List<SqlNode> wider = new ArrayList<>(set);
        wider.addAll(keys(List.of(element)));
        sets.add(wider);
      }
    }
    return Nodes.call(
        SqlStdOperatorTable.GROUPING_SETS,
        position,
        Lists.transform(
            sets,
            set ->
                set.isEmpty()
                    ? new SqlNodeList(position)
                    : Nodes.call(SqlStdOperatorTable.ROW, position, set)));
  }

  private static List<SqlNode> keys(List<SqlNode> elements) {
    List<SqlNode> keys = new ArrayList<>();
    for (SqlNode element : elements) {
      keys.addAll(
          element.getKind() == SqlKind.ROW
              ? keys(((SqlCall) element).getOperandList())
              : List.of(element));
    }
    return keys;
  }

  private static boolean hasRepeat(List<SqlNode> keys) {
    for (int i = 1; i < keys.size(); i++) {
      SqlNode key = keys.get(i);
      if (keys.subList(0, i).stream().anyMatch(earlier -> Trees.same(earlier, key))) {
        return true;
      }
    }
    return false;
  }
}
