package io.halite.planner.match;

import io.halite.planner.logical.Select;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.translate.AggregateTranslator;
import io.halite.planner.translate.RelTranslator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Runs the fixed Hep program on each aggregate of one query, innermost first. By then the input is
 * one {@link JoinGraph}, so neither the order of joins nor views and derived tables hide a match.
 */
public final class MatchProgram implements RelTranslator.AggregateRules {
  private final List<ResolvedModel> models;
  private final Map<Integer, Candidates> candidates = new HashMap<>();

  public MatchProgram(List<ResolvedModel> models) {
    this.models = models;
  }

  /** What the rules found, by the id of the aggregate block. */
  public Map<Integer, Candidates> candidates() {
    return candidates;
  }

  @Override
  public Select apply(Aggregate aggregate, Select input, AggregateTranslator translator) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addRuleInstance(new AggregateOnIndexes(models, translator))
                .build());
    planner.setRoot(
        aggregate.copy(
            aggregate.getTraitSet(), List.of(new JoinGraph(aggregate.getInput(), input))));
    IndexedAggregate result = (IndexedAggregate) planner.findBestExp();
    candidates.put(result.translated().group().id(), result.candidates());
    return result.translated().rows();
  }
}
