package io.halite.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.Interval;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.jspecify.annotations.Nullable;

/**
 * Copies columns that are not nested into empty Arrow vectors. Arrow's setters check bounds and
 * references for each value, so its buffers are laid out on the heap and copied whole.
 */
final class FlatColumns {
  private static final byte[] NO_BYTES = {};

  private FlatColumns() {}

  static void copy(Vector source, FieldVector target) {
    if (target instanceof BaseVariableWidthVector variable) {
      copyBytes(source, variable);
      return;
    }
    BaseFixedWidthVector fixed = (BaseFixedWidthVector) target;
    fixed.allocateNew(source.size());
    Vector flat = source.flatten();
    if (flat instanceof DoubleVector doubles) {
      put(layOut(doubles, fixed.getTypeWidth()), fixed.getDataBuffer());
    } else if (flat instanceof LongVector longs && !(fixed instanceof BitVector)) {
      put(layOut(longs, fixed.getTypeWidth()), fixed.getDataBuffer());
    } else {
      for (int row = 0; row < flat.size(); row++) {
        set(flat.get(row), row, fixed);
      }
    }
    boolean[] nulls = Nulls.of(flat);
    markPresent(nulls, flat.size(), fixed);
    if (nulls != null) {
      erase(nulls, flat.size(), fixed);
    }
  }

  /** What the engine leaves under a NULL may be a value that a view masks. */
  private static void erase(boolean[] nulls, int count, BaseFixedWidthVector target) {
    long width = target.getTypeWidth();
    for (int row = 0; row < count; row++) {
      if (nulls[row]) {
        target.getDataBuffer().setZero(row * width, width);
      }
    }
  }

  private static void set(@Nullable Object value, int row, BaseFixedWidthVector target) {
    if (value instanceof Interval interval) {
      ((IntervalMonthDayNanoVector) target)
          .set(row, interval.months(), interval.days(), Times.add(0, interval.micros(), 1000));
    } else if (value != null && target instanceof DecimalVector decimals) {
      decimals.set(row, new BigDecimal(Values.toBigInteger(value), decimals.getScale()));
    } else if (value != null) {
      ((BitVector) target).set(row, ((Long) value).intValue());
    }
  }

  private static ByteBuffer layOut(DoubleVector source, int width) {
    ByteBuffer bytes = allocate(source.size() * width);
    if (width == Double.BYTES) {
      bytes.asDoubleBuffer().put(source.values(), 0, source.size());
    } else {
      for (int row = 0; row < source.size(); row++) {
        bytes.putFloat(row * Float.BYTES, (float) source.values()[row]);
      }
    }
    return bytes;
  }

  /** Integers, decimals, dates and times differ only in their width. */
  private static ByteBuffer layOut(LongVector source, int width) {
    long[] values = source.values();
    int count = source.size();
    ByteBuffer bytes = allocate(count * width);
    if (width == Long.BYTES) {
      bytes.asLongBuffer().put(values, 0, count);
      return bytes;
    }
    if (width == Integer.BYTES) {
      int[] narrow = new int[count];
      for (int row = 0; row < count; row++) {
        narrow[row] = (int) values[row];
      }
      bytes.asIntBuffer().put(narrow);
    } else if (width == DecimalVector.TYPE_WIDTH) {
      long[] halves = new long[2 * count];
      for (int row = 0; row < count; row++) {
        halves[2 * row] = values[row];
        halves[2 * row + 1] = values[row] >> 63;
      }
      bytes.asLongBuffer().put(halves);
    } else {
      for (int i = 0; i < count * width; i++) {
        bytes.put(i, (byte) (values[i / width] >> (i % width * Byte.SIZE)));
      }
    }
    return bytes;
  }

  private static void copyBytes(Vector source, BaseVariableWidthVector target) {
    int count = source.size();
    TextVector packed = pack(source);
    target.allocateNew(packed.byteCount(), count);
    target.getDataBuffer().setBytes(0, packed.bytes(), 0, packed.byteCount());
    ByteBuffer positions = allocate((count + 1) * Integer.BYTES);
    positions.asIntBuffer().put(packed.offsets());
    put(positions, target.getOffsetBuffer());
    target.setLastSet(count - 1);
    markPresent(packed.nulls(), count, target);
  }

  /** Lays text or binary out as Arrow does. A small dictionary is encoded once. */
  private static TextVector pack(Vector source) {
    if (source instanceof TextVector texts) {
      return texts.packed();
    }
    if (source instanceof DictionaryVector coded && coded.dictionary().size() < source.size()) {
      return pack(coded.dictionary()).copyRows(coded.codes(), coded.size());
    }
    Vector flat = source.flatten();
    byte[][] values = new byte[flat.size()][];
    int[] offsets = new int[values.length + 1];
    for (int row = 0; row < values.length; row++) {
      values[row] = encode(flat.get(row));
      offsets[row + 1] = Math.addExact(offsets[row], values[row].length);
    }
    byte[] data = new byte[Math.addExact(offsets[values.length], TextVector.PADDING)];
    for (int row = 0; row < values.length; row++) {
      System.arraycopy(values[row], 0, data, offsets[row], values[row].length);
    }
    return new TextVector(data, offsets, Nulls.of(flat));
  }

  private static byte[] encode(@Nullable Object value) {
    return value instanceof String text
        ? text.getBytes(UTF_8)
        : value instanceof Bytes bytes ? bytes.array() : NO_BYTES;
  }

  private static void markPresent(boolean @Nullable [] nulls, int count, FieldVector target) {
    ArrowBuf validity = target.getValidityBuffer();
    validity.setOne(0L, count / Byte.SIZE);
    for (int row = count - count % Byte.SIZE; row < count; row++) {
      BitVectorHelper.setBit(validity, row);
    }
    for (int row = 0; nulls != null && row < count; row++) {
      if (nulls[row]) {
        BitVectorHelper.unsetBit(validity, row);
      }
    }
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void put(ByteBuffer bytes, ArrowBuf target) {
    target.setBytes(0, bytes.array(), bytes.arrayOffset(), bytes.capacity());
  }
}
