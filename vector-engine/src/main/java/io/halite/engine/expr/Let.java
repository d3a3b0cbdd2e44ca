package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * An expression over its arguments, which it reads as columns. Each is computed once however often
 * it is read, so nesting does not multiply the work and a random value stays one value.
 */
public record Let(Expr body) implements ScalarFunction {
  @Override
  public String name() {
    return "LET[" + ExprPrinter.canonical(body) + "]";
  }

  @Override
  public Evaluator compile(Call call) {
    List<Evaluator> arguments = new ArrayList<>();
    call.arguments().forEach(argument -> arguments.add(Evaluators.compile(argument)));
    Evaluator result = Evaluators.compile(body);
    return input -> {
      Vector[] columns = new Vector[arguments.size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = arguments.get(i).evaluate(input);
      }
      return result.evaluate(new Batch(columns, input.size()));
    };
  }

  @Override
  public boolean canFail(Call call) {
    return Exprs.canFail(body);
  }

  @Override
  public boolean isDeterministic() {
    return Exprs.isDeterministic(body);
  }

  @Override
  public boolean isStrict() {
    return false;
  }
}
