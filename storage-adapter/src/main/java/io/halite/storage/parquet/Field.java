package io.halite.storage.parquet;

import io.halite.storage.scan.ColumnNames;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** A part of a file's schema, with the levels that mark its values. */
sealed interface Field {
  DataType type();

  /** The lowest definition level at which the field is not NULL. */
  int definition();

  /** The leaves at or below the field, in the file's order. There is at least one. */
  List<Leaf> leaves();

  /**
   * A field that has a column chunk.
   *
   * @param index the position of its chunk in a row group
   * @param repetition how many lists it lies within
   * @param nested whether something that it lies within may be NULL or empty
   */
  record Leaf(int index, ColumnType stored, int definition, int repetition, boolean nested)
      implements Field {
    @Override
    public DataType type() {
      return stored.type();
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(this);
    }
  }

  record Struct(int definition, ColumnNames names, List<Field> fields) implements Field {
    @Override
    public DataType type() {
      List<Column> members = new ArrayList<>();
      for (int i = 0; i < fields.size(); i++) {
        members.add(new Column(names.names().get(i), fields.get(i).type()));
      }
      return DataType.struct(members);
    }

    @Override
    public List<Leaf> leaves() {
      return fields.stream().flatMap(field -> field.leaves().stream()).toList();
    }
  }

  /** A list, or a map of entries. It has an element wherever the level is above its own. */
  record Repeated(int definition, Field element, boolean isMap) implements Field {
    @Override
    public DataType type() {
      DataType member = element.type();
      return isMap
          ? DataType.map(member.members().get(0).type(), member.members().get(1).type())
          : DataType.array(member);
    }

    @Override
    public List<Leaf> leaves() {
      return element.leaves();
    }
  }
}
