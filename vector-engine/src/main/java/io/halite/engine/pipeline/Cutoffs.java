package io.halite.engine.pipeline;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.sort.SortKey;
import java.util.IdentityHashMap;

/**
 * Tells the scans under a plan, of which only the first rows of an order are wanted, how far to
 * read.
 */
final class Cutoffs {
  private final SortKey first;
  private final long rows;
  private final CutoffPass pass;
  private final IdentityHashMap<Plan.Scan, Cutoff> byScan = new IdentityHashMap<>(2);
  private volatile ValueSet wanted;

  Cutoffs(Plan input, SortKey first, long rows, CutoffPass pass) {
    this.first = first;
    this.rows = rows;
    this.pass = pass;
    wanted = pass.wanted();
    // A row that is skipped raises no error.
    if (!Failures.anywhere(input)) {
      offer(input, first.column(), /* takesEveryRow= */ true);
    }
  }

  IdentityHashMap<Plan.Scan, Cutoff> byScan() {
    return byScan;
  }

  /** Some thread has enough rows, and only one with such a first key could displace any. */
  synchronized void narrow(ValueSet better) {
    wanted = wanted.intersect(better);
  }

  private void offer(Plan plan, int column, boolean takesEveryRow) {
    if (plan instanceof Plan.Scan scan && scan.source().isOrdered()) {
      SortKey key = first.at(scan.columns().get(column));
      boolean all = takesEveryRow && scan.conjuncts().isEmpty();
      byScan.put(scan, new Cutoff(key, rows, all, () -> wanted, pass::defer));
    } else if (plan instanceof Plan.Project project
        && project.expressions().get(column) instanceof Expr.ColumnRef input) {
      offer(project.input(), input.index(), takesEveryRow);
    } else if (plan instanceof Plan.Filter filter) {
      offer(filter.input(), column, /* takesEveryRow= */ false);
    } else if (plan instanceof Plan.Union union) {
      union.inputs().forEach(input -> offer(input, column, takesEveryRow));
    } else if (plan instanceof Plan.Join join
        && join.kind() != JoinKind.RIGHT
        && join.kind() != JoinKind.FULL
        && join.outputs().get(column) < join.probe().types().size()) {
      offer(join.probe(), join.outputs().get(column), /* takesEveryRow= */ false);
    }
  }
}
