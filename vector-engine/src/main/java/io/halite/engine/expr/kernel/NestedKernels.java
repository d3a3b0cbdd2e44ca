package io.halite.engine.expr.kernel;

import io.halite.engine.expr.value.ListSearch;
import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Kernels that reach into lists, maps and structs through their offsets and child vectors. */
public final class NestedKernels {
  private static final int NONE = -1;

  private NestedKernels() {}

  public static NestedKernel struct() {
    return (arguments, size) -> new StructVector(arguments, null, size);
  }

  public static NestedKernel unchanged() {
    return (arguments, size) -> arguments[0];
  }

  public static NestedKernel cardinality() {
    return (arguments, size) -> {
      long[] lengths = new long[size];
      if (arguments[0] instanceof ListVector lists) {
        int[] offsets = lists.offsets();
        for (int row = 0; row < size; row++) {
          lengths[row] = (long) offsets[row + 1] - offsets[row];
        }
        return new LongVector(lengths, lists.nulls(), size);
      }
      for (int row = 0; row < size; row++) {
        lengths[row] = arguments[0].get(row) instanceof List<?> list ? list.size() : 0;
      }
      return new LongVector(lengths, Nulls.of(arguments[0]), size);
    };
  }

  /** The element at a position from 1, or back from -1. */
  public static NestedKernel element(DataType type) {
    return (arguments, size) -> {
      LongVector positions = (LongVector) arguments[1].flatten();
      if (!(arguments[0] instanceof ListVector lists)) {
        VectorBuilder picked = new VectorBuilder(type.element(), size);
        for (int row = 0; row < size; row++) {
          List<?> list = arguments[0].get(row) instanceof List<?> boxed ? boxed : List.of();
          int index = index(positions, row, list.size());
          picked.add(index == NONE ? null : list.get(index));
        }
        return picked.build();
      }
      int[] picked = new int[size];
      for (int row = 0; row < size; row++) {
        int index = index(positions, row, lists.length(row));
        picked[row] = index == NONE ? NONE : lists.offsets()[row] + index;
      }
      return pick(type.element(), lists.elements(), picked);
    };
  }

  private static int index(LongVector positions, int row, int length) {
    long position = positions.values()[row];
    long index = position < 0 ? length + position : position - 1;
    return index >= 0 && index < length && !positions.isNull(row) ? (int) index : NONE;
  }

  /** The value of a map's first entry with a key. */
  public static NestedKernel lookup(DataType type) {
    ListSearch keys = ListSearch.ofKeys();
    Kernel boxed =
        Kernels.rows(
            type.value(),
            row -> {
              List<?> entries = (List<?>) row[0];
              int found = keys.find(entries, row[1]);
              return found == NONE ? null : ((List<?>) entries.get(found)).get(1);
            });
    return (arguments, size) -> {
      if (!(arguments[0] instanceof ListVector maps)) {
        return boxed.apply(arguments, size);
      }
      StructVector entries = StructVector.of(type.element(), maps.elements());
      return pick(
          type.value(),
          entries.field(1),
          search(maps.offsets(), entries.field(0), arguments[1], size));
    };
  }

  /** Whether a list holds a value. Boxed lists stay so, since all the rows may share a long one. */
  public static NestedKernel contains() {
    ListSearch elements = ListSearch.ofElements();
    Kernel boxed =
        Kernels.rows(
            DataType.BOOLEAN, row -> elements.find((List<?>) row[0], row[1]) == NONE ? 0L : 1L);
    return (arguments, size) -> {
      if (!(arguments[0] instanceof ListVector lists)) {
        return boxed.apply(arguments, size);
      }
      int[] found = search(lists.offsets(), lists.elements(), arguments[1], size);
      long[] flags = new long[size];
      for (int row = 0; row < size; row++) {
        flags[row] = found[row] == NONE ? 0 : 1;
      }
      return new LongVector(flags, Nulls.either(lists.nulls(), Nulls.of(arguments[1]), size), size);
    };
  }

  /** For each row, the first of its elements that equals its sought value, or {@link #NONE}. */
  private static int[] search(int[] offsets, Vector elements, Vector sought, int size) {
    int[] found = new int[size];
    Arrays.fill(found, NONE);
    int count = offsets[size];
    if (count == 0) {
      return found;
    }
    Vector beside = sought.gather(owners(offsets, 0, 0, count), count);
    Vector[] pairs = {
      elements.flatten(), beside instanceof ConstantVector ? beside : beside.flatten()
    };
    Selection equal =
        Selections.whereTrue(ComparisonKernels.of(ComparisonKernels.EQUAL).apply(pairs, count));
    int row = 0;
    for (int i = 0; i < equal.count(); i++) {
      int element = equal.row(i);
      while (offsets[row + 1] <= element) {
        row++;
      }
      found[row] = found[row] == NONE ? element : found[row];
    }
    return found;
  }

  /** The row of each element {@code from} up to {@code to}, none of which is before {@code row}. */
  public static int[] owners(int[] offsets, int row, int from, int to) {
    int[] owners = new int[to - from];
    int element = from;
    for (int owner = row; element < to; owner++) {
      for (int end = Math.min(to, offsets[owner + 1]); element < end; element++) {
        owners[element - from] = owner;
      }
    }
    return owners;
  }

  /** The position from 1, in its own list, of each element from {@code from} on. */
  public static LongVector positions(int[] offsets, int[] owners, int from) {
    long[] positions = new long[owners.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = from + 1L + i - offsets[owners[i]];
    }
    return new LongVector(positions, null, positions.length);
  }

  /** The values at some positions, and NULL for {@link #NONE}. */
  private static Vector pick(DataType type, Vector values, int[] positions) {
    int size = positions.length;
    int[] found = new int[size];
    boolean[] absent = new boolean[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      absent[row] = positions[row] == NONE;
      found[count] = positions[row];
      count += absent[row] ? 0 : 1;
    }
    if (count == 0) {
      return VectorBuilder.constant(type, null, size);
    }
    Vector present = values.gather(found, count);
    return count == size ? present : spread(present, absent);
  }

  /** At least one value, moved apart to leave a NULL in each absent row. */
  private static Vector spread(Vector values, boolean[] absent) {
    int size = absent.length;
    int[] sources = new int[size];
    boolean[] nulls = new boolean[size];
    int next = 0;
    for (int row = 0; row < size; row++) {
      sources[row] = absent[row] ? 0 : next++;
      nulls[row] = absent[row] || values.isNull(sources[row]);
    }
    if (values instanceof StructVector structs) {
      Vector[] fields = new Vector[structs.fields().length];
      Arrays.setAll(fields, field -> spread(structs.field(field), absent));
      return new StructVector(fields, nulls, size);
    }
    if (values instanceof ListVector lists) {
      int[] offsets = new int[size + 1];
      for (int row = 0; row < size; row++) {
        offsets[row + 1] = offsets[row] + (absent[row] ? 0 : lists.length(sources[row]));
      }
      return new ListVector(offsets, nulls, lists.elements(), size);
    }
    Vector flat = values.gather(sources, size).flatten();
    if (flat instanceof LongVector longs) {
      return new LongVector(longs.values(), nulls, size);
    }
    if (flat instanceof DoubleVector doubles) {
      return new DoubleVector(doubles.values(), nulls, size);
    }
    @Nullable Object[] objects = new Object[size];
    for (int row = 0; row < size; row++) {
      objects[row] = absent[row] ? null : flat.get(row);
    }
    return new ObjectVector(objects, size);
  }
}
