package io.halite.planner.match;

import io.halite.planner.logical.ColumnIds;
import io.halite.planner.model.ResolvedModel;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Offers a join graph the table indexes of every model that shares it.
 *
 * <pre>
 * SELECT city, amount FROM sales JOIN shop ON shop_id = shop.id WHERE buyer = 7
 *
 * SELECT city, amount FROM (a table index with city, amount and buyer) WHERE buyer = 7
 * </pre>
 *
 * <p>Each run picks the layout, once it knows the columns that are needed and the filters' values.
 */
final class RowsOnIndexes extends RelOptRule {
  /** The planner's context, so that one rule serves every query. */
  record Setting(List<ResolvedModel> models, ColumnIds ids) {}

  // RelRule, the successor of these factories, needs a generated configuration class.
  @SuppressWarnings("deprecation")
  RowsOnIndexes() {
    super(operand(JoinGraph.class, none()), "RowsOnIndexes");
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Setting setting = call.getPlanner().getContext().unwrapOrThrow(Setting.class);
    JoinGraph graph = call.rel(0);
    call.transformTo(
        new IndexedRows(
            graph,
            Candidates.of(
                graph.select().block(),
                List.of(),
                NeededColumns.NONE,
                setting.models,
                setting.ids)));
  }
}
