package io.halite.engine.pipeline;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.join.KeySet;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A hint from a join above: it will drop every row whose value in this column is not a key.
 *
 * @param alike whether the join makes the same of each of some values, so that any may stand in for
 *     the others. It is absent if anything but the join reads the column
 */
public record PushedKeys(int column, KeySet keys, @Nullable Predicate<Vector> alike) {
  PushedKeys at(int otherColumn) {
    return new PushedKeys(otherColumn, keys, alike);
  }

  /** Keys for a plan's columns, as they hold for those that it takes them from. */
  static List<PushedKeys> within(Plan plan, List<PushedKeys> pushed) {
    List<PushedKeys> inside = new ArrayList<>(pushed.size());
    for (PushedKeys each : pushed) {
      boolean holds = each.alike == null || onlyPassesOn(plan, each.column);
      inside.add(holds ? each : new PushedKeys(each.column, each.keys, null));
    }
    return inside;
  }

  /** Whether the plan takes this column of its own from below, and has no other use for it. */
  private static boolean onlyPassesOn(Plan plan, int column) {
    if (plan instanceof Plan.Scan scan) {
      int source = scan.columns().get(column);
      return Collections.frequency(scan.columns(), source) == 1
          && !Exprs.columns(scan.conjuncts()).get(source);
    }
    if (plan instanceof Plan.Filter filter) {
      return !Exprs.columns(filter.conjuncts()).get(column);
    }
    if (plan instanceof Plan.Project project) {
      List<Expr> others = new ArrayList<>(project.expressions());
      return others.remove(column) instanceof Expr.ColumnRef source
          && !Exprs.columns(others).get(source.index());
    }
    if (plan instanceof Plan.Join join) {
      int source = join.outputs().get(column);
      return source < join.probe().types().size()
          && Collections.frequency(join.outputs(), source) == 1
          && !Exprs.columns(join.conjuncts()).get(source)
          && join.keys().stream().noneMatch(key -> Exprs.columns(key.probe()).get(source));
    }
    return plan instanceof Plan.Union;
  }
}
