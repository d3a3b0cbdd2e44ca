package io.halite.engine.summary;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Projection;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one or two numbers spread about their means, over the rows that have both. Each {@link
 * Statistic} is read from it.
 *
 * <p>A difference of sums of squares loses every digit when the mean is large, so the squares are
 * summed around a running mean. That mean is kept as its distance from the first value, so that its
 * own rounding is in proportion to the spread.
 */
public record Moments(List<DataType> types) implements AggregateFunction {
  // A state is big-endian doubles: the count, then three for each argument, then any cross term.
  static final int COUNT = 0;
  static final int FIRST = 1;
  static final int SECOND = 4;
  static final int PRODUCTS = 7;

  // An argument's three.
  private static final int ORIGIN = 0;
  private static final int MEAN = 1;
  static final int SQUARES = 2;

  public Moments {
    types = List.copyOf(types);
  }

  @Override
  public String name() {
    return types.size() == 1 ? "VARIANCE" : "CORR";
  }

  @Override
  public DataType resultType() {
    return stateType();
  }

  @Override
  public DataType stateType() {
    return DataType.VARBINARY;
  }

  @Override
  public boolean ignoresDuplicates() {
    return false;
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return SummaryFunction.weighted(this, arguments, rowCount);
  }

  @Override
  public Accumulator newAccumulator() {
    return new Spreads(types);
  }

  private static final class Spreads implements Accumulator {
    private final int arity;
    private final int width;
    private final Projection toDoubles;
    private double[] states = {};

    Spreads(List<DataType> types) {
      arity = types.size();
      width = arity == 1 ? SECOND : PRODUCTS + 1;
      toDoubles =
          new Projection(
              IntStream.range(0, arity)
                  .mapToObj(i -> Exprs.cast(Exprs.column(i, types.get(i)), DataType.DOUBLE))
                  .toList());
    }

    @Override
    public void ensureGroups(int groupCount) {
      int held = states.length / width;
      if (groupCount > held) {
        states = Arrays.copyOf(states, Math.multiplyExact(width, Capacity.grow(held, groupCount)));
      }
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      addEach(asDoubles(arguments, count), groups, count);
    }

    /** Takes a plain batch as one state, which needs no division for each row. */
    @Override
    public void addUngrouped(Vector[] arguments, int count) {
      Vector[] flat = asDoubles(arguments, count);
      if (count > 1 && flat.length == arity && Nulls.any(flat, count) == null) {
        double[] state =
            stateOf(
                ((DoubleVector) flat[0]).values(),
                ((DoubleVector) flat[arity - 1]).values(),
                count);
        if (Double.isFinite(state[FIRST + SQUARES] + state[SECOND + SQUARES])) {
          combine(0, state);
          return;
        }
      }
      addEach(flat, new int[count], count);
    }

    private static double[] stateOf(double[] first, double[] last, int count) {
      double firstMean = meanDistance(first, count);
      double lastMean = meanDistance(last, count);
      double firstSquares = 0;
      double lastSquares = 0;
      double products = 0;
      for (int row = 0; row < count; row++) {
        double firstGap = first[row] - first[0] - firstMean;
        double lastGap = last[row] - last[0] - lastMean;
        firstSquares += firstGap * firstGap;
        lastSquares += lastGap * lastGap;
        products += firstGap * lastGap;
      }
      return new double[] {
        count, first[0], firstMean, firstSquares, last[0], lastMean, lastSquares, products
      };
    }

    /** From the first value. */
    private static double meanDistance(double[] values, int count) {
      double sum = 0;
      for (int row = 0; row < count; row++) {
        sum += values[row] - values[0];
      }
      return sum / count;
    }

    private Vector[] asDoubles(Vector[] arguments, int count) {
      Vector[] flat = new Vector[arguments.length];
      Batch doubles = toDoubles.apply(new Batch(arguments, count));
      Arrays.setAll(flat, i -> (i < arity ? doubles.column(i) : arguments[i]).flatten());
      return flat;
    }

    private void addEach(Vector[] flat, int[] groups, int count) {
      double[] first = ((DoubleVector) flat[0]).values();
      double[] last = ((DoubleVector) flat[arity - 1]).values();
      boolean[] nulls = Nulls.any(flat, count);
      double[] single = new double[PRODUCTS + 1];
      for (int row = 0; row < count; row++) {
        if (nulls == null || !nulls[row]) {
          single[COUNT] = (double) SummaryFunction.weight(flat, arity, row);
          single[FIRST + ORIGIN] = first[row];
          single[SECOND + ORIGIN] = last[row];
          combine(groups[row] * width, single);
        }
      }
    }

    @Override
    public void merge(Vector partials, int[] groups, int count) {
      double[] other = new double[width];
      for (int row = 0; row < count; row++) {
        if (partials.get(row) instanceof Bytes bytes) {
          ByteBuffer state = ByteBuffer.wrap(bytes.array());
          for (int i = 0; i < width; i++) {
            other[i] = state.getDouble();
          }
          combine(groups[row] * width, other);
        }
      }
    }

    private void combine(int at, double[] other) {
      double before = states[at + COUNT];
      if (before == 0) {
        System.arraycopy(other, 0, states, at, width);
        return;
      }
      states[at + COUNT] += other[COUNT];
      double share = other[COUNT] / states[at + COUNT];
      double firstGap = combine(at, other, FIRST, share, before * share);
      if (arity == 2) {
        double secondGap = combine(at, other, SECOND, share, before * share);
        states[at + PRODUCTS] += other[PRODUCTS] + before * share * firstGap * secondGap;
      }
    }

    /** Combines one argument's part, and returns the gap that there was between its two means. */
    private double combine(int at, double[] other, int part, double share, double weight) {
      int own = at + part;
      double gap =
          (other[part + ORIGIN] - states[own + ORIGIN]) + (other[part + MEAN] - states[own + MEAN]);
      states[own + MEAN] += gap * share;
      states[own + SQUARES] += other[part + SQUARES] + weight * gap * gap;
      return gap;
    }

    @Override
    public long bytes(int groupCount, long inputBytes) {
      return 192L * groupCount;
    }

    @Override
    public Vector states(int from, int to) {
      @Nullable Object[] encoded = new Object[to - from];
      for (int group = from; group < to; group++) {
        if (states[group * width + COUNT] > 0) {
          ByteBuffer state = ByteBuffer.allocate(width * Double.BYTES);
          state.asDoubleBuffer().put(states, group * width, width);
          encoded[group - from] = new Bytes(state.array());
        }
      }
      return new ObjectVector(encoded, encoded.length);
    }

    @Override
    public Vector results(int from, int to) {
      return states(from, to);
    }
  }
}
