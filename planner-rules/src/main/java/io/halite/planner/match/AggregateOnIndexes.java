package io.halite.planner.match;

import io.halite.planner.logical.Relation.Group;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.translate.AggregateTranslator;
import io.halite.planner.translate.AggregateTranslator.Translated;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Offers an aggregate the indexes of every model whose join graph it shares.
 *
 * <pre>
 * SELECT city, AVG(amount) FROM sales JOIN shop ON shop_id = shop.id GROUP BY city
 *
 * SELECT city, SUM(sum_amount) / SUM(count_amount) FROM (a layout with city) GROUP BY city
 * </pre>
 *
 * <p>Which layout, if any, is left to each run: that depends on the literals and on the files.
 */
final class AggregateOnIndexes extends RelOptRule {
  /** The planner's context, so that one rule serves every query. */
  record Setting(List<ResolvedModel> models, AggregateTranslator translator) {}

  // RelRule, the successor of these factories, needs a generated configuration class.
  @SuppressWarnings("deprecation")
  AggregateOnIndexes() {
    super(operand(Aggregate.class, operand(JoinGraph.class, none())), "AggregateOnIndexes");
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Setting setting = call.getPlanner().getContext().unwrapOrThrow(Setting.class);
    List<ResolvedModel> models = setting.models;
    AggregateTranslator translator = setting.translator;
    Aggregate aggregate = call.rel(0);
    JoinGraph input = call.rel(1);
    Translated translated = translator.translate(aggregate, input.select());
    Group group = translated.group();
    // With one model there is little to save, and routing gives the fuller reason.
    NeededColumns needed = models.size() > 1 ? NeededColumns.of(group) : NeededColumns.NONE;
    Candidates candidates =
        Candidates.of(group.block(), group.calls(), needed, models, translator.ids());
    call.transformTo(new IndexedAggregate(aggregate, translated, candidates));
  }
}
