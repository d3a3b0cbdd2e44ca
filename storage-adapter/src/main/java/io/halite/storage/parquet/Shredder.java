package io.halite.storage.parquet;

import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.storage.parquet.Levels.Scope;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes one row group of a nested column apart, into each leaf's levels and values. */
final class Shredder {
  private static final int ENDED = -1;

  private final String name;
  private final Map<Field.Leaf, Shreds> leaves = new LinkedHashMap<>();

  /** {@code values} leaves out the NULLs. */
  record Shreds(Field.Leaf leaf, DataType type, Levels levels, List<Vector> values) {}

  /**
   * The entries of a leaf, as far as the fields above one decide them.
   *
   * @param positions where each is in the field's vector, unless a NULL or an empty list ended it
   * @param definitions final for those that have ended
   */
  private record Entries(int[] positions, int[] repetitions, int[] definitions, int count) {}

  private Shredder(String name) {
    this.name = name;
  }

  static List<Shreds> shred(Column column, Field field, List<Vector> pieces) {
    Shredder shredder = new Shredder(column.name());
    for (Vector piece : pieces) {
      int size = piece.size();
      Entries rows = new Entries(Selection.range(0, size), new int[size], new int[size], size);
      shredder.add(field, column.type(), piece, rows, Scope.ROWS);
    }
    return List.copyOf(shredder.leaves.values());
  }

  private void add(Field field, DataType type, Vector values, Entries above, Scope scope) {
    Entries entries = define(field, values, above);
    if (field instanceof Field.Leaf leaf) {
      addLeaf(leaf, type, values, entries);
    } else if (field instanceof Field.Struct struct) {
      StructVector structs = StructVector.of(type, values);
      for (int i = 0; i < struct.fields().size(); i++) {
        add(struct.fields().get(i), type.members().get(i).type(), structs.field(i), entries, scope);
      }
    } else if (field instanceof Field.Repeated list) {
      ListVector lists = ListVector.of(type, values);
      Scope within = scope.elementsOf(list);
      add(list.element(), type.element(), lists.elements(), expand(lists, entries, within), within);
    }
  }

  /** Ends the entries that are NULL here, and raises the others to the field's level. */
  private Entries define(Field field, Vector values, Entries above) {
    boolean[] nulls = Nulls.of(values);
    int[] positions = above.positions.clone();
    int[] definitions = above.definitions.clone();
    for (int i = 0; i < above.count; i++) {
      if (positions[i] == ENDED) {
        continue;
      }
      if (nulls == null || !nulls[positions[i]]) {
        definitions[i] = field.definition();
      } else if (definitions[i] < field.definition()) {
        positions[i] = ENDED;
      } else {
        throw ErrorCode.INVALID_ARGUMENT.error("a map in column \"" + name + "\" has a NULL key");
      }
    }
    return new Entries(positions, above.repetitions, definitions, above.count);
  }

  /** An entry for each element; an empty list keeps its own. */
  private static Entries expand(ListVector lists, Entries above, Scope within) {
    int most = Math.addExact(above.count, lists.elements().size());
    int[] positions = new int[most];
    int[] repetitions = new int[most];
    int[] definitions = new int[most];
    Arrays.fill(repetitions, within.repetition());
    Arrays.fill(definitions, within.definition());
    int count = 0;
    for (int i = 0; i < above.count; i++) {
      int list = above.positions[i];
      repetitions[count] = above.repetitions[i];
      if (list == ENDED || lists.length(list) == 0) {
        definitions[count] = above.definitions[i];
        positions[count++] = ENDED;
      } else {
        for (int element = lists.offsets()[list]; element < lists.offsets()[list + 1]; element++) {
          positions[count++] = element;
        }
      }
    }
    return new Entries(positions, repetitions, definitions, count);
  }

  private void addLeaf(Field.Leaf leaf, DataType type, Vector values, Entries entries) {
    Shreds shreds =
        leaves.computeIfAbsent(leaf, key -> new Shreds(key, type, new Levels(), new ArrayList<>()));
    int start = shreds.levels.extend(entries.count);
    System.arraycopy(entries.repetitions, 0, shreds.levels.repetitions, start, entries.count);
    System.arraycopy(entries.definitions, 0, shreds.levels.definitions, start, entries.count);
    int[] present = new int[entries.count];
    int count = 0;
    for (int i = 0; i < entries.count; i++) {
      present[count] = entries.positions[i];
      count += entries.positions[i] == ENDED ? 0 : 1;
    }
    shreds.values.add(values.select(Selection.of(present, count, values.size())));
  }
}
