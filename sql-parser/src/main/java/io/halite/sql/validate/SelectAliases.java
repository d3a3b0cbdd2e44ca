package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.Comparisons;
import io.halite.sql.parser.Limits;
import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.RandomCalls;
import io.halite.sql.parser.Trees;
import io.halite.sql.parser.Unsupported;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the aliases and ordinals in one SELECT by the expressions that they stand for.
 *
 * <p>A name that is both a column and an alias means the column, with two exceptions: a whole ORDER
 * BY item, and a column that cannot be meant because rows have been grouped without it.
 */
final class SelectAliases {
  private final SqlValidator validator;
  private final SqlSelect select;
  private final Map<String, SqlNode> aliases = new HashMap<>();
  private final List<SqlNode> groupKeys = new ArrayList<>();
  private @Nullable List<SqlNode> items;

  SelectAliases(SqlValidator validator, SqlSelect select) {
    this.validator = validator;
    this.select = select;
  }

  void resolve() {
    resolveSelectList();
    SqlNode where = select.getWhere();
    if (where != null) {
      select.setWhere(overRows(where));
    }
    SqlNodeList group = select.getGroup();
    if (group != null) {
      SqlNode keys =
          Nodes.isGroupByAll(group)
              ? ungroupedItems(group)
              : RepeatedKeys.spellOut(Trees.replaceGroupKeys(group, this::groupKey));
      select.setGroupBy((SqlNodeList) keys);
    }
    SqlNode having = select.getHaving();
    if (having != null) {
      select.setHaving(overGroups(having));
    }
    SqlNodeList order = select.getOrderList();
    if (order != null) {
      select.setOrderBy(orderList(order));
    }
    SqlNode qualify = select.getQualify();
    if (qualify != null) {
      select.setQualify(
          Markers.is(qualify, Markers.DISTINCT_ON)
              ? isFirstOfKeys((SqlCall) qualify)
              : overGroups(qualify));
    }
  }

  private SqlNode isFirstOfKeys(SqlCall distinctOn) {
    SqlParserPos position = distinctOn.getParserPosition();
    SqlNodeList keys = orderList(new SqlNodeList(distinctOn.getOperandList(), position));
    SqlNodeList order = new SqlNodeList(Util.first(select.getOrderList(), keys), position);
    if (!Trees.find(SqlNodeList.of(keys, order), node -> node.getKind() == SqlKind.OVER)
        .isEmpty()) {
      throw Unsupported.error(
          position, "a window function in the keys or the order of DISTINCT ON");
    }
    SqlNode window = Nodes.window(keys, order, position);
    SqlNode number =
        Nodes.over(Nodes.call(SqlStdOperatorTable.ROW_NUMBER, position), window, position);
    return Comparisons.compare(
        SqlKind.EQUALS, number, SqlLiteral.createExactNumeric("1", position), position);
  }

  /** An item may use the aliases before it. */
  private void resolveSelectList() {
    SqlNodeList list = select.getSelectList();
    for (int i = 0; i < list.size(); i++) {
      SqlNode item = overRows(list.get(i));
      if (item != list.get(i)) {
        checkSize(item);
        if (list.get(i) instanceof SqlIdentifier name) {
          item = Nodes.named(item, name);
        }
        list.set(i, item);
      }
      String alias = Nodes.alias(item);
      if (alias != null) {
        aliases.put(Names.fold(alias), SqlUtil.stripAs(item));
      }
    }
  }

  /** Each alias that uses the one before it twice doubles the size. */
  private static void checkSize(SqlNode item) {
    int limit = Limits.NODES / 100;
    int[] parts = {0};
    if (!Trees.find(item, node -> ++parts[0] > limit).isEmpty()) {
      throw Limits.exceeded("operators in one item once aliases are expanded", limit);
    }
  }

  private SqlNode overRows(SqlNode expression) {
    if (aliases.isEmpty()) {
      return expression;
    }
    return Trees.replace(
        expression,
        node -> {
          SqlNode aliased = aliasedUnlessColumn(node);
          return aliased == null ? null : repeated(aliased, node);
        });
  }

  private @Nullable SqlNode aliasedUnlessColumn(SqlNode node) {
    SqlNode aliased = aliased(node);
    return aliased == null || isColumn((SqlIdentifier) node) ? null : aliased;
  }

  /** An alias's expression, which is about to be computed once more. */
  private SqlNode repeated(SqlNode aliased, SqlNode alias) {
    if (RandomCalls.differInCopyOf(aliased, this::isGroupKey)) {
      throw Unsupported.error(
          alias.getParserPosition(),
          "unless a subquery in FROM selects it, a random value's alias in an expression");
    }
    return aliased;
  }

  private boolean isGroupKey(SqlNode node) {
    return groupKeys.stream().anyMatch(key -> Trees.same(key, node));
  }

  private SqlNode overGroups(SqlNode expression) {
    if (aliases.isEmpty() || !validator.isAggregate(select)) {
      return overRows(expression);
    }
    return Trees.replace(expression, this::afterGrouping);
  }

  private @Nullable SqlNode afterGrouping(SqlNode node) {
    if (node instanceof SqlCall call && call.getKind() == SqlKind.OVER) {
      // The function of a window sees groups, although it looks like an aggregate.
      SqlNode function = call.operand(0);
      return Trees.replace(
          call, part -> part == call || part == function ? null : afterGrouping(part));
    }
    if (Trees.isAggregate(node) || isGroupKey(node)) {
      return overRows(node);
    }
    SqlNode aliased = aliased(node);
    return aliased == null ? null : repeated(aliased, node);
  }

  private @Nullable SqlNode aliased(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isSimple()
        ? aliases.get(Names.fold(name.getSimple()))
        : null;
  }

  /** Of this SELECT's own tables: an alias hides an enclosing query's column. */
  private boolean isColumn(SqlIdentifier name) {
    SqlNameMatcher matcher = validator.getCatalogReader().nameMatcher();
    return requireNonNull(validator.getRawSelectScope(select)).getChildren().stream()
        .anyMatch(table -> matcher.field(table.getRowType(), name.getSimple()) != null);
  }

  private SqlNode groupKey(SqlNode key) {
    SqlNode resolved =
        key instanceof SqlNumericLiteral ordinal ? item(ordinal) : aliasedUnlessColumn(key);
    resolved = resolved == null ? overRows(key) : resolved;
    groupKeys.add(resolved);
    return resolved;
  }

  private SqlNode ungroupedItems(SqlNodeList all) {
    for (SqlNode item : items()) {
      if (!Trees.hasAggregate(item) && !Trees.columns(item).isEmpty()) {
        groupKeys.add(SqlUtil.stripAs(item));
      }
    }
    return new SqlNodeList(groupKeys, all.getParserPosition());
  }

  private SqlNodeList orderList(SqlNodeList order) {
    SqlNodeList resolved = new SqlNodeList(order.getParserPosition());
    order.forEach(item -> resolved.addAll(orderItems(item)));
    return resolved;
  }

  /** One key, but for the star that stands for ALL. */
  private List<SqlNode> orderItems(SqlNode item) {
    SqlKind kind = item.getKind();
    if (kind == SqlKind.DESCENDING || kind == SqlKind.NULLS_FIRST || kind == SqlKind.NULLS_LAST) {
      SqlCall call = (SqlCall) item;
      return orderItems(call.<SqlNode>operand(0)).stream()
          .<SqlNode>map(key -> Nodes.call(call.getOperator(), call.getParserPosition(), key))
          .toList();
    }
    return item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1
        ? items().stream().map(SqlUtil::stripAs).toList()
        : List.of(orderKey(item));
  }

  private SqlNode orderKey(SqlNode item) {
    if (item instanceof SqlNumericLiteral ordinal) {
      return item(ordinal);
    }
    if (item instanceof SqlIdentifier name && name.isSimple()) {
      return Util.first(aliased(name), selectedColumn(name));
    }
    return overGroups(item);
  }

  /** In SELECT a.id FROM a, b ORDER BY id, the select list settles which id is meant. */
  private SqlNode selectedColumn(SqlIdentifier name) {
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlIdentifier column && !column.isStar() && Trees.same(column, name)) {
        return column;
      }
    }
    return name;
  }

  private SqlNode item(SqlNumericLiteral ordinal) {
    // Tableau groups by a fraction, which is a constant, to get no row of an empty table.
    return ordinal.isInteger()
        ? SqlUtil.stripAs(Trees.byOrdinal(items(), ordinal))
        : Nodes.call(Operators.cast(DataType.DOUBLE), ordinal.getParserPosition(), ordinal);
  }

  /** The select list with its stars expanded. */
  private List<SqlNode> items() {
    if (items == null) {
      items = new ArrayList<>();
      for (SqlNode item : select.getSelectList()) {
        if (item instanceof SqlIdentifier name && name.isStar()) {
          items.addAll(validator.expandStar(SqlNodeList.of(item), select, false));
        } else {
          items.add(item);
        }
      }
    }
    return items;
  }
}
