package io.halite.planner.match;

import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.translate.AggregateTranslator;
import io.halite.planner.translate.RelTranslator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Runs the fixed Hep programs on one query: one on each aggregate, innermost first, and then one on
 * each other block. By then the input is one {@link JoinGraph}, so neither the order of joins nor
 * views and derived tables hide a match.
 */
public final class MatchProgram implements RelTranslator.AggregateRules {
  private static final HepProgram AGGREGATES = program(new AggregateOnIndexes());
  private static final HepProgram ROWS = program(new RowsOnIndexes());

  private final List<ResolvedModel> models;
  private final Map<Integer, Candidates> aggregates = new HashMap<>();

  public MatchProgram(List<ResolvedModel> models) {
    this.models = models;
  }

  @Override
  public Select apply(Aggregate aggregate, Select input, AggregateTranslator translator) {
    RelNode root =
        aggregate.copy(
            aggregate.getTraitSet(), List.of(new JoinGraph(aggregate.getInput(), input)));
    IndexedAggregate result =
        (IndexedAggregate)
            run(AGGREGATES, new AggregateOnIndexes.Setting(models, translator), root);
    aggregates.put(result.translated().group().id(), result.candidates());
    return result.translated().rows();
  }

  /** Matches the other blocks, whose joins are final only once the whole query is translated. */
  public Matches finish(RelNode query, Select translated, ColumnIds ids, boolean hinted) {
    Details details = new Details(query, ids);
    if (!details.detailed.isEmpty()) {
      details.visit(translated.block(), false);
    }
    return new Matches(
        Map.copyOf(aggregates), Map.copyOf(details.tables), List.copyOf(details.graphs), hinted);
  }

  private static HepProgram program(RelOptRule rule) {
    return HepProgram.builder().addMatchLimit(1).addRuleInstance(rule).build();
  }

  private static RelNode run(HepProgram program, Object setting, RelNode root) {
    HepPlanner planner =
        new HepPlanner(
            program, Contexts.of(setting), /* noDag= */ true, null, RelOptCostImpl.FACTORY);
    planner.setRoot(root);
    return planner.findBestExp();
  }

  private final class Details {
    final List<ResolvedModel> detailed = Lists.filter(models, ResolvedModel::hasTableIndex);
    final Map<Relation.Table, Candidates> tables = new HashMap<>();
    final List<Matches.Graph> graphs = new ArrayList<>();
    private final RelNode query;
    private final ColumnIds ids;

    Details(RelNode query, ColumnIds ids) {
      this.query = query;
      this.ids = ids;
    }

    void visit(Block block, boolean matched) {
      List<ResolvedModel> joined = modelsOf(block);
      if (!matched && block.inputs().size() > 1 && !joined.isEmpty()) {
        graphs.add(new Matches.Graph(block, match(block, joined)));
      }
      for (Input input : block.inputs()) {
        Relation relation = input.relation();
        if (relation instanceof Relation.Table table) {
          Block alone = Block.of(table);
          List<ResolvedModel> own = modelsOf(alone);
          if (!own.isEmpty()) {
            tables.computeIfAbsent(table, absent -> match(alone, own));
          }
        }
        boolean aggregated =
            relation instanceof Relation.Group group && aggregates.containsKey(group.id());
        relation.blocks().forEach(inner -> visit(inner, aggregated));
      }
    }

    private List<ResolvedModel> modelsOf(Block block) {
      return Lists.filter(detailed, model -> !JoinMatcher.facts(block, model.flat()).isEmpty());
    }

    private Candidates match(Block block, List<ResolvedModel> some) {
      JoinGraph graph = new JoinGraph(query, new Select(block, List.of()));
      return ((IndexedRows) run(ROWS, new RowsOnIndexes.Setting(some, ids), graph)).candidates();
    }
  }
}
