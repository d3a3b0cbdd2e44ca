package io.halite.sql.parser;

import io.halite.sql.operator.UnnestPart;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An UNNEST in FROM. Calcite sees a lateral query with no FROM, in which each item is a marker that
 * stands for a part of every element.
 */
public final class UnnestItem extends SqlBasicCall {
  static final String ORDINALITY = "ordinality";

  private static final String DEFAULT_NAME = "unnest";
  private static final String HIDDEN = "UNNEST ";

  final List<SqlNode> lists;
  final String alias;
  final List<String> columns;
  final boolean withOrdinality;

  private UnnestItem(
      List<SqlNode> lists,
      String alias,
      List<String> columns,
      boolean withOrdinality,
      SqlParserPos position) {
    super(
        SqlStdOperatorTable.AS,
        List.of(
            Nodes.call(
                SqlStdOperatorTable.LATERAL,
                position,
                FromItems.select(
                    items(
                        lists,
                        columns.isEmpty() ? List.of(alias) : columns,
                        withOrdinality,
                        position),
                    null,
                    null,
                    position)),
            new SqlIdentifier(columns.isEmpty() ? hiddenName(alias) : alias, position)),
        position);
    this.lists = lists;
    this.alias = alias;
    this.columns = columns;
    this.withOrdinality = withOrdinality;
  }

  /** With no list of columns, the alias names the element itself. */
  public static SqlNode of(
      List<SqlNode> lists,
      boolean withOrdinality,
      @Nullable SqlIdentifier alias,
      SqlNodeList columns,
      SqlParserPos position) {
    return new UnnestItem(
        lists,
        alias == null ? DEFAULT_NAME : alias.getSimple(),
        SqlIdentifier.simpleNames(columns),
        withOrdinality,
        position);
  }

  /** The table's name where the alias names the element, so that a dot after it means a field. */
  public static String hiddenName(String alias) {
    return HIDDEN + alias;
  }

  /**
   * One name is the element's, and several are those of its fields. Lists side by side are zipped.
   */
  private static List<SqlNode> items(
      List<SqlNode> lists, List<String> names, boolean withOrdinality, SqlParserPos position) {
    SqlNode list =
        lists.size() == 1
            ? lists.get(0)
            : Nodes.function("list_zip", position, lists.toArray(SqlNode[]::new));
    boolean namesOrdinality = withOrdinality && names.size() > lists.size();
    int count = names.size() - (namesOrdinality ? 1 : 0);
    List<SqlNode> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(item(list, count == 1 ? UnnestPart.ELEMENT : i, count, names.get(i), position));
    }
    if (withOrdinality) {
      String name = namesOrdinality ? names.get(count) : ORDINALITY;
      items.add(item(list, UnnestPart.POSITION, 1, name, position));
    }
    return items;
  }

  private static SqlNode item(
      SqlNode list, int part, int count, String name, SqlParserPos position) {
    return Nodes.named(
        Nodes.call(UnnestPart.operator(part, count), position, list),
        new SqlIdentifier(name, SqlParserPos.ZERO));
  }
}
