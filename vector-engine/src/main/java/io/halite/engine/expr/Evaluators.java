package io.halite.engine.expr;

import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.NestedKernel;
import io.halite.engine.expr.kernel.TextKernel;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles expressions. */
public final class Evaluators {
  private Evaluators() {}

  public static Evaluator compile(Expr expr) {
    if (expr instanceof Expr.ColumnRef column) {
      int index = column.index();
      return input -> input.column(index);
    }
    if (expr instanceof Expr.Literal literal) {
      Vector value = VectorBuilder.constant(literal.type(), literal.value(), 1).value();
      return input -> new ConstantVector(value, input.size());
    }
    if (!(expr instanceof Expr.Call call)) {
      throw new IllegalStateException(expr + " was not bound");
    }
    Evaluator evaluator = SlicingEvaluator.around(call.function().compile(call), call);
    BitSet columns = Exprs.columns(call);
    return columns.cardinality() == 1 && Exprs.isDeterministic(call)
        ? new PerEntryEvaluator(evaluator, columns.nextSetBit(0))
        : evaluator;
  }

  /** The boxed value of an expression that reads no column. */
  public static @Nullable Object evaluate(Expr constant) {
    return constant instanceof Expr.Literal literal
        ? literal.value()
        : compile(constant).evaluate(new Batch(new Vector[0], 1)).get(0);
  }

  /** Runs a kernel on all of a call's arguments. */
  public static Evaluator of(Expr.Call call, Kernel kernel) {
    return of(call.arguments(), call.function().isStrict(), call.type(), kernel);
  }

  static Evaluator of(List<Expr> arguments, boolean strict, DataType type, Kernel kernel) {
    Evaluator[] operands = new Evaluator[arguments.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = compile(arguments.get(i));
    }
    return input -> {
      int size = input.size();
      if (size == 0) {
        return new VectorBuilder(type, 0).build();
      }
      Vector[] values = new Vector[operands.length];
      boolean allConstant = values.length > 0;
      boolean anyNull = false;
      for (int i = 0; i < values.length; i++) {
        Vector value = operands[i].evaluate(input);
        boolean constant = value instanceof ConstantVector;
        allConstant &= constant;
        anyNull |= constant && value.isNull(0);
        boolean nested = value instanceof ListVector || value instanceof StructVector;
        boolean understood =
            nested
                ? kernel instanceof NestedKernel
                : value instanceof TextVector && kernel instanceof TextKernel;
        values[i] = constant || understood ? value : value.flatten();
      }
      if (strict && anyNull) {
        return VectorBuilder.constant(type, null, size);
      }
      if (!allConstant) {
        return kernel.apply(values, size);
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = ((ConstantVector) values[i]).value().gather(new int[1], 1);
      }
      return new ConstantVector(kernel.apply(values, 1).flatten(), size);
    };
  }
}
