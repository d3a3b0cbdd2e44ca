package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the distinct pairs of some columns' values and a group. While all are of group zero, as
 * they are with no GROUP BY, the values alone are numbered. A STRUCT is held as its fields, so that
 * it is not boxed.
 */
final class GroupedRows {
  private static final int STEP = Execution.DEFAULT_BATCH_SIZE;

  private final List<DataType> columnTypes;

  /** With each STRUCT as its fields and then a column that is NULL where it is. */
  private final List<DataType> types = new ArrayList<>();

  private GroupIndex index;
  private boolean hasGroups;

  interface Sink {
    /** Takes the pairs from the number {@code first} on. It may change the array of groups. */
    void accept(int first, Vector[] columns, int[] groups);
  }

  GroupedRows(List<DataType> columnTypes) {
    this.columnTypes = columnTypes;
    for (DataType type : columnTypes) {
      if (type.kind() == TypeKind.STRUCT) {
        type.members().forEach(field -> types.add(field.type()));
        types.add(DataType.BOOLEAN);
      } else {
        types.add(type);
      }
    }
    index = new GroupIndex(types);
  }

  int size() {
    return index.size();
  }

  long bytes() {
    return index.bytes();
  }

  /** Called before any pair of a group below this is added. Each pair keeps its number. */
  void ensureGroups(int groupCount) {
    if (hasGroups || groupCount <= 1) {
      return;
    }
    List<DataType> withGroup = new ArrayList<>(types);
    withGroup.add(DataType.INTEGER);
    GroupIndex pairs = new GroupIndex(withGroup);
    replay(
        0,
        (first, columns, groups) ->
            pairs.add(withGroups(split(columns), groups, groups.length), groups.length, groups));
    index = pairs;
    hasGroups = true;
  }

  /** Each row's number. */
  int[] add(Vector[] columns, int[] groups, int count) {
    int[] numbers = new int[count];
    Vector[] keys = split(columns);
    index.add(hasGroups ? withGroups(keys, groups, count) : keys, count, numbers);
    return numbers;
  }

  /** Passes on the pairs from this number on, and returns the number after the last. */
  int replay(int first, Sink sink) {
    int size = size();
    for (int from = first; from < size; from += STEP) {
      int count = Math.min(size - from, STEP);
      Vector[] keys = index.keys(from, from + count);
      int[] groups = new int[count];
      if (hasGroups) {
        long[] owners = ((LongVector) keys[types.size()].flatten()).values();
        Arrays.setAll(groups, i -> (int) owners[i]);
      }
      sink.accept(from, joined(keys, count), groups);
    }
    return size;
  }

  private Vector[] split(Vector[] columns) {
    List<Vector> keys = new ArrayList<>(types.size());
    for (int i = 0; i < columnTypes.size(); i++) {
      if (columnTypes.get(i).kind() == TypeKind.STRUCT) {
        StructVector structs = StructVector.of(columnTypes.get(i), columns[i]);
        keys.addAll(Arrays.asList(structs.fields()));
        keys.add(new LongVector(new long[structs.size()], structs.nulls(), structs.size()));
      } else {
        keys.add(columns[i]);
      }
    }
    return keys.toArray(Vector[]::new);
  }

  private Vector[] joined(Vector[] keys, int count) {
    Vector[] columns = new Vector[columnTypes.size()];
    for (int i = 0, next = 0; i < columns.length; i++, next++) {
      if (columnTypes.get(i).kind() == TypeKind.STRUCT) {
        Vector[] fields =
            Arrays.copyOfRange(keys, next, next + columnTypes.get(i).members().size());
        next += fields.length;
        columns[i] = new StructVector(fields, Nulls.of(keys[next]), count);
      } else {
        columns[i] = keys[next];
      }
    }
    return columns;
  }

  private Vector[] withGroups(Vector[] columns, int[] groups, int count) {
    long[] owners = new long[count];
    for (int i = 0; i < count; i++) {
      owners[i] = groups[i];
    }
    Vector[] keys = Arrays.copyOf(columns, types.size() + 1);
    keys[types.size()] = new LongVector(owners, null, count);
    return keys;
  }
}
