package io.halite.engine.expr.kernel;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Kernels made from functions of single values, which are not called on NULL. */
public final class Kernels {
  private Kernels() {}

  /** A function of one row's boxed arguments. It must not keep or change the array. */
  @FunctionalInterface
  public interface RowFunction {
    @Nullable Object apply(Object[] arguments);
  }

  /** A function of one boxed value. */
  @FunctionalInterface
  public interface ValueFunction {
    @Nullable Object apply(Object value);
  }

  public static ValueFunction nullOnError(ValueFunction function) {
    return value -> {
      try {
        return function.apply(value);
      } catch (HaliteException e) {
        return null;
      }
    };
  }

  public static Kernel rows(DataType result, RowFunction function) {
    return rows(result, true, function);
  }

  /** The one kind of function here that is called on NULL. */
  public static Kernel rowsWithNulls(DataType result, RowFunction function) {
    return rows(result, false, function);
  }

  private static Kernel rows(DataType result, boolean strict, RowFunction function) {
    return (arguments, size) -> {
      VectorBuilder results = new VectorBuilder(result, size);
      Object[] values = new Object[arguments.length];
      int[] varying = new int[arguments.length];
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (arguments[i] instanceof ConstantVector constant && !constant.isNull(0)) {
          values[i] = constant.get(0);
        } else {
          varying[count++] = i;
        }
      }
      long bytes = 0;
      for (int row = 0; row < size; row++) {
        boolean anyNull = false;
        for (int next = 0; next < count; next++) {
          int i = varying[next];
          values[i] = arguments[i].get(row);
          anyNull |= values[i] == null;
        }
        bytes = add(strict && anyNull ? null : function.apply(values), results, bytes);
      }
      return results.build();
    };
  }

  /** A function of the first argument. */
  public static Kernel values(DataType result, ValueFunction function) {
    return (arguments, size) -> {
      Vector input = arguments[0];
      VectorBuilder results = new VectorBuilder(result, size);
      long bytes = 0;
      for (int row = 0; row < size; row++) {
        Object value = input.get(row);
        bytes = add(value == null ? null : function.apply(value), results, bytes);
      }
      return results.build();
    };
  }

  /** Adds a result to those that take so many bytes, and returns how many they now take. */
  private static long add(@Nullable Object value, VectorBuilder results, long bytes) {
    results.add(value);
    if (value == null || value instanceof Number) {
      return bytes;
    }
    long total = bytes + Footprint.ofValue(value);
    OversizedBatch.check(total, results.size());
    return total;
  }

  /** A test of the first argument. */
  public static Kernel test(Predicate<Object> predicate) {
    return (arguments, size) -> {
      Vector input = arguments[0];
      long[] results = new long[size];
      boolean[] nulls = null;
      for (int row = 0; row < size; row++) {
        Object value = input.get(row);
        if (value == null) {
          nulls = nulls == null ? new boolean[size] : nulls;
          nulls[row] = true;
        } else {
          results[row] = predicate.test(value) ? 1 : 0;
        }
      }
      return new LongVector(results, nulls, size);
    };
  }

  /** A function of the first argument, which is held as longs. */
  public static Kernel longs(LongUnaryOperator function) {
    return (arguments, size) -> {
      LongVector input = (LongVector) arguments[0].flatten();
      long[] values = input.values();
      boolean[] nulls = input.nulls();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          results[row] = function.applyAsLong(values[row]);
        }
      }
      return new LongVector(results, nulls, size);
    };
  }

  /** A function of the first two arguments, which are held as longs. */
  public static Kernel longPairs(LongBinaryOperator function) {
    return (arguments, size) -> {
      LongVector left = (LongVector) arguments[0].flatten();
      LongVector right = (LongVector) arguments[1].flatten();
      boolean[] nulls = Nulls.either(left.nulls(), right.nulls(), size);
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          results[row] = function.applyAsLong(left.values()[row], right.values()[row]);
        }
      }
      return new LongVector(results, nulls, size);
    };
  }

  /** A function of the first argument, which is held as doubles. */
  public static Kernel doubles(DoubleUnaryOperator function) {
    return (arguments, size) -> {
      DoubleVector input = (DoubleVector) arguments[0].flatten();
      double[] values = input.values();
      boolean[] nulls = input.nulls();
      double[] results = new double[size];
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          results[row] = function.applyAsDouble(values[row]);
        }
      }
      return new DoubleVector(results, nulls, size);
    };
  }

  /** A function of the first two arguments, which are held as doubles. */
  public static Kernel doublePairs(DoubleBinaryOperator function) {
    return (arguments, size) -> {
      DoubleVector left = (DoubleVector) arguments[0].flatten();
      DoubleVector right = (DoubleVector) arguments[1].flatten();
      boolean[] nulls = Nulls.either(left.nulls(), right.nulls(), size);
      double[] results = new double[size];
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          results[row] = function.applyAsDouble(left.values()[row], right.values()[row]);
        }
      }
      return new DoubleVector(results, nulls, size);
    };
  }

  /** A function of the first argument, which is held as doubles, whose results are longs. */
  public static Kernel doublesToLongs(DoubleToLongFunction function) {
    return (arguments, size) -> {
      DoubleVector input = (DoubleVector) arguments[0].flatten();
      double[] values = input.values();
      boolean[] nulls = input.nulls();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          results[row] = function.applyAsLong(values[row]);
        }
      }
      return new LongVector(results, nulls, size);
    };
  }

  /** Uses {@code narrow} unless some argument holds a DECIMAL past a long. */
  public static Kernel narrowOrElse(Kernel narrow, Kernel wide) {
    return (arguments, size) -> (areLongs(arguments) ? narrow : wide).apply(arguments, size);
  }

  static boolean areLongs(Vector[] arguments) {
    for (Vector argument : arguments) {
      if (!(stored(argument) instanceof LongVector)) {
        return false;
      }
    }
    return true;
  }

  /** The flat vector that holds an argument's values. */
  static Vector stored(Vector argument) {
    return argument instanceof ConstantVector constant ? constant.value() : argument;
  }

  static long longConstant(Vector constant) {
    return ((LongVector) stored(constant)).values()[0];
  }
}
