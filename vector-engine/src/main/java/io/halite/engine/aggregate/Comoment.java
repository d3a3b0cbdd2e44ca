package io.halite.engine.aggregate;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The sum of the products of two DOUBLE arguments' deviations from their means, over rows that have
 * both. Variance, covariance and correlation are quotients of it. It is updated around running
 * means, since a difference of sums of squares loses every digit when the mean is large.
 */
public record Comoment() implements AggregateFunction {
  /** A state is the count, the two means and the result, as big-endian doubles. */
  private static final int WIDTH = 4;

  @Override
  public String name() {
    return "COMOMENT";
  }

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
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
  public Accumulator newAccumulator() {
    return new Moments();
  }

  private static final class Moments implements Accumulator {
    private double[] states = {};

    @Override
    public void ensureGroups(int groupCount) {
      if (groupCount > states.length / WIDTH) {
        states =
            Arrays.copyOf(
                states,
                Math.multiplyExact(WIDTH, Capacity.grow(states.length / WIDTH, groupCount)));
      }
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      DoubleVector first = (DoubleVector) arguments[0].flatten();
      DoubleVector second = (DoubleVector) arguments[1].flatten();
      for (int row = 0; row < count; row++) {
        if (!first.isNull(row) && !second.isNull(row)) {
          combine(groups[row], 1, first.values()[row], second.values()[row], 0);
        }
      }
    }

    @Override
    public void merge(Vector partials, int[] groups, int count) {
      for (int row = 0; row < count; row++) {
        if (partials.get(row) instanceof Bytes bytes) {
          ByteBuffer state = ByteBuffer.wrap(bytes.array());
          combine(
              groups[row],
              state.getDouble(),
              state.getDouble(),
              state.getDouble(),
              state.getDouble());
        }
      }
    }

    private void combine(
        int group, double rows, double firstMean, double secondMean, double moment) {
      int at = group * WIDTH;
      double before = states[at];
      double share = rows / (before + rows);
      double firstGap = firstMean - states[at + 1];
      double secondGap = secondMean - states[at + 2];
      states[at] += rows;
      states[at + 1] += firstGap * share;
      states[at + 2] += secondGap * share;
      states[at + 3] += moment + before * share * firstGap * secondGap;
    }

    @Override
    public Vector states(int from, int to) {
      Object[] encoded = new Object[to - from];
      for (int group = from; group < to; group++) {
        if (states[group * WIDTH] > 0) {
          ByteBuffer state = ByteBuffer.allocate(WIDTH * Double.BYTES);
          state.asDoubleBuffer().put(states, group * WIDTH, WIDTH);
          encoded[group - from] = new Bytes(state.array());
        }
      }
      return new ObjectVector(encoded, encoded.length);
    }

    @Override
    public Vector results(int from, int to) {
      double[] results = new double[to - from];
      boolean[] nulls = new boolean[to - from];
      for (int group = from; group < to; group++) {
        results[group - from] = states[group * WIDTH + 3];
        nulls[group - from] = states[group * WIDTH] == 0;
      }
      return new DoubleVector(results, nulls, results.length);
    }
  }
}
