package io.halite.engine.expr;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Call;
import org.jspecify.annotations.Nullable;

/**
 * Whether its one argument is among some values; never NULL. No rewrite takes it apart, so a plan
 * that holds one can be given other values.
 *
 * @param number tells it from the others of its plan
 */
public record Membership(int number, ValueSet values) implements ScalarFunction {
  public static Expr test(int number, Constraint constraint) {
    return Exprs.test(new Membership(number, constraint.values()), constraint.expression());
  }

  /** Null unless the expression is a call of one. */
  public static @Nullable Membership of(Expr expr) {
    return expr instanceof Call call && call.function() instanceof Membership membership
        ? membership
        : null;
  }

  @Override
  public String name() {
    return "AMONG";
  }

  @Override
  public Evaluator compile(Call call) {
    return Evaluators.compile(
        Exprs.test(Logic.IS_TRUE, Constraints.toExpr(call.argument(0), values)));
  }

  @Override
  public boolean canFail(Call call) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return false;
  }
}
