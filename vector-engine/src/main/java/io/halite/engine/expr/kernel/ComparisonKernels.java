package io.halite.engine.expr.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Comparisons of two values of one type. Each is a set of outcomes, so one loop serves all six. */
public final class ComparisonKernels {
  public static final int LESS = 1;
  public static final int EQUAL = 2;
  public static final int GREATER = 4;

  private ComparisonKernels() {}

  /** The outcomes with the operands swapped. */
  public static int mirror(int outcomes) {
    return (outcomes & EQUAL) | (outcomes & LESS) << 2 | (outcomes & GREATER) >> 2;
  }

  public static TextKernel of(int outcomes) {
    return (arguments, size) ->
        arguments[0] instanceof ConstantVector
            ? compare(arguments[1], arguments[0], mirror(outcomes), size)
            : compare(arguments[0], arguments[1], outcomes, size);
  }

  /** Equality, with NULL equal to itself and to nothing else. */
  public static Kernel notDistinct() {
    return (arguments, size) -> {
      Vector left = arguments[0].flatten();
      Vector right = arguments[1].flatten();
      Vector equal = compare(left, right, EQUAL, size);
      long[] values = ((LongVector) equal).values();
      long[] results = new long[size];
      for (int row = 0; row < size; row++) {
        results[row] =
            !equal.isNull(row) ? values[row] : left.isNull(row) == right.isNull(row) ? 1 : 0;
      }
      return new LongVector(results, null, size);
    };
  }

  private static Vector compare(Vector left, Vector right, int outcomes, int size) {
    Vector stored = Kernels.stored(right);
    int mask = right instanceof ConstantVector ? 0 : -1;
    if (left instanceof LongVector a && stored instanceof LongVector b) {
      return new LongVector(
          longs(a.values(), b.values(), mask, outcomes, size),
          nulls(a.nulls(), b.nulls(), mask, size),
          size);
    }
    if (left instanceof DoubleVector a && stored instanceof DoubleVector b) {
      return new LongVector(
          doubles(a.values(), b.values(), mask, outcomes, size),
          nulls(a.nulls(), b.nulls(), mask, size),
          size);
    }
    Vector[] both = {left, right};
    if (mask == 0 && right.get(0) instanceof String text) {
      boolean needsOrder = mirror(outcomes) != outcomes;
      boolean wanted = outcomes == EQUAL;
      if (left instanceof TextVector texts && UTF_8.newEncoder().canEncode(text)) {
        byte[] bytes = text.getBytes(UTF_8);
        return needsOrder ? orderBytes(texts, bytes, outcomes) : equalBytes(texts, bytes, wanted);
      }
      if (!needsOrder) {
        return Kernels.test(value -> text.equals(value) == wanted).apply(both, size);
      }
    }
    if (mask == 0) {
      Object constant = Objects.requireNonNull(right.get(0));
      return Kernels.test(value -> holds(outcomes, Values.compare(value, constant)) == 1)
          .apply(both, size);
    }
    return Kernels.rows(DataType.BOOLEAN, row -> holds(outcomes, Values.compare(row[0], row[1])))
        .apply(both, size);
  }

  /** The order of UTF-8's bytes is that of the code points. */
  private static Vector orderBytes(TextVector texts, byte[] text, int outcomes) {
    long[] results = new long[texts.size()];
    for (int row = 0; row < results.length; row++) {
      int from = texts.offsets()[row];
      int to = from + texts.length(row);
      results[row] =
          holds(outcomes, Arrays.compareUnsigned(texts.bytes(), from, to, text, 0, text.length));
    }
    return new LongVector(results, texts.nulls(), results.length);
  }

  private static Vector equalBytes(TextVector texts, byte[] text, boolean wanted) {
    long[] results = new long[texts.size()];
    for (int row = 0; row < results.length; row++) {
      results[row] = texts.hasBytes(row, text) == wanted ? 1 : 0;
    }
    return new LongVector(results, texts.nulls(), results.length);
  }

  private static boolean @Nullable [] nulls(
      boolean @Nullable [] left, boolean @Nullable [] right, int mask, int size) {
    return mask == 0 ? left : Nulls.either(left, right, size);
  }

  private static long[] longs(long[] left, long[] right, int mask, int outcomes, int size) {
    long[] results = new long[size];
    for (int row = 0; row < size; row++) {
      results[row] = holds(outcomes, left[row], right[row & mask]);
    }
    return results;
  }

  private static long[] doubles(double[] left, double[] right, int mask, int outcomes, int size) {
    long[] results = new long[size];
    for (int row = 0; row < size; row++) {
      results[row] = holds(outcomes, ordered(left[row]), ordered(right[row & mask]));
    }
    return results;
  }

  /** A long that sorts as the double does in SQL. */
  static long ordered(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  private static long holds(int outcomes, long left, long right) {
    return (outcomes >> (int) (1 + isLess(right, left) - isLess(left, right))) & 1;
  }

  private static long holds(int outcomes, int order) {
    return (outcomes >> (Integer.signum(order) + 1)) & 1;
  }

  /** 1 or 0 from the sign of the difference, corrected for overflow, with no branch. */
  static long isLess(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
  }
}
