package io.halite.storage.layout;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.jspecify.annotations.Nullable;

/** Longs or doubles as they are, in 32 bits if they all fit. Measures are kept this way. */
final class NumberColumn implements StoredColumn {
  private final BaseFixedWidthVector vector;
  private final long address;

  /** Zero if no value is NULL. */
  private final long validity;

  // Asking the vector would be one more miss of the processor's caches.
  private final boolean floating;
  private final boolean narrow;

  private final long magnitude;

  NumberColumn(Vector values, BufferAllocator allocator) {
    int rows = values.size();
    if (values instanceof LongVector longs) {
      vector = fitsInt(longs) ? new IntVector("", allocator) : new BigIntVector("", allocator);
    } else {
      vector = new Float8Vector("", allocator);
    }
    vector.allocateNew(rows);
    vector.setValueCount(rows);
    vector.getValidityBuffer().setOne(0L, (rows + 7L) / Byte.SIZE);
    address = vector.getDataBufferAddress();
    floating = vector instanceof Float8Vector;
    narrow = vector instanceof IntVector;
    copy(values);
    boolean[] nulls = Nulls.of(values);
    magnitude =
        nulls == null && values instanceof LongVector longs ? magnitude(longs) : Long.MAX_VALUE;
    validity = nulls == null ? 0 : vector.getValidityBufferAddress();
    for (int row = 0; nulls != null && row < rows; row++) {
      if (nulls[row]) {
        vector.setNull(row);
      }
    }
  }

  @Override
  public Vector gather(int[] rows, int count) {
    long start = address;
    if (floating) {
      double[] values = new double[count];
      for (int i = 0; i < count; i++) {
        values[i] = Double.longBitsToDouble(MemoryUtil.getLong(start + 8L * rows[i]));
      }
      return new DoubleVector(values, nulls(rows, count), count);
    }
    long[] values = new long[count];
    if (narrow) {
      for (int i = 0; i < count; i++) {
        values[i] = MemoryUtil.getInt(start + 4L * rows[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = MemoryUtil.getLong(start + 8L * rows[i]);
      }
    }
    return new LongVector(values, nulls(rows, count), count);
  }

  /**
   * The sum of its values without their signs, which no sum of some of them exceeds. It is {@link
   * Long#MAX_VALUE} if that is too large, or if a value is NULL or not exact.
   */
  long magnitude() {
    return magnitude;
  }

  /** Adds each row to its group's sum. The caller has seen to it that none overflows. */
  void addRows(int[] rows, int[] groups, long[] sums) {
    long start = address;
    if (narrow) {
      for (int i = 0; i < groups.length; i++) {
        sums[groups[i]] += MemoryUtil.getInt(start + 4L * rows[i]);
      }
    } else {
      for (int i = 0; i < groups.length; i++) {
        sums[groups[i]] += MemoryUtil.getLong(start + 8L * rows[i]);
      }
    }
  }

  /** The same for the rows from each start up to its end. */
  void addRuns(int[] starts, int[] ends, int[] groups, long[] sums) {
    for (int i = 0; i < groups.length; i++) {
      sums[groups[i]] += sum(starts[i], ends[i]);
    }
  }

  private long sum(int from, int to) {
    long start = address;
    long sum = 0;
    if (narrow) {
      for (int row = from; row < to; row++) {
        sum += MemoryUtil.getInt(start + 4L * row);
      }
    } else {
      for (int row = from; row < to; row++) {
        sum += MemoryUtil.getLong(start + 8L * row);
      }
    }
    return sum;
  }

  @Override
  public long bytes() {
    return vector.getBufferSize();
  }

  @Override
  public void close() {
    vector.close();
  }

  private boolean @Nullable [] nulls(int[] rows, int count) {
    if (validity == 0) {
      return null;
    }
    boolean[] nulls = new boolean[count];
    for (int i = 0; i < count; i++) {
      nulls[i] = ((MemoryUtil.getByte(validity + (rows[i] >>> 3)) >> (rows[i] & 7)) & 1) == 0;
    }
    return nulls;
  }

  private void copy(Vector values) {
    if (values instanceof DoubleVector doubles) {
      for (int row = 0; row < doubles.size(); row++) {
        MemoryUtil.putLong(address + 8L * row, Double.doubleToRawLongBits(doubles.values()[row]));
      }
      return;
    }
    long[] longs = ((LongVector) values).values();
    int rows = values.size();
    if (narrow) {
      for (int row = 0; row < rows; row++) {
        MemoryUtil.putInt(address + 4L * row, (int) longs[row]);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        MemoryUtil.putLong(address + 8L * row, longs[row]);
      }
    }
  }

  private static long magnitude(LongVector longs) {
    long[] values = longs.values();
    long sum = 0;
    for (int row = 0; row < longs.size(); row++) {
      sum += Math.abs(values[row]);
      // The least long stays negative, and leaves the sum so.
      if (sum < 0) {
        return Long.MAX_VALUE;
      }
    }
    return sum;
  }

  private static boolean fitsInt(LongVector longs) {
    long[] values = longs.values();
    for (int row = 0; row < longs.size(); row++) {
      if (values[row] != (int) values[row]) {
        return false;
      }
    }
    return true;
  }
}
