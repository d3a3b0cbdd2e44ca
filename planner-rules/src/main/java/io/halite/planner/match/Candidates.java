package io.halite.planner.match;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Output;
import io.halite.planner.model.ResolvedModel;
import java.util.ArrayList;
import java.util.List;

/** For one block, the models that fit its joins, and why the others do not. */
public record Candidates(List<ModelMatch> matches, List<Mismatch> mismatches) {
  /** The ways in which one model, which need not exist yet, fits a block that has been planned. */
  public static List<ModelMatch> inModel(
      ResolvedModel model, Block block, List<Output<AggregateCall>> calls, ColumnIds ids) {
    return of(block, calls, NeededColumns.NONE, List.of(model), ids).matches;
  }

  /** {@code calls} are those of the aggregate over the block, if there is one. */
  static Candidates of(
      Block block,
      List<Output<AggregateCall>> calls,
      NeededColumns needed,
      List<ResolvedModel> models,
      ColumnIds ids) {
    List<ModelMatch> matches = new ArrayList<>();
    List<Mismatch> mismatches = new ArrayList<>();
    for (ResolvedModel model : models) {
      List<Input> facts = JoinMatcher.facts(block, model.flat());
      String missing = needed.missingFromFact(model, facts);
      List<JoinMatch> joins = missing == null ? JoinMatcher.match(block, model.flat()) : List.of();
      if (joins.size() == 1) {
        missing = needed.missingFromLookups(model, joins.get(0));
      }
      if (missing != null) {
        mismatches.add(new Mismatch(model.name(), "no dimension gives " + missing));
        continue;
      }
      if (joins.isEmpty()) {
        mismatches.add(
            new Mismatch(
                model.name(),
                facts.isEmpty()
                    ? "the aggregate is not directly over its fact table, "
                        + model.fact().table().name()
                    : "it does not UNNEST the same lists in the same way as the query"));
      }
      for (JoinMatch join : joins) {
        ModelMatch match = ModelMatch.of(block, calls, model, join, ids);
        if (match == null) {
          mismatches.add(
              new Mismatch(
                  model.name(),
                  "its filter reads a table that the query does not join in the same way"));
        } else {
          matches.add(match);
        }
      }
    }
    return new Candidates(matches, mismatches);
  }
}
