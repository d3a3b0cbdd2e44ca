package io.halite.sql.validate;

import io.halite.sql.parser.Nodes;
import io.halite.sql.parser.Trees;
import io.halite.sql.parser.Unsupported;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.DelegatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * A column of an enclosing query, as an aggregating subquery sees it: a constant. As a name,
 * Calcite would ask for it to be grouped.
 */
final class OuterColumn extends SqlOperator {
  final SqlIdentifier column;

  private OuterColumn(SqlIdentifier column) {
    super(column.toString(), SqlKind.OTHER, MDX_PRECEDENCE, true, null, null, null);
    this.column = column;
  }

  /** Replaces the outer columns in the clauses of a SELECT that are evaluated after grouping. */
  static void replaceIn(SqlSelect select, SelectScope scope) {
    if (!isNested(scope) || !scope.getValidator().isAggregate(select)) {
      return;
    }
    UnaryOperator<SqlNode> rule = clause -> Trees.replace(clause, node -> replacement(node, scope));
    select
        .getSelectList()
        .replaceAll(
            item ->
                item instanceof SqlIdentifier name && isOuter(name, scope)
                    ? Nodes.named(rule.apply(item), name.getComponent(name.names.size() - 1))
                    : rule.apply(item));
    Trees.replaceClauses(select, SqlSelect.WHERE_OPERAND + 1, rule);
  }

  private static boolean isNested(SelectScope scope) {
    for (SqlValidatorScope outer = scope.getParent();
        outer instanceof DelegatingScope enclosing;
        outer = enclosing.getParent()) {
      if (outer instanceof ListScope tables && !tables.getChildren().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable SqlNode replacement(SqlNode node, SelectScope scope) {
    if (node instanceof SqlIdentifier name && isOuter(name, scope)) {
      return Nodes.call(
          new OuterColumn(scope.fullyQualify(name).identifier), name.getParserPosition());
    }
    if (node instanceof SqlCall call && call.getKind() == SqlKind.OVER) {
      SqlNode function = call.operand(0);
      return Trees.replace(
          call, part -> part == call || part == function ? null : replacement(part, scope));
    }
    if (Trees.isAggregate(node)) {
      List<SqlNode> columns = Trees.columns(node);
      if (!columns.isEmpty()
          && columns.stream().allMatch(each -> isOuter((SqlIdentifier) each, scope))) {
        // The standard would make it an aggregate of the enclosing query.
        throw Unsupported.error(
            node.getParserPosition(),
            "in a subquery, an aggregate of only the enclosing query's columns");
      }
      return node;
    }
    return null;
  }

  private static boolean isOuter(SqlIdentifier name, SelectScope scope) {
    return !name.isStar() && !scope.getChildren().contains(scope.fullyQualify(name).namespace);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION_ID;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return validator.deriveType(scope, column);
  }
}
