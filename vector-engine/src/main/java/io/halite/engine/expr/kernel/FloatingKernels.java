package io.halite.engine.expr.kernel;

import io.halite.engine.expr.value.Decimals;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.type.DataType;

/** FLOAT and DOUBLE arithmetic. Only a batch with a result that is not finite is looked into. */
public final class FloatingKernels {
  private FloatingKernels() {}

  /** The operations on two numbers. */
  public enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO
  }

  public static Kernel of(Operation operation, DataType type) {
    boolean single = type.equals(DataType.FLOAT);
    return (arguments, size) -> {
      // A constant is read at a stride of zero.
      int leftMask = arguments[0] instanceof DoubleVector ? -1 : 0;
      int rightMask = arguments[1] instanceof DoubleVector ? -1 : 0;
      DoubleVector left = (DoubleVector) Kernels.stored(arguments[0]);
      DoubleVector right = (DoubleVector) Kernels.stored(arguments[1]);
      boolean[] nulls =
          Nulls.either(
              leftMask == 0 ? null : left.nulls(), rightMask == 0 ? null : right.nulls(), size);
      double[] results = new double[size];
      compute(operation, left.values(), leftMask, right.values(), rightMask, results);
      for (int row = 0; single && row < size; row++) {
        results[row] = (float) results[row];
      }
      for (int row = 0; row < size; row++) {
        if (!Double.isFinite(results[row]) && (nulls == null || !nulls[row])) {
          check(operation, left.values()[row & leftMask], right.values()[row & rightMask], type);
        }
      }
      return new DoubleVector(results, nulls, size);
    };
  }

  /** Integers or unscaled decimals that fit in longs, as DOUBLE. */
  public static Kernel fromLongs(int scale) {
    return (arguments, size) -> {
      LongVector input = (LongVector) arguments[0];
      long[] values = input.values();
      double[] results = new double[size];
      for (int row = 0; row < size; row++) {
        results[row] = Decimals.toDouble(values[row], scale);
      }
      return new DoubleVector(results, input.nulls(), size);
    };
  }

  private static void compute(
      Operation operation,
      double[] left,
      int leftMask,
      double[] right,
      int rightMask,
      double[] results) {
    switch (operation) {
      case ADD -> {
        for (int row = 0; row < results.length; row++) {
          results[row] = left[row & leftMask] + right[row & rightMask];
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < results.length; row++) {
          results[row] = left[row & leftMask] - right[row & rightMask];
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < results.length; row++) {
          results[row] = left[row & leftMask] * right[row & rightMask];
        }
      }
      case DIVIDE -> {
        for (int row = 0; row < results.length; row++) {
          results[row] = left[row & leftMask] / right[row & rightMask];
        }
      }
      case MODULO -> {
        for (int row = 0; row < results.length; row++) {
          results[row] = left[row & leftMask] % right[row & rightMask];
        }
      }
    }
  }

  private static void check(Operation operation, double left, double right, DataType type) {
    if (right == 0 && (operation == Operation.DIVIDE || operation == Operation.MODULO)) {
      throw Decimals.divisionByZero();
    }
    if (Double.isFinite(left) && Double.isFinite(right)) {
      throw Decimals.overflow("the result of " + operation + " on " + left + " and " + right, type);
    }
  }
}
