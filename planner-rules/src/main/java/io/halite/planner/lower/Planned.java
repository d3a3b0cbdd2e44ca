package io.halite.planner.lower;

import com.google.common.base.Suppliers;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Lists;
import java.util.List;
import java.util.function.Supplier;

/**
 * A plan, with the id of each of its columns. Its size is estimated only when a join asks, so a
 * query with no join reads no statistics.
 */
record Planned(Plan plan, List<Integer> ids, Supplier<Estimate> estimate) {
  /** Stands for the id of a column that only the plan itself uses, such as a sort key. */
  static final int UNNAMED = -1;

  Planned(Plan plan, List<Integer> ids, Supplier<Estimate> estimate) {
    this.plan = plan;
    this.ids = ids;
    this.estimate = Suppliers.memoize(estimate::get);
  }

  static Planned oneRow() {
    return new Planned(
        MemorySource.ofRows(List.of(), List.of(List.of())).scan(), List.of(), () -> Estimate.of(1));
  }

  static List<Integer> ids(List<ColumnRef> columns) {
    return Lists.map(columns, ColumnRef::index);
  }

  /** The expression with positions in place of ids. */
  static Expr localize(Expr expression, List<Integer> ids) {
    return Exprs.remap(
        expression,
        id -> {
          int position = ids.indexOf(id);
          if (position < 0) {
            throw new IllegalStateException("Column " + id + " is not among " + ids);
          }
          return position;
        });
  }

  Expr localize(Expr expression) {
    return localize(expression, ids);
  }

  double rows() {
    return estimate.get().rows();
  }

  Planned filter(List<Expr> conjuncts) {
    if (conjuncts.isEmpty()) {
      return this;
    }
    return new Planned(
        new Plan.Filter(plan, Lists.map(conjuncts, this::localize)),
        ids,
        () -> estimate.get().filtered(conjuncts));
  }

  /** A plan of exactly these expressions. */
  Plan project(List<? extends Expr> expressions) {
    List<Expr> local = Lists.map(expressions, this::localize);
    boolean same = local.size() == plan.types().size();
    for (int i = 0; same && i < local.size(); i++) {
      same = local.get(i) instanceof ColumnRef column && column.index() == i;
    }
    return same ? plan : new Plan.Project(plan, local);
  }
}
