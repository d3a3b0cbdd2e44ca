package io.halite.engine.hash;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one column. NULL is a value; so is NaN; the two zeros are one. */
public final class ValueIndex {
  private static final int BYTES_PER_ENTRY = 32;

  private final Representation representation;
  private final LongIndex numbers;
  private final ObjectIndex objects = new ObjectIndex();

  /** If it is present, it holds all the values. */
  private final @Nullable TextValues texts;

  private int nullId = -1;
  private long objectBytes;

  /** {@code slotsPerRow} is how many slots of a lookup array each added row is worth. */
  public ValueIndex(DataType type, int slotsPerRow) {
    this(
        type.kind().representation(),
        slotsPerRow,
        type.kind() == TypeKind.VARCHAR ? new TextValues() : null);
  }

  private ValueIndex(Representation representation, int slotsPerRow, @Nullable TextValues texts) {
    this.representation = representation;
    this.texts = texts;
    numbers = new LongIndex(slotsPerRow, 0, 0);
  }

  /** For the values of an {@link ObjectVector} of any type. It keeps them, and copies no text. */
  public static ValueIndex ofBoxed() {
    return new ValueIndex(Representation.OBJECT, 0, null);
  }

  public int size() {
    return texts != null ? texts.size() : numbers.size();
  }

  /** About how much heap it takes. */
  public long bytes() {
    return texts != null ? texts.bytes() : numbers.bytes() + objectBytes;
  }

  /** Whether its numbers are too far apart for an array. */
  boolean isSparse() {
    return numbers.isSparse();
  }

  /** What holds its values, if they are text of which no string has been given or made. */
  @Nullable TextIndex textAsBytes() {
    return texts == null ? null : texts.ifOnlyBytes();
  }

  /** The same for boxed values that an index holds equal, in any process. */
  public static int hash(Object value) {
    return ObjectIndex.hash(value);
  }

  /** The number of NULL, or -1 if none was added. */
  public int nullId() {
    return texts != null ? texts.nullId() : nullId;
  }

  /** Writes each value's number to {@code ids}, numbering new values. */
  public void add(Vector values, int[] ids) {
    if (texts != null) {
      texts.add(values, ids);
      return;
    }
    Vector flat = values.flatten();
    int count = flat.size();
    if (flat instanceof ObjectVector boxed) {
      int[] hashes = new int[Math.min(count, HashSlots.TILE)];
      for (int from = 0; from < count; from += hashes.length) {
        int to = Math.min(count, from + hashes.length);
        objects.prepare(boxed.values(), from, to, hashes);
        for (int i = from; i < to; i++) {
          ids[i] = addBoxed(boxed.values()[i], hashes[i - from]);
        }
      }
      return;
    }
    Selection present = Nulls.present(flat);
    numbers.add(bits(flat.select(present)), present.count(), ids);
    int[] rows = present.rows();
    if (rows != null) {
      // From the end, as each number moves to a position at or after its own.
      int next = present.count() - 1;
      int absent = addBoxed(null, 0);
      for (int i = count - 1; i >= 0; i--) {
        ids[i] = next >= 0 && rows[next] == i ? ids[next--] : absent;
      }
    }
  }

  /** Writes each value's number, or -1, to {@code ids}. Threads may call this at once. */
  public void find(Vector values, boolean nullsEqual, int[] ids) {
    if (texts != null) {
      texts.find(values, nullsEqual, ids);
      return;
    }
    int absent = nullsEqual ? nullId : -1;
    Vector flat = values.flatten();
    int count = flat.size();
    if (flat instanceof ObjectVector boxed) {
      int[] hashes = new int[Math.min(count, HashSlots.TILE)];
      for (int from = 0; from < count; from += hashes.length) {
        int to = Math.min(count, from + hashes.length);
        objects.prepare(boxed.values(), from, to, hashes);
        for (int i = from; i < to; i++) {
          Object value = boxed.values()[i];
          ids[i] = value == null ? absent : findBoxed(value, hashes[i - from]);
        }
      }
      return;
    }
    numbers.find(bits(flat), count, ids);
    boolean[] nulls = Nulls.of(flat);
    if (nulls != null) {
      for (int i = 0; i < count; i++) {
        ids[i] = nulls[i] ? absent : ids[i];
      }
    }
  }

  /** The values by number, as a flat vector. */
  public Vector values() {
    if (texts != null) {
      return texts.values();
    }
    int size = size();
    long[] keys = numbers.keys();
    if (representation == Representation.OBJECT || !objects.isEmpty()) {
      @Nullable Object[] boxed = objects.values(size);
      for (int id = 0; id < size; id++) {
        if (boxed[id] == null && id != nullId) {
          boxed[id] = keys[id];
        }
      }
      return new ObjectVector(boxed, size);
    }
    boolean[] nulls = null;
    if (nullId >= 0) {
      nulls = new boolean[size];
      nulls[nullId] = true;
    }
    return representation == Representation.LONG
        ? new LongVector(keys, nulls, size)
        : doubles(keys, nulls, size);
  }

  /** Undoes {@link #bits}. */
  static Vector doubles(long[] bits, boolean @Nullable [] nulls, int size) {
    double[] doubles = new double[size];
    for (int id = 0; id < size; id++) {
      doubles[id] = Double.longBitsToDouble(bits[id]);
    }
    return new DoubleVector(doubles, nulls, size);
  }

  private int addBoxed(@Nullable Object value, int hash) {
    if (value == null) {
      if (nullId < 0) {
        nullId = numbers.reserve();
      }
      return nullId;
    }
    if (value instanceof Long narrow) {
      int[] id = new int[1];
      numbers.add(new long[] {narrow}, 1, id);
      return id[0];
    }
    Object key = value instanceof List<?> list ? canonical(list) : value;
    int id = objects.find(key, hash);
    if (id < 0) {
      id = numbers.reserve();
      objects.put(key, hash, id);
      objectBytes += BYTES_PER_ENTRY + Footprint.ofValue(key);
    }
    return id;
  }

  private int findBoxed(Object value, int hash) {
    if (value instanceof Long narrow) {
      int[] id = new int[1];
      numbers.find(new long[] {narrow}, 1, id);
      return id[0];
    }
    Object key = value instanceof List<?> list ? canonical(list) : value;
    return objects.find(key, hash);
  }

  private static List<@Nullable Object> canonical(List<?> members) {
    List<@Nullable Object> copy = new ArrayList<>(members.size());
    for (Object member : members) {
      if (member instanceof Double number) {
        copy.add(number + 0.0);
      } else {
        copy.add(member instanceof List<?> nested ? canonical(nested) : member);
      }
    }
    return copy;
  }

  /** The same for numbers that SQL holds equal. */
  static long[] bits(Vector flat) {
    if (flat instanceof LongVector longs) {
      return longs.values();
    }
    double[] doubles = ((DoubleVector) flat).values();
    long[] bits = new long[flat.size()];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = Double.doubleToLongBits(doubles[i] + 0.0);
    }
    return bits;
  }
}
