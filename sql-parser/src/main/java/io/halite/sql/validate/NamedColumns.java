package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.sql.parser.Nodes;
import io.halite.table.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The select list around each input of a UNION BY NAME, until the inputs' columns are known. It
 * then lists the columns of them all, with NULL for those that its own input lacks.
 */
final class NamedColumns extends SqlSpecialOperator {
  private final List<SqlSelect> wrappers;

  private NamedColumns(List<SqlSelect> wrappers) {
    super("BY NAME", SqlKind.OTHER);
    this.wrappers = wrappers;
  }

  /** Each wrapper selects all the columns of one input. */
  static void mark(List<SqlSelect> wrappers) {
    NamedColumns marker = new NamedColumns(wrappers);
    for (SqlSelect wrapper : wrappers) {
      wrapper.getSelectList().set(0, Nodes.call(marker, wrapper.getParserPosition()));
    }
  }

  /** Does nothing unless the SELECT is such a wrapper. */
  static void expand(SqlSelect select, HaliteValidator validator) {
    SqlNodeList list = select.getSelectList();
    if (!(list.get(0) instanceof SqlCall call
        && call.getOperator() instanceof NamedColumns union)) {
      return;
    }
    SqlParserPos position = select.getParserPosition();
    Map<String, SqlNode> items = new LinkedHashMap<>();
    for (SqlSelect wrapper : union.wrappers) {
      for (String name : names(wrapper, validator)) {
        SqlIdentifier alias = new SqlIdentifier(name, position);
        items.putIfAbsent(Names.fold(name), Nodes.named(SqlLiteral.createNull(position), alias));
      }
    }
    List<String> names = names(select, validator);
    List<SqlNode> own =
        validator.expandStar(SqlNodeList.of(SqlIdentifier.star(position)), select, false);
    for (int i = 0; i < names.size(); i++) {
      SqlCall absent = (SqlCall) requireNonNull(items.get(Names.fold(names.get(i))));
      items.put(
          Names.fold(names.get(i)), Nodes.named(SqlUtil.stripAs(own.get(i)), absent.operand(1)));
    }
    list.clear();
    list.addAll(items.values());
  }

  private static List<String> names(SqlSelect wrapper, HaliteValidator validator) {
    SqlNode input = SqlUtil.stripAs(requireNonNull(wrapper.getFrom()));
    // Asking for its type validates it.
    requireNonNull(validator.getNamespace(input)).getRowType();
    return DistinctNames.of(validator.columnNames(input));
  }
}
