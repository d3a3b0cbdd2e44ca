package io.halite.engine.expr.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.memory.Capacity;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.Interval;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes boxed values one after another as bytes. Layouts hold this form, so it never changes. */
public final class ValueCodec {
  private static final byte NULL = 0;
  private static final byte LONG = 1;
  private static final byte DOUBLE = 2;
  private static final byte TEXT = 3;
  private static final byte BINARY = 4;
  private static final byte WIDE = 5;
  private static final byte LIST = 6;
  private static final byte INTERVAL = 7;

  private ByteBuffer buffer = ByteBuffer.allocate(32);

  public static Bytes encode(Iterable<? extends @Nullable Object> values) {
    ValueCodec codec = new ValueCodec();
    values.forEach(codec::add);
    return codec.toBytes();
  }

  public static List<@Nullable Object> decode(Bytes bytes) {
    ByteBuffer input = ByteBuffer.wrap(bytes.array());
    List<@Nullable Object> values = new ArrayList<>();
    while (input.hasRemaining()) {
      values.add(read(input));
    }
    return values;
  }

  /** The one form of all the values that SQL holds equal to this: negative zero becomes zero. */
  public static Object canonical(Object value) {
    if (value instanceof List<?> members) {
      List<@Nullable Object> copy = new ArrayList<>(members.size());
      members.forEach(member -> copy.add(member == null ? null : canonical(member)));
      return copy;
    }
    return value instanceof Double number && number == 0 ? (Object) 0.0 : value;
  }

  /** Reads the value at the buffer's position, and moves past it. */
  public static @Nullable Object read(ByteBuffer input) {
    byte tag = input.get();
    return switch (tag) {
      case NULL -> null;
      case LONG -> input.getLong();
      case DOUBLE -> input.getDouble();
      case TEXT -> new String(readBytes(input), UTF_8);
      case BINARY -> new Bytes(readBytes(input));
      case WIDE -> new BigInteger(readBytes(input));
      case INTERVAL -> new Interval(input.getInt(), input.getInt(), input.getLong());
      case LIST -> {
        List<@Nullable Object> members = new ArrayList<>();
        for (int left = input.getInt(); left > 0; left--) {
          members.add(read(input));
        }
        yield members;
      }
      default -> throw ErrorCode.DATA_CORRUPTED.error("a measure holds a value of kind " + tag);
    };
  }

  public void add(@Nullable Object value) {
    if (value == null) {
      start(NULL, 0);
    } else if (value instanceof Long number) {
      start(LONG, Long.BYTES).putLong(number);
    } else if (value instanceof Double number) {
      start(DOUBLE, Long.BYTES).putLong(Double.doubleToLongBits(number));
    } else if (value instanceof String text) {
      addBytes(TEXT, text.getBytes(UTF_8));
    } else if (value instanceof Bytes bytes) {
      addBytes(BINARY, bytes.array());
    } else if (value instanceof BigInteger number) {
      addBytes(WIDE, number.toByteArray());
    } else if (value instanceof Interval interval) {
      start(INTERVAL, 2 * Long.BYTES)
          .putInt(interval.months())
          .putInt(interval.days())
          .putLong(interval.micros());
    } else {
      List<?> members = (List<?>) value;
      start(LIST, Integer.BYTES).putInt(members.size());
      members.forEach(this::add);
    }
  }

  /** What {@link #encode} makes of one text, with no string between. */
  public static byte[] encodeText(byte[] utf8, int from, int length) {
    ByteBuffer packed = ByteBuffer.allocate(1 + Integer.BYTES + length);
    return packed.put(TEXT).putInt(length).put(utf8, from, length).array();
  }

  /** How many bytes the values so far take. */
  public int length() {
    return buffer.position();
  }

  public Bytes toBytes() {
    return new Bytes(Arrays.copyOf(buffer.array(), buffer.position()));
  }

  private static byte[] readBytes(ByteBuffer input) {
    int length = input.getInt();
    byte[] bytes = new byte[Objects.checkIndex(length, input.remaining() + 1)];
    input.get(bytes);
    return bytes;
  }

  private void addBytes(byte tag, byte[] bytes) {
    start(tag, Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private ByteBuffer start(byte tag, int length) {
    if (buffer.remaining() <= length) {
      long needed = buffer.position() + 1L + length;
      if (needed > 1 << 30) {
        throw ErrorCode.LIMIT_EXCEEDED.error("one group's values take more than 1 GB");
      }
      int capacity = Capacity.grow(buffer.capacity(), (int) needed);
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer.put(tag);
  }
}
