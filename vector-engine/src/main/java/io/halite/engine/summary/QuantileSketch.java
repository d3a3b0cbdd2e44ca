package io.halite.engine.summary;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.kll.KllSketch;
import org.apache.datasketches.memory.Memory;
import org.jspecify.annotations.Nullable;

/** A KLL sketch of numbers or times, as doubles, from which any percentile can be read. */
public record QuantileSketch() implements SummaryFunction {
  private static final int K = 200;

  /** How far from the rank that was asked for a percentile may be, with 99% confidence. */
  public static final double RANK_ERROR = KllSketch.getNormalizedRankError(K, true);

  @Override
  public String name() {
    return "PERCENTILE_APPROX";
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return SummaryFunction.weighted(this, arguments, rowCount);
  }

  @Override
  public long maxBytes() {
    return 8 << 10;
  }

  @Override
  public Summary newSummary() {
    return new Samples();
  }

  /** The value at a fraction of the way through the sorted values, in their own type. */
  public record Percentile(Side side) implements Estimate {
    @Override
    public String name() {
      return "PERCENTILE_APPROX";
    }

    @Override
    public Estimate side(Side other) {
      return new Percentile(other);
    }

    @Override
    public void check(Object setting) {
      SortedNumbers.checkFraction((Double) setting, 0);
    }

    @Override
    public @Nullable Object read(Bytes state, @Nullable Object setting, DataType type) {
      KllDoublesSketch sketch = KllDoublesSketch.heapify(Memory.wrap(state.array()));
      if (sketch.isEmpty()) {
        return null;
      }
      double fraction = (Double) Objects.requireNonNull(setting);
      if (side != Side.BEST && sketch.getN() > K) {
        fraction += side == Side.LOWER ? -2 * RANK_ERROR : 2 * RANK_ERROR;
      }
      double value =
          fraction <= 0
              ? sketch.getMinItem()
              : fraction >= 1 ? sketch.getMaxItem() : sketch.getQuantile(fraction);
      return type.isFloating() ? (Object) value : toExact(value, type);
    }

    @Override
    public boolean isWithin(
        @Nullable Object value, @Nullable Object lower, @Nullable Object upper) {
      return Values.compare(lower, value) <= 0 && Values.compare(value, upper) <= 0;
    }

    /** Rounding to a double may have carried a value just past its type's range. */
    private static Object toExact(double value, DataType type) {
      if (type.kind() != TypeKind.DECIMAL) {
        return (long) value;
      }
      BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
      return Values.unscaled(new BigDecimal(value).toBigInteger().min(most).max(most.negate()));
    }
  }

  private static final class Samples implements Summary {
    private final KllDoublesSketch sketch = KllDoublesSketch.newHeapInstance(K);

    @Override
    public void add(Vector[] arguments, int row) {
      double value;
      if (arguments[0] instanceof DoubleVector doubles) {
        value = doubles.values()[row] + 0.0;
      } else if (arguments[0] instanceof LongVector longs) {
        value = (double) longs.values()[row];
      } else {
        value = ((Number) Objects.requireNonNull(arguments[0].get(row))).doubleValue();
      }
      long weight = SummaryFunction.weight(arguments, 1, row);
      if (weight == 1) {
        sketch.update(value);
      } else {
        sketch.update(value, weight);
      }
    }

    @Override
    public void merge(Bytes state) {
      sketch.merge(KllDoublesSketch.heapify(Memory.wrap(state.array())));
    }

    @Override
    public Bytes state() {
      return new Bytes(sketch.toByteArray());
    }
  }
}
