package io.halite.storage.parquet;

import io.halite.error.ErrorCode;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** The schema of a file that is being written, with lists and maps in their standard forms. */
final class SchemaWriter {
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<List<String>> paths = new ArrayList<>();
  private final List<String> path = new ArrayList<>();

  /** {@code wide} holds the columns, not nested, that are DECIMALs of more than 18 digits. */
  SchemaWriter(List<Column> columns, IntPredicate wide) {
    elements.add(new SchemaElement("schema").setNum_children(columns.size()));
    for (int i = 0; i < columns.size(); i++) {
      add(columns.get(i), FieldRepetitionType.OPTIONAL, wide.test(i));
    }
  }

  List<SchemaElement> elements() {
    return elements;
  }

  /** The names that lead to a leaf. */
  List<String> path(Field.Leaf leaf) {
    return paths.get(leaf.index());
  }

  private void add(Column column, FieldRepetitionType repetition, boolean wide) {
    DataType type = column.type();
    path.add(column.name());
    if (!type.isNested()) {
      elements.add(SchemaTypes.write(column, wide).setRepetition_type(repetition));
      paths.add(List.copyOf(path));
    } else if (type.isRepeated()) {
      addRepeated(type, group(column.name(), repetition, 1));
    } else if (type.members().isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "\"" + String.join(".", path) + "\" is a struct of no fields, which Parquet cannot hold");
    } else {
      group(column.name(), repetition, type.members().size());
      type.members().forEach(field -> addMember(field, FieldRepetitionType.OPTIONAL));
    }
    path.remove(path.size() - 1);
  }

  private void addRepeated(DataType type, SchemaElement outer) {
    boolean isMap = type.kind() == TypeKind.MAP;
    String name = isMap ? "key_value" : "list";
    group(name, FieldRepetitionType.REPEATED, isMap ? 2 : 1);
    path.add(name);
    if (isMap) {
      outer.setConverted_type(ConvertedType.MAP).setLogicalType(LogicalType.MAP(new MapType()));
      addMember(new Column("key", type.key()), FieldRepetitionType.REQUIRED);
      addMember(new Column("value", type.value()), FieldRepetitionType.OPTIONAL);
    } else {
      outer.setConverted_type(ConvertedType.LIST).setLogicalType(LogicalType.LIST(new ListType()));
      addMember(new Column("element", type.element()), FieldRepetitionType.OPTIONAL);
    }
    path.remove(path.size() - 1);
  }

  private void addMember(Column member, FieldRepetitionType repetition) {
    add(member, repetition, member.type().isWide());
  }

  private SchemaElement group(String name, FieldRepetitionType repetition, int children) {
    SchemaElement group =
        new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
    elements.add(group);
    return group;
  }
}
