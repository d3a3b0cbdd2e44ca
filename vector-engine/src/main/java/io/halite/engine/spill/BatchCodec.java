package io.halite.engine.spill;

import com.google.common.collect.Maps;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The form of a spilled batch. A number takes as many bytes as its column's range needs, and a
 * boxed value is written once however many rows have it. The remote driver reads it too, so a
 * change needs a new {@code Wire.VERSION}.
 */
public final class BatchCodec {
  private static final byte LONGS = 0;
  private static final byte DOUBLES = 1;
  private static final byte OBJECTS = 2;

  /** A column's tags and lengths, and the whole long that its last number is moved as. */
  private static final int OVERHEAD = 32;

  private final ByteBuffer buffer;
  private long decodedBytes;

  /** Encodes the batch. */
  public BatchCodec(Batch batch) {
    int size = batch.size();
    Vector[] columns = new Vector[batch.columns().length];
    byte[][] entries = new byte[columns.length][];
    long room = OVERHEAD;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = batch.column(i).flatten();
      if (columns[i] instanceof ObjectVector objects) {
        long[] codes = new long[size];
        entries[i] = distinct(objects, codes);
        columns[i] = new LongVector(codes, null, size);
        room += entries[i].length;
      }
      room += OVERHEAD + 9L * size;
      decodedBytes += 2 * OVERHEAD + (entries[i] == null ? 8L : 4L) * size;
    }
    buffer = ByteBuffer.allocate(Math.toIntExact(room)).order(ByteOrder.LITTLE_ENDIAN);
    buffer.putInt(size).putInt(columns.length);
    for (int i = 0; i < columns.length; i++) {
      buffer.put(entries[i] != null ? OBJECTS : columns[i] instanceof LongVector ? LONGS : DOUBLES);
      putNumbers(columns[i]);
      if (entries[i] != null) {
        buffer.putInt(entries[i].length).put(entries[i]);
      }
    }
  }

  public byte[] bytes() {
    return buffer.array();
  }

  public int length() {
    return buffer.position() + Long.BYTES;
  }

  /** About how much heap the batch takes when it is read back. */
  long decodedBytes() {
    return decodedBytes;
  }

  public static Batch decode(byte[] bytes) {
    ByteBuffer input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int size = input.getInt();
    Vector[] columns = new Vector[input.getInt()];
    for (int i = 0; i < columns.length; i++) {
      byte kind = input.get();
      boolean[] nulls = input.get() == 0 ? null : new boolean[size];
      for (int row = 0; nulls != null && row < size; row++) {
        nulls[row] = input.get() != 0;
      }
      if (kind == DOUBLES) {
        double[] values = new double[size];
        input.asDoubleBuffer().get(values);
        input.position(input.position() + size * Double.BYTES);
        columns[i] = new DoubleVector(values, nulls, size);
      } else {
        long[] values = getLongs(input, size);
        columns[i] = kind == LONGS ? new LongVector(values, nulls, size) : objects(input, values);
      }
    }
    return new Batch(columns, size);
  }

  /** The values in the order of their first rows. It writes each row's position among them. */
  private byte[] distinct(ObjectVector objects, long[] codes) {
    Map<@Nullable Object, Integer> known = Maps.newHashMapWithExpectedSize(codes.length);
    // Reading them all first lets their misses of the caches overlap.
    long[] footprints = new long[codes.length];
    Arrays.setAll(footprints, row -> Footprint.ofValue(objects.values()[row]));
    ValueCodec entries = new ValueCodec();
    for (int row = 0; row < codes.length; row++) {
      Object value = objects.values()[row];
      Integer code = known.putIfAbsent(value, known.size());
      if (code == null) {
        entries.add(value);
        decodedBytes += Integer.BYTES + footprints[row];
      }
      codes[row] = code == null ? known.size() - 1 : code;
    }
    return entries.toBytes().array();
  }

  private static Vector objects(ByteBuffer input, long[] numbers) {
    int length = input.getInt();
    ByteBuffer entries = input.slice(input.position(), length).order(ByteOrder.BIG_ENDIAN);
    input.position(input.position() + length);
    @Nullable Object[] values = new Object[numbers.length];
    int count = 0;
    while (entries.hasRemaining()) {
      values[count++] = ValueCodec.read(entries);
    }
    if (count == numbers.length) {
      return new ObjectVector(values, count);
    }
    int[] codes = new int[numbers.length];
    Arrays.setAll(codes, row -> (int) numbers[row]);
    return new DictionaryVector(
        codes, new ObjectVector(Arrays.copyOf(values, count), count), codes.length);
  }

  /** A NULL is written as zero, since what lies under it may be a value that a view masks. */
  private void putNumbers(Vector flat) {
    int size = flat.size();
    boolean[] nulls = Nulls.of(flat);
    buffer.put((byte) (nulls == null ? 0 : 1));
    for (int row = 0; nulls != null && row < size; row++) {
      buffer.put((byte) (nulls[row] ? 1 : 0));
    }
    if (flat instanceof DoubleVector doubles) {
      buffer.asDoubleBuffer().put(doubles.values(), 0, size);
      for (int row = 0; nulls != null && row < size; row++) {
        if (nulls[row]) {
          buffer.putLong(buffer.position() + row * Double.BYTES, 0);
        }
      }
      buffer.position(buffer.position() + size * Double.BYTES);
    } else {
      long[] values = ((LongVector) flat).values();
      putLongs(nulls == null ? values : erased(values, nulls, size), size);
    }
  }

  private static long[] erased(long[] values, boolean[] nulls, int size) {
    long[] erased = new long[size];
    for (int row = 0; row < size; row++) {
      erased[row] = nulls[row] ? 0 : values[row];
    }
    return erased;
  }

  private void putLongs(long[] values, int size) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int row = 0; row < size; row++) {
      low = Math.min(low, values[row]);
      high = Math.max(high, values[row]);
    }
    int width = Math.max(1, (Long.SIZE + 7 - Long.numberOfLeadingZeros(high - low)) / Byte.SIZE);
    int start = buffer.put((byte) width).putLong(low).position();
    for (int row = 0; row < size; row++) {
      buffer.putLong(start + row * width, values[row] - low);
    }
    buffer.position(start + size * width);
  }

  private static long[] getLongs(ByteBuffer input, int size) {
    int width = input.get();
    long low = input.getLong();
    int start = input.position();
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      values[row] = low + (input.getLong(start + row * width) & mask);
    }
    input.position(start + size * width);
    return values;
  }
}
