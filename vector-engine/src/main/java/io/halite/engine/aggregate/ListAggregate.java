package io.halite.engine.aggregate;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.kernel.NestedKernel;
import io.halite.engine.expr.kernel.NestedKernels;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;

/** An aggregate within a record: each list is one group of its elements. */
public record ListAggregate(AggregateFunction function) implements ScalarFunction {
  /** No list is long enough to add more digits than this to a sum. */
  private static final int DIGITS_OF_LENGTH = 10;

  public static Expr of(AggregateFunction function, Expr list) {
    return Exprs.call(new ListAggregate(function), function.resultType(), list);
  }

  @Override
  public String name() {
    return "ARRAY_" + function.name();
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    DataType type = call.argument(0).type();
    NestedKernel kernel =
        (arguments, size) -> {
          ListVector lists = ListVector.of(type, arguments[0]);
          int count = lists.offsets()[size];
          Accumulator groups = function.newAccumulator();
          groups.ensureGroups(size);
          if (count > 0) {
            groups.add(
                new Vector[] {lists.elements()},
                NestedKernels.owners(lists.offsets(), 0, 0, count),
                count);
          }
          Vector results = groups.results(0, size);
          return function instanceof Count && results instanceof LongVector counts
              ? new LongVector(counts.values(), lists.nulls(), size)
              : results;
        };
    return Evaluators.of(call, kernel);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return canOverflow(function);
  }

  static boolean canOverflow(AggregateFunction function) {
    return function instanceof Sum sum
        && !sum.argument().isFloating()
        && !(sum.argument().isExact()
            && sum.argument().precision() + DIGITS_OF_LENGTH <= DataType.MAX_PRECISION);
  }
}
