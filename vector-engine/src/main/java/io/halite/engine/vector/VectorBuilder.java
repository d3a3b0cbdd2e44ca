package io.halite.engine.vector;

import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects values and whole vectors of one type into one flat vector. */
public final class VectorBuilder {
  private Representation representation;
  private long[] longs = {};
  private double[] doubles = {};
  private @Nullable Object[] objects = {};
  private boolean @Nullable [] nulls;
  private int capacity;
  private int size;

  public VectorBuilder(DataType type, int expectedSize) {
    representation = type.kind().representation();
    reserve(expectedSize);
  }

  /** A flat vector of boxed values. */
  public static Vector of(DataType type, List<?> values) {
    VectorBuilder builder = new VectorBuilder(type, values.size());
    for (Object value : values) {
      builder.add(value);
    }
    return builder.build();
  }

  public static ConstantVector constant(DataType type, @Nullable Object value, int size) {
    VectorBuilder builder = new VectorBuilder(type, 1);
    builder.add(value);
    return new ConstantVector(builder.build(), size);
  }

  public int size() {
    return size;
  }

  public void add(@Nullable Object value) {
    if (value instanceof BigInteger && representation == Representation.LONG) {
      box();
    }
    reserve(1);
    if (representation == Representation.OBJECT) {
      objects[size] = value;
    } else if (value == null) {
      nullFlags()[size] = true;
    } else if (representation == Representation.LONG) {
      longs[size] = (Long) value;
    } else {
      doubles[size] = (Double) value;
    }
    size++;
  }

  public void addAll(Vector vector) {
    Vector flat = vector.flatten();
    int count = flat.size();
    reserve(count);
    if (flat instanceof LongVector from && representation == Representation.LONG) {
      System.arraycopy(from.values(), 0, longs, size, count);
      addNulls(from.nulls(), count);
    } else if (flat instanceof DoubleVector from) {
      System.arraycopy(from.values(), 0, doubles, size, count);
      addNulls(from.nulls(), count);
    } else if (flat instanceof ObjectVector from && representation == Representation.OBJECT) {
      System.arraycopy(from.values(), 0, objects, size, count);
      size += count;
    } else {
      for (int row = 0; row < count; row++) {
        add(flat.get(row));
      }
    }
  }

  /** The values so far. Adding more leaves the returned vector as it is. */
  public Vector build() {
    return switch (representation) {
      case LONG -> new LongVector(longs, nulls, size);
      case DOUBLE -> new DoubleVector(doubles, nulls, size);
      case OBJECT -> new ObjectVector(objects, size);
    };
  }

  private void addNulls(boolean @Nullable [] from, int count) {
    if (from != null) {
      System.arraycopy(from, 0, nullFlags(), size, count);
    }
    size += count;
  }

  private boolean[] nullFlags() {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    return nulls;
  }

  /** A decimal past a long has arrived. */
  private void box() {
    Vector narrow = build();
    objects = new Object[capacity];
    for (int row = 0; row < size; row++) {
      objects[row] = narrow.get(row);
    }
    representation = Representation.OBJECT;
  }

  private void reserve(int more) {
    if (size + more <= capacity) {
      return;
    }
    capacity = Math.max(size + more, capacity + (capacity >> 1));
    switch (representation) {
      case LONG -> longs = Arrays.copyOf(longs, capacity);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
      case OBJECT -> objects = Arrays.copyOf(objects, capacity);
    }
    if (nulls != null) {
      nulls = Arrays.copyOf(nulls, capacity);
    }
  }
}
