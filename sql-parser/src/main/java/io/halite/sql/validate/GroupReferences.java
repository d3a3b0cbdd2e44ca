package io.halite.sql.validate;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.validate.AggregatingSelectScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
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
  private final Set<CorrelationId> variables = new HashSet<>();

  GroupReferences(RelNode aggregate, SelectScope from, AggregatingSelectScope groups) {
    this.aggregate = aggregate;
    this.from = from;
    this.padsKeys = groups.resolved.get().groupSets.size() > 1;
    this.positions = groups.resolved.get().groupExprProjection;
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
