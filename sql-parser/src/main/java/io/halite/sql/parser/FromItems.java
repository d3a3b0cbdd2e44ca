package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Builds the nodes of a FROM clause. What Calcite has no form for becomes a plain subquery. */
public final class FromItems {
  /** The function, and its column unless that is renamed. */
  public static final String SERIES = "generate_series";

  private FromItems() {}

  /** The condition is that of ON, the list of USING, or absent. */
  public static SqlJoin join(
      SqlNode left,
      boolean natural,
      JoinType type,
      SqlNode right,
      @Nullable SqlNode condition,
      SqlParserPos position) {
    if ((filters(type) || isAsof(type))
        && SqlUtil.stripAs(right).isA(Set.of(SqlKind.JOIN, SqlKind.LATERAL))) {
      throw Unsupported.error(
          position, "a join or LATERAL on the right of a SEMI, ANTI or ASOF join");
    }
    if (right instanceof UnnestItem
        && condition == null
        && !natural
        && (type == JoinType.INNER || type == JoinType.LEFT)) {
      return join(left, false, type, right, SqlLiteral.createBoolean(true, position), position);
    }
    if (right instanceof UnnestItem unnest
        && type.generatesNullsOnLeft()
        && unnest.lists.stream().anyMatch(list -> !Trees.columns(list).isEmpty())) {
      throw SourceText.error(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          position,
          "the UNNEST of a column cannot follow RIGHT or FULL JOIN; use LEFT JOIN or a comma");
    }
    JoinConditionType written =
        condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(
        position,
        left,
        SqlLiteral.createBoolean(natural, position),
        type.symbol(position),
        filters(type) ? withoutColumnList(right) : right,
        (condition == null ? JoinConditionType.NONE : written).symbol(position),
        condition);
  }

  /** Calcite would leave an item with a list of columns in sight after the join. */
  private static SqlNode withoutColumnList(SqlNode item) {
    if (item.getKind() != SqlKind.AS || ((SqlCall) item).operandCount() == 2) {
      return item;
    }
    SqlParserPos position = item.getParserPosition();
    return alias(selectAll(item), ((SqlCall) item).operand(1), SqlNodeList.EMPTY, position);
  }

  /** Whether a join yields only its left side's columns. */
  public static boolean filters(JoinType type) {
    return type == JoinType.LEFT_SEMI_JOIN || type == JoinType.LEFT_ANTI_JOIN;
  }

  public static boolean isAsof(JoinType type) {
    return type == JoinType.ASOF || type == JoinType.LEFT_ASOF;
  }

  /**
   * Where it makes no difference to the rows, {@code a, (b JOIN c)} becomes {@code (a, b) JOIN c},
   * whose condition can also see {@code a}.
   */
  public static SqlNode comma(SqlNode left, SqlNode right, SqlParserPos position) {
    SqlJoin first = null;
    for (SqlNode item = right; item instanceof SqlJoin join; item = join.getLeft()) {
      if (join.isNatural()
          || join.getConditionType() == JoinConditionType.USING
          || join.getJoinType() == JoinType.RIGHT
          || join.getJoinType() == JoinType.FULL
          || isAsof(join.getJoinType())) {
        first = null;
        break;
      }
      first = join;
    }
    if (first == null) {
      return join(left, false, JoinType.COMMA, right, null, position);
    }
    first.setLeft(join(left, false, JoinType.COMMA, first.getLeft(), null, position));
    return right;
  }

  public static SqlNode alias(
      SqlNode item, SqlIdentifier alias, SqlNodeList columns, SqlParserPos position) {
    SqlNode table = item instanceof SqlJoin ? selectAll(item) : item;
    List<SqlNode> operands = new ArrayList<>(List.of(table, alias));
    operands.addAll(columns);
    return Nodes.call(SqlStdOperatorTable.AS, position, operands);
  }

  /** GENERATE_SERIES or RANGE, as a query whose one item stands for all the values. */
  public static SqlNode function(
      SqlIdentifier name, List<SqlNode> arguments, SqlParserPos position) {
    String word = word(name);
    if (word.equals("pg_get_keywords") && arguments.isEmpty()) {
      return new SqlIdentifier(List.of(PostgresForms.CATALOG, word), position);
    }
    if (!isSeries(name)) {
      String what = word.toUpperCase(Locale.ROOT) + " in FROM";
      throw word.startsWith("read_")
          ? Unsupported.error(position, what, "; " + Habits.FILE_AS_TABLE)
          : Unsupported.error(position, what);
    }
    SqlNode series =
        Nodes.call(
            word.equals("range") ? Markers.RANGE : Markers.GENERATE_SERIES,
            position,
            seriesOperands(name, arguments, position));
    return select(
        List.of(Nodes.named(series, new SqlIdentifier(word, position))), null, null, position);
  }

  private static boolean isSeries(SqlIdentifier function) {
    return word(function).equals(SERIES) || word(function).equals("range");
  }

  private static String word(SqlIdentifier function) {
    return Names.fold(PostgresForms.unqualified(function).toString());
  }

  private static List<SqlNode> seriesOperands(
      SqlIdentifier name, List<SqlNode> arguments, SqlParserPos position) {
    if (arguments.isEmpty() || arguments.size() > 3) {
      throw SourceText.error(
          ErrorCode.UNDEFINED_FUNCTION, position, name + " takes ([start], stop, [step])");
    }
    List<SqlNode> operands = new ArrayList<>(arguments);
    if (operands.size() == 1) {
      operands.add(0, SqlLiteral.createExactNumeric("0", position));
    }
    if (operands.size() == 2) {
      operands.add(SqlLiteral.createExactNumeric("1", position));
    }
    return operands;
  }

  /** Whether a call in FROM is of a scalar function, or a series that reads a column. */
  public static boolean isLateral(SqlIdentifier name, List<SqlNode> arguments) {
    if (isSeries(name)) {
      return arguments.stream().anyMatch(argument -> !Trees.columns(argument).isEmpty());
    }
    SqlOperator function = HaliteOperators.INSTANCE.find(word(name));
    return function != null && !function.isAggregator();
  }

  /** Such a call, as the UNNEST of its values. */
  public static SqlNode lateral(
      SqlIdentifier name,
      List<SqlNode> arguments,
      @Nullable SqlIdentifier alias,
      SqlNodeList columns,
      SqlParserPos position) {
    SqlNode list =
        isSeries(name)
            ? Nodes.function(
                HaliteOperators.OPERATOR + word(name),
                position,
                seriesOperands(name, arguments, position).toArray(SqlNode[]::new))
            : NestedNodes.list(List.of(Nodes.function(name, null, arguments, position)), position);
    return UnnestItem.of(
        List.of(list),
        false,
        alias == null ? PostgresForms.unqualified(name) : alias,
        columns,
        position);
  }

  /** One filtered aggregate for each value, grouped by the columns that the PIVOT does not use. */
  public static SqlNode pivot(
      SqlNode table,
      List<SqlNode> aggregates,
      SqlIdentifier column,
      List<SqlNode> values,
      SqlParserPos position) {
    SqlNodeList used = SqlNodeList.of(column);
    for (SqlNode aggregate : aggregates) {
      if (!Trees.hasAggregate(aggregate)
          || !Trees.find(aggregate, node -> node.isA(Set.of(SqlKind.FILTER, SqlKind.OVER)))
              .isEmpty()) {
        throw SourceText.error(
            ErrorCode.GROUPING_ERROR,
            aggregate.getParserPosition(),
            "PIVOT needs an aggregate with no FILTER or OVER");
      }
      used.addAll(Trees.columns(aggregate));
    }
    List<SqlNode> items = new ArrayList<>();
    items.add(
        Nodes.call(Markers.STAR, position, SqlIdentifier.star(position), used, SqlNodeList.EMPTY));
    for (SqlNode item : values) {
      // As in DuckDB, a bare word is text, and not a column.
      SqlNode value =
          SqlUtil.stripAs(item) instanceof SqlIdentifier word && word.isSimple()
              ? SqlLiteral.createCharString(word.getSimple(), word.getParserPosition())
              : SqlUtil.stripAs(item);
      SqlNode test = Nodes.call(Operators.IS_NOT_DISTINCT_FROM, position, column, value);
      String label =
          Nodes.alias(item) == null && value instanceof SqlCharStringLiteral text
              ? text.getValueAs(String.class)
              : SqlValidatorUtil.alias(item);
      for (SqlNode aggregate : aggregates) {
        boolean named = aggregates.size() > 1 || Nodes.alias(aggregate) != null;
        String name = label + (named ? "_" + SqlValidatorUtil.alias(aggregate) : "");
        SqlNode filtered =
            Trees.replace(
                SqlUtil.stripAs(aggregate),
                node ->
                    Trees.isAggregate(node)
                        ? Nodes.call(SqlStdOperatorTable.FILTER, position, node, test)
                        : null);
        items.add(Nodes.named(filtered, new SqlIdentifier(name, position)));
      }
    }
    return select(items, table, Nodes.groupByAll(position), position);
  }

  public static SqlSelect selectAll(SqlNode from) {
    SqlParserPos position = from.getParserPosition();
    return select(List.of(SqlIdentifier.star(position)), from, null, position);
  }

  static SqlSelect select(
      List<SqlNode> items,
      @Nullable SqlNode from,
      @Nullable SqlNodeList groupBy,
      SqlParserPos position) {
    return new SqlSelect(
        position,
        null,
        new SqlNodeList(items, position),
        from,
        null,
        groupBy,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
