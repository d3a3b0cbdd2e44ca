package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Split;
import java.util.List;

/**
 * What is left of a limit's input and offset, once the splits that lie wholly before the offset
 * have been counted in place of being read.
 */
record SkippedSplits(Pipeline input, long offset) {
  static SkippedSplits of(Plan.Limit limit, Pipeline input, Execution execution) {
    long offset = limit.offset();
    List<Split> splits = offset > 0 && onlyScans(limit.input()) ? input.scanned() : List.of();
    int count = 0;
    for (Split split : splits) {
      if (split.estimatedRows() > offset || !split.isSkippable()) {
        break;
      }
      offset -= split.estimatedRows();
      count++;
    }
    if (count == 0) {
      return new SkippedSplits(input, offset);
    }
    execution.count(Counter.ROW_GROUPS_SKIPPED, count);
    return new SkippedSplits(input.from(count), offset);
  }

  /** Whether it yields a row for each that it scans, and computing one has no other effect. */
  private static boolean onlyScans(Plan plan) {
    if (plan instanceof Plan.Project project) {
      return !Failures.inOperator(project)
          && project.expressions().stream().allMatch(Exprs::isDeterministic)
          && onlyScans(project.input());
    }
    return plan instanceof Plan.Scan scan && scan.conjuncts().isEmpty();
  }
}
