package io.halite.engine.expr.kernel;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Values;
import org.jspecify.annotations.Nullable;

/** The greatest or least argument that is not NULL, and of several that tie the first. */
public final class ExtremeKernel implements Kernel {
  private final int direction;
  private final Kernel boxed;

  /**
   * @param direction 1 for the greatest, and -1 for the least
   * @param boxed takes arguments that are not all longs or all doubles
   */
  public ExtremeKernel(int direction, Kernel boxed) {
    this.direction = direction;
    this.boxed = boxed;
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    if (!Kernels.areLongs(arguments) && !(Kernels.stored(arguments[0]) instanceof DoubleVector)) {
      return boxed.apply(arguments, size);
    }
    Vector best = arguments[0].flatten();
    for (int i = 1; i < arguments.length; i++) {
      Vector next = arguments[i].flatten();
      best =
          best instanceof LongVector longs
              ? better(longs, (LongVector) next)
              : better((DoubleVector) best, (DoubleVector) next);
    }
    return best;
  }

  private Vector better(LongVector first, LongVector second) {
    long[] results = new long[first.size()];
    for (int row = 0; row < results.length; row++) {
      long a = first.values()[row];
      long b = second.values()[row];
      long better = direction > 0 ? Math.max(a, b) : Math.min(a, b);
      results[row] = first.isNull(row) ? b : second.isNull(row) ? a : better;
    }
    return new LongVector(
        results, both(first.nulls(), second.nulls(), results.length), results.length);
  }

  private Vector better(DoubleVector first, DoubleVector second) {
    double[] results = new double[first.size()];
    for (int row = 0; row < results.length; row++) {
      double a = first.values()[row];
      double b = second.values()[row];
      double better = Values.compareDoubles(b, a) * direction > 0 ? b : a;
      results[row] = first.isNull(row) ? b : second.isNull(row) ? a : better;
    }
    return new DoubleVector(
        results, both(first.nulls(), second.nulls(), results.length), results.length);
  }

  private static boolean @Nullable [] both(
      boolean @Nullable [] first, boolean @Nullable [] second, int size) {
    if (first == null || second == null) {
      return null;
    }
    boolean[] nulls = new boolean[size];
    for (int row = 0; row < size; row++) {
      nulls[row] = first[row] && second[row];
    }
    return nulls;
  }
}
