package io.halite.storage.parquet;

import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.storage.parquet.Levels.Scope;
import io.halite.storage.scan.Conversions;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a field of one row group as a wanted type, from only the leaves that the type names. The
 * fields of structs are matched by name, and one that the file lacks is NULL.
 */
final class FieldReader {
  private final Footer.RowGroup group;
  private final BiFunction<Field.Leaf, ColumnType, ColumnReader> columns;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final DataType type;
  private final Assembly root;
  private final boolean isAsStored;

  /** Makes a field's vector of what its leaves have loaded. */
  private interface Assembly {
    Vector build(int size);
  }

  /** {@code columns} opens a leaf's chunk, and its owner closes it. */
  FieldReader(
      Field field,
      DataType type,
      Footer.RowGroup group,
      BiFunction<Field.Leaf, ColumnType, ColumnReader> columns) {
    this.group = group;
    this.columns = columns;
    this.type = type;
    root = assembly(field, type, Scope.ROWS);
    isAsStored =
        field instanceof Field.Leaf leaf
            && Conversions.keepsValues(leaf.stored().readAs(type).type(), type);
  }

  /** The field's only leaf, if that has the field's values and they need no cast. */
  @Nullable LeafReader asStored() {
    return isAsStored ? leaves.get(0) : null;
  }

  /** The values at {@code first} plus each selected row. Calls go forwards. */
  Vector read(long first, Selection rows) throws IOException {
    if (rows.count() == 0) {
      return new VectorBuilder(type, 0).build();
    }
    for (LeafReader leaf : leaves) {
      leaf.load(first, rows);
    }
    return root.build(rows.count());
  }

  private Assembly assembly(Field field, DataType wanted, Scope scope) {
    if (field instanceof Field.Leaf leaf) {
      ColumnType stored = leaf.stored().readAs(wanted);
      LeafReader reader = open(leaf, stored, true);
      Assembly values = size -> reader.values(scope, size);
      return holdsStruct(wanted)
          ? onlyNulls(values, stored.type(), wanted)
          : cast(values, stored.type(), wanted);
    }
    if (field instanceof Field.Struct struct && wanted.kind() == TypeKind.STRUCT) {
      return struct(struct, wanted, scope);
    }
    if (field instanceof Field.Repeated list && wanted.isRepeated()) {
      return list(list, wanted, scope);
    }
    return cast(assembly(field, field.type(), scope), field.type(), wanted);
  }

  private Assembly struct(Field.Struct struct, DataType wanted, Scope scope) {
    int firstLeaf = leaves.size();
    List<Assembly> members = new ArrayList<>();
    for (Column member : wanted.members()) {
      int position = struct.names().indexOf(member.name());
      members.add(
          position < 0
              ? size -> VectorBuilder.constant(member.type(), null, size)
              : assembly(struct.fields().get(position), member.type(), scope));
    }
    if (leaves.size() == firstLeaf) {
      Field.Leaf smallest = Collections.min(struct.leaves(), Comparator.comparing(this::bytes));
      open(smallest, smallest.stored(), false);
    }
    Levels levels = leaves.get(firstLeaf).levels();
    return size -> {
      Vector[] fields = new Vector[members.size()];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = members.get(i).build(size);
      }
      return new StructVector(fields, levels.nulls(scope, struct.definition(), size), size);
    };
  }

  private Assembly list(Field.Repeated list, DataType wanted, Scope scope) {
    int firstLeaf = leaves.size();
    Scope within = scope.elementsOf(list);
    Assembly elements = assembly(list.element(), wanted.element(), within);
    Levels levels = leaves.get(firstLeaf).levels();
    return size -> {
      int[] offsets = levels.offsets(scope, within, size);
      boolean[] nulls = levels.nulls(scope, list.definition(), size);
      return new ListVector(offsets, nulls, elements.build(offsets[size]), size);
    };
  }

  private long bytes(Field.Leaf leaf) {
    return group.chunk(leaf).end() - group.chunk(leaf).start();
  }

  private LeafReader open(Field.Leaf leaf, ColumnType stored, boolean withValues) {
    LeafReader reader =
        new LeafReader(leaf, columns.apply(leaf, stored), group.chunk(leaf).entries(), withValues);
    leaves.add(reader);
    return reader;
  }

  private static boolean holdsStruct(DataType type) {
    return type.kind() == TypeKind.STRUCT
        || (type.kind() == TypeKind.ARRAY && holdsStruct(type.element()))
        || (type.kind() == TypeKind.MAP && holdsStruct(type.value()));
  }

  /** A cast from text would depend on which of a struct's fields the reader has asked for. */
  private static Assembly onlyNulls(Assembly stored, DataType from, DataType to) {
    return size -> {
      if (Nulls.present(stored.build(size)).count() > 0) {
        throw ErrorCode.TYPE_MISMATCH.error("a file has " + from + " where the table has a struct");
      }
      return VectorBuilder.constant(to, null, size);
    };
  }

  private static Assembly cast(Assembly stored, DataType from, DataType to) {
    if (Conversions.keepsValues(from, to)) {
      return stored;
    }
    UnaryOperator<Vector> cast = Conversions.castOnceValued(from, to);
    return size -> cast.apply(stored.build(size));
  }
}
