package io.halite.engine.expr.kernel;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Of a condition and two vectors of longs or doubles: the first where it is true, else the other.
 */
public final class BlendKernel implements Kernel {
  @Override
  public Vector apply(Vector[] arguments, int size) {
    long[] picks = picks((LongVector) arguments[0].flatten());
    Vector first = Kernels.stored(arguments[1]);
    Vector second = Kernels.stored(arguments[2]);
    // A constant is read at a stride of zero.
    int firstMask = arguments[1] instanceof ConstantVector ? 0 : -1;
    int secondMask = arguments[2] instanceof ConstantVector ? 0 : -1;
    boolean[] nulls = null;
    if (nulls(first) != null || nulls(second) != null) {
      nulls = new boolean[size];
      for (int row = 0; row < size; row++) {
        boolean picked = picks[row] != 0;
        nulls[row] =
            (picked & first.isNull(row & firstMask)) | (!picked & second.isNull(row & secondMask));
      }
    }
    if (first instanceof LongVector a && second instanceof LongVector b) {
      long[] firsts = a.values();
      long[] seconds = b.values();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        results[row] = blend(picks[row], firsts[row & firstMask], seconds[row & secondMask]);
      }
      return new LongVector(results, nulls, size);
    }
    double[] firsts = ((DoubleVector) first).values();
    double[] seconds = ((DoubleVector) second).values();
    double[] results = new double[size];
    for (int row = 0; row < size; row++) {
      results[row] =
          Double.longBitsToDouble(
              blend(
                  picks[row],
                  Double.doubleToRawLongBits(firsts[row & firstMask]),
                  Double.doubleToRawLongBits(seconds[row & secondMask])));
    }
    return new DoubleVector(results, nulls, size);
  }

  private static long blend(long pick, long first, long second) {
    return (first & -pick) | (second & (pick - 1));
  }

  /** 1 where the condition is true, and 0 where it is false or NULL. */
  private static long[] picks(LongVector condition) {
    if (condition.nulls() == null) {
      return condition.values();
    }
    long[] picks = new long[condition.size()];
    for (int row = 0; row < picks.length; row++) {
      picks[row] = condition.isNull(row) ? 0 : condition.values()[row];
    }
    return picks;
  }

  private static boolean @Nullable [] nulls(Vector flat) {
    return flat instanceof LongVector longs ? longs.nulls() : ((DoubleVector) flat).nulls();
  }
}
