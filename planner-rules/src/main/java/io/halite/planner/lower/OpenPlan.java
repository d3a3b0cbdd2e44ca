package io.halite.planner.lower;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Membership;
import io.halite.engine.pipeline.CodedPlan;
import io.halite.engine.pipeline.Inspection;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan that many runs share. Each puts its own values into the {@link Membership}s of its scans.
 */
public final class OpenPlan {
  private final Plan plan;
  private final boolean sharesRows;
  private final @Nullable CodedPlan coded;

  private OpenPlan(Plan plan, boolean sharesRows) {
    this.plan = plan;
    this.sharesRows = sharesRows;
    coded = CodedPlan.of(plan);
  }

  /** Null unless the plan reads only these sources, and has nothing of one run's own. */
  public static @Nullable OpenPlan of(Plan plan, List<Source> sources) {
    Set<Plan> operators = Collections.newSetFromMap(new IdentityHashMap<>());
    collect(plan, operators);

    for (Plan operator : operators) {
      if (!isReusable(operator)
          || (operator instanceof Plan.Scan scan && !sources.contains(scan.source()))) {
        return null;
      }
    }
    return new OpenPlan(plan, sharesRows(plan));
  }

  /** Whether some operator's rows are computed once for several others. */
  public static boolean sharesRows(Plan plan) {
    return plan instanceof Plan.Shared || plan.inputs().stream().anyMatch(OpenPlan::sharesRows);
  }

  private static void collect(Plan plan, Set<Plan> operators) {
    if (operators.add(plan)) {
      plan.inputs().forEach(input -> collect(input, operators));
    }
  }

  private static boolean isReusable(Plan operator) {
    // A dictionary holds the ids that one run gave to new values.
    if (operator instanceof Plan.Unnest
        || (operator instanceof Plan.Aggregate aggregate
            && aggregate.calls().stream().anyMatch(call -> call.function().dictionary() != null))) {
      return false;
    }
    return Operators.expressions(operator).stream()
        .filter(expr -> !(operator instanceof Plan.Scan && Membership.of(expr) != null))
        .noneMatch(expr -> Exprs.contains(expr, part -> Membership.of(part) != null));
  }

  /** Runs it with these constraints' values, as {@link PlanRunner#open} would. */
  public Cursor<Batch> open(@Nullable Constraint[] constraints, Execution execution) {
    Cursor<Batch> rows = coded == null ? null : coded.run(constraints, execution);
    return rows != null ? rows : PlanRunner.openUncoded(fill(constraints), execution);
  }

  /** Whether it has read all that it will by the time of its first row. */
  public boolean readsAllFirst() {
    return coded != null || Inspection.readsAllFirst(plan);
  }

  /** The plan with these constraints' values, by the number of each membership. */
  public Plan fill(@Nullable Constraint[] constraints) {
    return fill(plan, constraints, sharesRows ? new IdentityHashMap<>(2) : null);
  }

  private static Plan fill(
      Plan plan, @Nullable Constraint[] constraints, @Nullable Map<Plan, Plan> shared) {
    if (plan instanceof Plan.Scan scan) {
      return fill(scan, constraints);
    }
    if (plan instanceof Plan.Unary unary) {
      Plan filled = shared == null ? null : shared.get(plan);
      if (filled == null) {
        filled = unary.withInput(fill(unary.input(), constraints, shared));
        if (shared != null) {
          shared.put(plan, filled);
        }
      }
      return filled;
    }
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(fill(input, constraints, shared));
    }
    return Operators.withInputs(plan, inputs);
  }

  private static Plan fill(Plan.Scan scan, @Nullable Constraint[] constraints) {
    Expr[] conjuncts = new Expr[scan.conjuncts().size()];
    for (int i = 0; i < conjuncts.length; i++) {
      conjuncts[i] = scan.conjuncts().get(i);
      if (conjuncts[i] instanceof Expr.Call call && call.function() instanceof Membership old) {
        Membership now =
            new Membership(old.number(), requireNonNull(constraints[old.number()]).values());
        conjuncts[i] = new Expr.Call(now, call.arguments(), call.type());
      }
    }
    return new Plan.Scan(scan.source(), scan.columns(), List.of(conjuncts));
  }
}
