package io.halite.engine.aggregate;

import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sums in a long per group. What would overflow it is carried into a BigInteger beside it. */
final class ExactSum implements Accumulator {
  /** Marks a group with no value, which spares the loop a second array to miss the cache on. */
  private static final long EMPTY = Long.MIN_VALUE;

  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DataType.MAX_PRECISION);

  private final Sum function;
  private long[] sums = {};
  private @Nullable BigInteger[] carried = {};

  /** How much more may be added untested. Any tested addition forfeits it. */
  private long room = (1L << 62) - 1;

  ExactSum(Sum function) {
    this.function = function;
  }

  @Override
  public void ensureGroups(int groupCount) {
    int length = sums.length;
    if (groupCount > length) {
      sums = Arrays.copyOf(sums, Capacity.grow(length, groupCount));
      Arrays.fill(sums, length, sums.length, EMPTY);
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    merge(arguments[0], groups, count);
  }

  @Override
  public void addUngrouped(Vector[] arguments, int count) {
    Vector flat = arguments[0].flatten();
    if (!(flat instanceof LongVector longs)) {
      merge(flat, new int[count], count);
      return;
    }
    // The sums of the halves cannot overflow, so the loops need no test.
    long[] values = longs.values();
    boolean[] nulls = longs.nulls();
    int size = count;
    long high = 0;
    long low = 0;
    if (nulls == null) {
      for (int i = 0; i < count; i++) {
        high += values[i] >> 32;
        low += values[i] & 0xFFFFFFFFL;
      }
    } else {
      for (int i = 0; i < count; i++) {
        int isNull = nulls[i] ? 1 : 0;
        long value = values[i] & (isNull - 1);
        high += value >> 32;
        low += value & 0xFFFFFFFFL;
        size -= isNull;
      }
    }
    if (size > 0) {
      addLong(sums, 0, low);
      if (high == (int) high) {
        addLong(sums, 0, high << 32);
      } else {
        carry(0, BigInteger.valueOf(high).shiftLeft(32));
      }
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    Vector flat = states.flatten();
    long[] totals = sums;
    if (flat instanceof ObjectVector wide) {
      for (int i = 0; i < count; i++) {
        Object value = wide.values()[i];
        if (value instanceof Long narrow) {
          addLong(totals, groups[i], narrow);
        } else if (value != null) {
          carry(groups[i], (BigInteger) value);
        }
      }
      return;
    }
    long[] values = ((LongVector) flat).values();
    boolean[] nulls = Nulls.of(flat);
    if (nulls == null && reserveRoom(values, count)) {
      for (int i = 0; i < count; i++) {
        // Sums this small lose nothing with their top bit, and EMPTY becomes zero.
        totals[groups[i]] = (totals[groups[i]] << 1 >> 1) + values[i];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        addLong(totals, groups[i], values[i]);
      }
    }
  }

  /** Whether no sum can reach 2^62 with these values, so that adding them needs no test. */
  private boolean reserveRoom(long[] values, int count) {
    long bits = LongVector.magnitudeBits(values, count);
    if (bits >= room / Math.max(1, count)) {
      return false;
    }
    room -= (bits + 1) * count;
    return true;
  }

  private void addLong(long[] totals, int group, long value) {
    room = 0;
    long stored = totals[group];
    long before = stored == EMPTY ? 0 : stored;
    long after = before + value;
    if (((before ^ after) & (value ^ after)) < 0 || after == EMPTY) {
      carry(group, BigInteger.valueOf(before).add(BigInteger.valueOf(value)));
      after = 0;
    }
    totals[group] = after;
  }

  private void carry(int group, BigInteger amount) {
    if (group >= carried.length) {
      carried = Arrays.copyOf(carried, sums.length);
    }
    BigInteger before = carried[group];
    carried[group] = before == null ? amount : before.add(amount);
    if (sums[group] == EMPTY) {
      sums[group] = 0;
    }
  }

  @Override
  public Vector states(int from, int to) {
    return states(Arrays.copyOfRange(sums, from, to), from);
  }

  @Override
  public Vector takeStates(int groupCount) {
    return groupCount == sums.length ? states(sums, 0) : states(0, groupCount);
  }

  /** Uses up the sums of the groups from this one on. */
  private Vector states(long[] values, int from) {
    boolean[] nulls = null;
    for (int i = 0; i < values.length; i++) {
      if (values[i] == EMPTY) {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[i] = true;
        values[i] = 0;
      }
    }
    Vector narrow = new LongVector(values, nulls, values.length);
    if (from >= carried.length) {
      return narrow;
    }
    VectorBuilder totals = new VectorBuilder(function.stateType(), values.length);
    for (int i = 0; i < values.length; i++) {
      BigInteger more = from + i < carried.length ? carried[from + i] : null;
      totals.add(
          more == null ? narrow.get(i) : Values.unscaled(more.add(BigInteger.valueOf(values[i]))));
    }
    return totals.build();
  }

  @Override
  public Vector results(int from, int to) {
    Vector totals = states(from, to);
    if (totals instanceof ObjectVector wide) {
      DataType type = function.resultType();
      for (int i = 0; i < wide.size(); i++) {
        if (wide.get(i) instanceof BigInteger total
            && (!type.isWide() || total.abs().compareTo(DECIMAL_LIMIT) >= 0)) {
          throw ErrorCode.NUMERIC_OVERFLOW.error("SUM is out of range for " + type);
        }
      }
    }
    return totals;
  }
}
