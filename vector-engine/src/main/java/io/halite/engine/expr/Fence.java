package io.halite.engine.expr;

/**
 * Its argument's values, without a dictionary that could hold those of other rows. It passes for
 * random, so that no expression is moved across it.
 */
public enum Fence implements ScalarFunction {
  FENCE;

  @Override
  public Evaluator compile(Expr.Call call) {
    Evaluator values = Evaluators.compile(call.argument(0));
    return input -> values.evaluate(input).flatten();
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return false;
  }

  @Override
  public boolean isDeterministic() {
    return false;
  }
}
