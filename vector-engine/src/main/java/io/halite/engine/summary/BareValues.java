package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group of {@link OrderedValues} that has no keys, so its numbers need no rows and no boxes. */
final class BareValues implements Summary {
  /** A number is boxed in the end. */
  private static final int BYTES_PER_NUMBER = 36;

  private static final int MIN_REPEATS = 8;
  private static final long[] NONE = {};

  private final DataType type;
  private long[] numbers = NONE;
  private int size;

  /** NULLs, and all the values of a type that a long or a double may not hold. */
  private final List<@Nullable Object> others = new ArrayList<>();

  private long otherBytes;

  BareValues(DataType type) {
    this.type = type;
  }

  @Override
  public void add(Vector[] arguments, int row) {
    if (arguments[0] instanceof LongVector longs && !longs.isNull(row) && !type.isWide()) {
      keepNumber(longs.values()[row]);
    } else if (arguments[0] instanceof DoubleVector doubles && !doubles.isNull(row)) {
      keepNumber(OrderedBits.of(doubles.values()[row]));
    } else {
      keep(arguments[0].get(row));
    }
  }

  private void keepNumber(long number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, Capacity.grow(size, size + 1));
    }
    numbers[size++] = number;
  }

  private void keep(@Nullable Object value) {
    if (value instanceof Long number && !type.isWide()) {
      keepNumber(number);
    } else if (value instanceof Double number) {
      keepNumber(OrderedBits.of(number));
    } else {
      others.add(value);
      otherBytes += 2 * Long.BYTES + Footprint.ofValue(value);
    }
  }

  @Override
  public long bytes() {
    return (long) BYTES_PER_NUMBER * size + otherBytes;
  }

  @Override
  public void merge(Bytes state) {
    for (ByteBuffer rows = ByteBuffer.wrap(state.array()); rows.hasRemaining(); ) {
      keep(((List<?>) requireNonNull(ValueCodec.read(rows))).get(0));
    }
  }

  @Override
  public void absorb(Summary other) {
    BareValues more = (BareValues) other;
    for (int i = 0; i < more.size; i++) {
      keepNumber(more.numbers[i]);
    }
    others.addAll(more.others);
    otherBytes += more.otherBytes;
  }

  @Override
  public Bytes state() {
    ValueCodec rows = new ValueCodec();
    boxed().forEach(value -> rows.add(Collections.singletonList(value)));
    return rows.toBytes();
  }

  @Override
  public Object result() {
    Arrays.sort(numbers, 0, size);
    if (!type.equals(DataType.VARCHAR) || !trySortByCounting()) {
      others.sort(Values::compareWithSigns);
    }
    return boxed();
  }

  /** Texts that repeat are sorted sooner as each one's count. */
  private boolean trySortByCounting() {
    Map<@Nullable Object, int[]> counts = new HashMap<>();
    for (Object text : others) {
      counts.computeIfAbsent(text, unused -> new int[1])[0]++;
      if (counts.size() > others.size() / MIN_REPEATS) {
        return false;
      }
    }
    others.clear();
    counts.entrySet().stream()
        .sorted((a, b) -> Values.compare(a.getKey(), b.getKey()))
        .forEach(entry -> others.addAll(Collections.nCopies(entry.getValue()[0], entry.getKey())));
    return true;
  }

  private List<@Nullable Object> boxed() {
    List<@Nullable Object> values = new ArrayList<>(size + others.size());
    for (int i = 0; i < size; i++) {
      values.add(
          type.isFloating() ? (Object) OrderedBits.toDouble(numbers[i]) : (Object) numbers[i]);
    }
    values.addAll(others);
    return values;
  }
}
