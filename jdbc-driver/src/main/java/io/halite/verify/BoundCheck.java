package io.halite.verify;

import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.engine.summary.Estimate;
import io.halite.planner.logical.Lists;
import io.halite.type.TypeKind;
import io.halite.verify.Estimates.Origin;
import io.halite.verify.Verdict.Outcome;
import java.util.List;
import java.util.Optional;

/**
 * Compares two plans whose answers hold estimates. The exact columns must be the same, and each
 * estimate from the indexes must lie between the limits that the sources' sketch gives.
 */
final class BoundCheck {
  private final Table cube;
  private final Table source;
  private final Table lower;
  private final Table upper;
  private final List<Origin> origins;
  private final Execution execution;

  /** The exact columns that rows are paired by; last digits could disturb floating ones. */
  private final List<Integer> keys;

  BoundCheck(Plan withIndexes, Plan onSources, List<Origin> origins, Execution execution) {
    cube = Table.of(withIndexes, execution);
    source = Table.of(onSources, execution);
    lower = Table.of(Estimates.atLimit(onSources, Estimate.Side.LOWER), execution);
    upper = Table.of(Estimates.atLimit(onSources, Estimate.Side.UPPER), execution);
    this.origins = origins;
    this.execution = execution;
    keys = Lists.filter(Estimates.exactColumns(origins), i -> !cube.types().get(i).isFloating());
  }

  Verdict run() {
    Optional<String> difference =
        cube.differenceInAnyOrder(source, Estimates.exactColumns(origins), execution);
    if (difference.isPresent()) {
      return new Verdict(Outcome.DIFFERENT, difference.get());
    }
    Verdict verdict = new Verdict(Outcome.SAME, "the estimates are within their bounds");
    for (int column = 0; column < origins.size(); column++) {
      Verdict objection = check(column).orElse(verdict);
      if (objection.outcome() == Outcome.DIFFERENT) {
        return objection;
      }
      verdict = objection;
    }
    return verdict;
  }

  private Optional<Verdict> check(int column) {
    Origin origin = origins.get(column);
    Estimate estimate = origin.estimate();
    List<Integer> order = Lists.concat(keys, List.of(column));
    if (estimate == null) {
      return origin.isExact()
          ? Optional.empty()
          : cube.differenceInAnyOrder(source, order, execution)
              .map(detail -> new Verdict(Outcome.UNDECIDED, detail + ", computed from estimates"));
    }
    // If each value is between its own limits, the nth least is between the nth least limits.
    Table values = cube.sorted(order, execution);
    Table lows = lower.sorted(order, execution);
    Table highs = upper.sorted(order, execution);
    for (long row = 0; row < values.size(); row++) {
      if (!estimate.isWithin(values.at(row, column), lows.at(row, column), highs.at(row, column))) {
        boolean unpaired =
            cube.types().get(column).kind() == TypeKind.ARRAY
                && values.tiesWithNeighbour(row, keys);
        return Optional.of(
            new Verdict(
                unpaired ? Outcome.UNDECIDED : Outcome.DIFFERENT,
                "indexes give "
                    + values.print(row)
                    + " where the sources allow from "
                    + lows.print(row)
                    + " to "
                    + highs.print(row)));
      }
    }
    return Optional.empty();
  }
}
