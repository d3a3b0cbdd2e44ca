package io.halite.storage.parquet;

import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Makes fields of a file's schema, by the format's rules for lists and maps, old and new. */
final class SchemaTree {
  private int leaves;

  private record Node(SchemaElement element, List<Node> children) {
    boolean isLeaf() {
      return children.isEmpty() && element.isSetType();
    }

    boolean isRepeated() {
      return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.converted_type == ConvertedType.LIST
          || (element.isSetLogicalType() && element.logicalType.isSetLIST());
    }

    /** Some writers put the entry's annotation on the map. */
    boolean isMap() {
      return element.converted_type == ConvertedType.MAP
          || element.converted_type == ConvertedType.MAP_KEY_VALUE
          || (element.isSetLogicalType() && element.logicalType.isSetMAP());
    }
  }

  /** The levels of what a field lies within, and how many nested types that is. */
  private record Place(int definition, int repetition, int depth) {
    Place inStruct(int level) {
      return deeper(level, repetition);
    }

    Place inList(int level) {
      return deeper(level + 1, repetition + 1);
    }

    private Place deeper(int newDefinition, int newRepetition) {
      if (depth == DataType.MAX_DEPTH) {
        throw tooDeep();
      }
      return new Place(newDefinition, newRepetition, depth + 1);
    }
  }

  private SchemaTree() {}

  /** The whole record. */
  static Field.Struct read(List<SchemaElement> schema) {
    return new SchemaTree().struct(node(schema.iterator(), 0), new Place(0, 0, 0));
  }

  /** A group with no leaf holds nothing, and is left out. */
  private static Node node(Iterator<SchemaElement> schema, int depth) {
    if (depth > 2 * DataType.MAX_DEPTH + 1) {
      throw tooDeep();
    }
    SchemaElement element = schema.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.num_children; i++) {
      Node child = node(schema, depth + 1);
      if (child.isLeaf() || !child.children.isEmpty()) {
        children.add(child);
      }
    }
    return new Node(element, children);
  }

  private static RuntimeException tooDeep() {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "lists, maps and structs are nested more than " + DataType.MAX_DEPTH + " deep");
  }

  private Field field(Node node, Place place) {
    if (node.isRepeated()) {
      Place within = place.inList(place.definition);
      return new Field.Repeated(place.definition, value(node, within.definition, within), false);
    }
    boolean required = node.element.repetition_type == FieldRepetitionType.REQUIRED;
    return value(node, place.definition + (required ? 0 : 1), place);
  }

  /** One value of the node, whether or not the node repeats. */
  private Field value(Node node, int definition, Place place) {
    if (node.isLeaf()) {
      ColumnType stored = SchemaTypes.read(node.element);
      return new Field.Leaf(leaves++, stored, definition, place.repetition, place.definition > 0);
    }
    Node repeated = node.children.get(0);
    if (!(node.isList() || node.isMap()) || node.children.size() > 1 || !repeated.isRepeated()) {
      return struct(node, place.inStruct(definition));
    }
    Place within = place.inList(definition);
    if (node.isMap() && repeated.children.size() == 2) {
      Field.Struct pair = struct(repeated, within);
      ColumnNames names = new ColumnNames(List.of("key", "value"));
      return new Field.Repeated(
          definition, new Field.Struct(within.definition, names, pair.fields(), pair.ids()), true);
    }
    // A map with no values is a list of its keys.
    Field element =
        isElement(repeated, node)
            ? value(repeated, within.definition, within)
            : field(repeated.children.get(0), within);
    return new Field.Repeated(definition, element, false);
  }

  /** Whether a list has the older form, in which the repeated node is the element itself. */
  private static boolean isElement(Node repeated, Node list) {
    String name = repeated.element.name;
    return repeated.children.size() != 1
        || repeated.children.get(0).isRepeated()
        || name.equals("array")
        || name.equals(list.element.name + "_tuple");
  }

  private Field.Struct struct(Node node, Place within) {
    List<String> names = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    List<@Nullable Integer> ids = new ArrayList<>();
    for (Node child : node.children) {
      ids.add(child.element.isSetField_id() ? child.element.field_id : null);
      names.add(child.element.name);
      fields.add(field(child, within));
    }
    return new Field.Struct(within.definition, new ColumnNames(names), fields, ids);
  }
}
