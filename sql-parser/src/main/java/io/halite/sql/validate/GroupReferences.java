package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import io.halite.sql.operator.Markers;
import io.halite.sql.parser.NestedNodes;
import io.halite.sql.parser.Trees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/**
 * Points a subquery's references to a grouped outer query at the aggregate's columns. Calcite moves
 * only the first of them, and leaves the others at the positions that they had before grouping.
 */
final class GroupReferences extends RexShuttle {
  static final String UNGROUPED =
      "a subquery uses a column that is not in the enclosing query's GROUP BY";

  private final RelNode aggregate;
  private final SelectScope from;
  private final boolean padsKeys;
  private final Map<Integer, Integer> positions;
  private final List<SqlNode> keys;
  private final Set<CorrelationId> variables = new HashSet<>();

  /** A key that is a struct's field, with the number by which a subquery asks for it. */
  private record Field(SqlNode key, RexNode number) {}

  /** Those that the subquery being converted has asked for. */
  private List<Field> fields = new ArrayList<>();

  GroupReferences(RelNode aggregate, SelectScope from, AggregatingSelectScope groups) {
    this.aggregate = aggregate;
    this.from = from;
    this.padsKeys = groups.resolved.get().groupSets.size() > 1;
    this.positions = groups.resolved.get().groupExprProjection;
    this.keys = groups.resolved.get().groupExprList;
  }

  /** Takes note of a converted column, if it is an outer reference to one of the grouped tables. */
  boolean note(RexNode column, @Nullable SqlValidatorNamespace table) {
    if (column instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable variable
        && from.getChildren().contains(table)) {
      variables.add(variable.id);
      return true;
    }
    return false;
  }

  /**
   * What stands in a subquery for a struct's field that is a key; null for any other call. Calcite
   * would see a reference to the whole struct, which is not grouped.
   */
  @Nullable RexNode field(SqlCall call, SqlValidatorScope scope) {
    SqlNode root = call;
    while (NestedNodes.isField(root)) {
      root = ((SqlCall) root).operand(0);
    }
    SqlIdentifier name = column(root);
    if (name == null || !NestedNodes.isField(call)) {
      return null;
    }
    SqlQualified column = scope.fullyQualify(name);
    SqlNode path = Trees.replace(call, part -> column(part) == null ? null : column.identifier);
    for (int i = 0; i < keys.size() && from.getChildren().contains(column.namespace); i++) {
      if (Trees.same(path, keys.get(i))) {
        RexBuilder builder = aggregate.getCluster().getRexBuilder();
        int id = aggregate.getCluster().createCorrel().getId();
        RexNode number = builder.makeExactLiteral(BigDecimal.valueOf(id));
        fields.add(new Field(keys.get(i), number));
        RelDataType type = aggregate.getRowType().getFieldList().get(i).getType();
        return builder.makeCall(type, Markers.OUTER_KEY, List.of(number));
      }
    }
    return null;
  }

  private static @Nullable SqlIdentifier column(SqlNode node) {
    if (node instanceof SqlCall call && call.getOperator() instanceof OuterColumn outer) {
      return outer.column;
    }
    return node instanceof SqlIdentifier name ? name : null;
  }

  /** Converts a subquery, and gives it the value of each {@link #field} that it asks for. */
  RexNode givingFields(SqlRexContext groups, Supplier<RexNode> conversion) {
    // The operand of an IN may be a subquery too.
    List<Field> enclosing = fields;
    fields = new ArrayList<>();
    RexNode subquery = conversion.get();
    for (Field field : fields) {
      List<RexNode> operands = List.of(field.number, groups.convertExpression(field.key), subquery);
      subquery = groups.getRexBuilder().makeCall(subquery.getType(), Markers.GIVEN_KEY, operands);
    }
    fields = enclosing;
    return subquery;
  }

  /** Whether some grouping set leaves out a key, which is then NULL. */
  boolean padsKeys() {
    return padsKeys;
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    if (!(access.getReferenceExpr() instanceof RexCorrelVariable variable)
        || !variables.contains(variable.id)
        || variable.getType().equals(aggregate.getRowType())) {
      return super.visitFieldAccess(access);
    }
    RexBuilder builder = aggregate.getCluster().getRexBuilder();
    return builder.makeFieldAccess(
        builder.makeCorrel(aggregate.getRowType(), variable.id),
        requireNonNull(positions.get(access.getField().getIndex()), UNGROUPED));
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    RelNode rel =
        subquery.rel.accept(
            new RelHomogeneousShuttle() {
              @Override
              public RelNode visit(RelNode node) {
                return super.visit(node).accept(GroupReferences.this);
              }
            });
    return super.visitSubQuery(subquery.clone(rel));
  }
}
