package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Divisible;
import io.halite.engine.aggregate.ValuesInOrder;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Capacity;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.SpillingSort;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledValue;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Every value of a column that is held as longs or doubles, for exact quantiles to be read from.
 *
 * @param sortsResult if not, a result may be in any order, which one more byte at its end tells. A
 *     few quantiles are found sooner without a sort. A state is always sorted
 */
public record SortedNumbers(boolean sortsResult)
    implements SummaryFunction, Divisible, ValuesInOrder {
  private static final int MAX_VALUES = 1 << 27;

  @Override
  public String name() {
    return "MEDIAN";
  }

  @Override
  public boolean hasGrowingState() {
    return true;
  }

  @Override
  public AggregateFunction stored() {
    return new SortedNumbers(/* sortsResult= */ true);
  }

  @Override
  public List<SortKey> order() {
    return List.of();
  }

  @Override
  public Summary newSummary() {
    return new Numbers();
  }

  @Override
  public void skipRow(ByteBuffer state) {
    state.getLong();
  }

  /** The values stay on disk, sorted, and a quantile reads the one or two that it needs. */
  @Override
  public Vector resultOfPieces(Iterable<Bytes> pieces, Execution execution) {
    try (Rows values = Rows.onDisk(execution)) {
      for (Bytes piece : pieces) {
        long[] bits = new long[piece.array().length / Long.BYTES];
        ByteBuffer.wrap(piece.array()).asLongBuffer().get(bits);
        values.add(new Batch(new Vector[] {new LongVector(bits, null, bits.length)}, bits.length));
      }
      Rows sorted =
          SpillingSort.sort(
              List.of(DataType.BIGINT),
              values,
              List.of(SortKey.ascending(0)),
              Long.MAX_VALUE,
              execution);
      sorted.spill();
      return new ObjectVector(
          new Object[] {sorted.batchCount() == 0 ? null : new SpilledValue(sorted)}, 1);
    }
  }

  static void checkFraction(double fraction, int least) {
    if (!(fraction >= least && fraction <= 1)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a percentile is a fraction from 0 to 1, such as 0.95, not " + fraction);
    }
  }

  static long discretePosition(double signed, long last) {
    // In decimal, since 0.07 of 100 values is a little over 7 of them in binary.
    BigDecimal rank = BigDecimal.valueOf(Math.abs(signed)).multiply(BigDecimal.valueOf(last + 1L));
    long position = Math.max(0, rank.setScale(0, RoundingMode.CEILING).longValue() - 1);
    return Math.copySign(1, signed) < 0 ? last - position : position;
  }

  static double continuousPosition(double signed, long last) {
    return (Math.copySign(1, signed) < 0 ? 1 + signed : signed) * (double) last;
  }

  /** Of two boxed exact numbers or times. A DECIMAL is cut to its scale, and a time is rounded. */
  static Object exactlyBetween(Object low, Object high, double share, DataType type) {
    BigDecimal start = new BigDecimal(Values.toBigInteger(low));
    BigDecimal gap = new BigDecimal(Values.toBigInteger(high)).subtract(start);
    // A few digits short of a double's, so that a share of 0.3 is not 0.2999….
    BigDecimal part = BigDecimal.valueOf(share).setScale(12, RoundingMode.HALF_UP);
    RoundingMode mode = type.isExact() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    return Values.unscaled(start.add(gap.multiply(part)).setScale(0, mode).toBigInteger());
  }

  /** The value at a fraction of the way through; a negative fraction counts from the end. */
  public enum Quantile implements Reading {
    /** The first value that has at least that fraction of all at or before it. */
    QUANTILE_DISC,
    /** Between the two nearest values, in proportion. */
    QUANTILE_CONT;

    @Override
    public void check(Object setting) {
      checkFraction((Double) setting, -1);
    }

    @Override
    public Object read(Bytes state, @Nullable Object setting, DataType type) {
      LongBuffer values = ByteBuffer.wrap(state.array()).asLongBuffer();
      LongUnaryOperator sorted =
          state.array().length % Long.BYTES == 0
              ? position -> values.get((int) position)
              : new UnsortedNumbers(values)::at;
      return read(sorted, values.limit() - 1L, setting, type);
    }

    @Override
    public @Nullable Object readAny(Object state, @Nullable Object setting, DataType type) {
      if (state instanceof List<?> values) {
        return read(
            position -> bits(values.get((int) position)), values.size() - 1L, setting, type);
      }
      if (!(state instanceof SpilledValue spilled)) {
        return Reading.super.readAny(state, setting, type);
      }
      Rows sorted = spilled.rows();
      return read(
          position -> (Long) requireNonNull(sorted.row(position).column(0).get(0)),
          sorted.rowCount() - 1,
          setting,
          type);
    }

    private static long bits(Object value) {
      return value instanceof Double number ? OrderedBits.of(number) : (Long) value;
    }

    private Object read(
        LongUnaryOperator sorted, long last, @Nullable Object setting, DataType type) {
      double signed = (Double) requireNonNull(setting);

      if (this == QUANTILE_DISC) {
        long bits = sorted.applyAsLong(discretePosition(signed, last));
        return type.isFloating() ? (Object) OrderedBits.toDouble(bits) : (Object) bits;
      }
      double position = continuousPosition(signed, last);
      long low = sorted.applyAsLong((long) Math.floor(position));
      long high = sorted.applyAsLong((long) Math.ceil(position));
      return between(low, high, position - Math.floor(position), type);
    }

    private static Object between(long low, long high, double share, DataType type) {
      if (!type.isFloating()) {
        return exactlyBetween(low, high, share, type);
      }
      double value =
          low == high
              ? OrderedBits.toDouble(low)
              : OrderedBits.toDouble(low) * (1 - share) + OrderedBits.toDouble(high) * share;
      return type.equals(DataType.FLOAT) ? (double) (float) value : value;
    }
  }

  private final class Numbers implements Summary {
    private long[] values = {};
    private int size;

    @Override
    public void add(Vector[] arguments, int row) {
      makeRoom(1);
      values[size++] =
          arguments[0] instanceof DoubleVector doubles
              ? OrderedBits.of(doubles.values()[row])
              : ((LongVector) arguments[0]).values()[row];
    }

    @Override
    public boolean tryAddAll(Vector[] arguments, int count) {
      for (int row = 0; row < count; row++) {
        add(arguments, row);
      }
      return true;
    }

    @Override
    public void absorb(Summary other) {
      Numbers more = (Numbers) other;
      makeRoom(more.size);
      System.arraycopy(more.values, 0, values, size, more.size);
      size += more.size;
    }

    @Override
    public void merge(Bytes state) {
      int count = state.array().length / Long.BYTES;
      makeRoom(count);
      ByteBuffer.wrap(state.array()).asLongBuffer().get(values, size, count);
      size += count;
    }

    @Override
    public long bytes() {
      return (long) Long.BYTES * (values.length + size);
    }

    @Override
    public Bytes state() {
      Arrays.sort(values, 0, size);
      return written(0);
    }

    @Override
    public Bytes result() {
      return sortsResult ? state() : written(1);
    }

    private Bytes written(int spareBytes) {
      ByteBuffer state = ByteBuffer.allocate(size * Long.BYTES + spareBytes);
      state.asLongBuffer().put(values, 0, size);
      return new Bytes(state.array());
    }

    private void makeRoom(int count) {
      if (size + count > MAX_VALUES) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "an exact quantile takes at most " + MAX_VALUES + " values; use PERCENTILE_APPROX");
      }
      if (size + count > values.length) {
        values = Arrays.copyOf(values, Capacity.grow(values.length, size + count));
      }
    }
  }
}
