package io.halite.storage.parquet;

import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.StoredField;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A part of a file's schema, with the levels that mark its values. */
sealed interface Field {
  DataType type();

  /** The lowest definition level at which the field is not NULL. */
  int definition();

  /** The leaves at or below the field, in the file's order. There is at least one. */
  List<Leaf> leaves();

  default List<StoredField> members() {
    return List.of();
  }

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

  /** {@code ids} are those that the writer gave the fields, where it gave any. */
  record Struct(int definition, ColumnNames names, List<Field> fields, List<@Nullable Integer> ids)
      implements Field {
    @Override
    public List<StoredField> members() {
      return IntStream.range(0, fields.size())
          .mapToObj(i -> new StoredField(names.names().get(i), ids.get(i), fields.get(i).members()))
          .toList();
    }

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
    public List<StoredField> members() {
      return List.of(new StoredField("element", null, element.members()));
    }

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
