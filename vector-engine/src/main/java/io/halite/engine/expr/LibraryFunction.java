package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import java.util.List;

/** A function whose names, signature and kernel are all in one {@link Definition}. */
public interface LibraryFunction extends ScalarFunction {
  Definition definition();

  /** A call on arguments that fit the signature. */
  default Call call(Expr... arguments) {
    return call(List.of(arguments));
  }

  default Call call(List<Expr> arguments) {
    return new Call(this, arguments, definition().resultType().apply(arguments));
  }

  @Override
  default Evaluator compile(Call call) {
    return Evaluators.of(call, definition().kernel().apply(call));
  }

  @Override
  default boolean canFail(Call call) {
    return definition().canFail().test(call);
  }

  @Override
  default boolean isStrict() {
    return definition().strict();
  }
}
