package io.halite.storage.scan;

import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The narrowest type for the values of several. Structs are merged by the names of their fields.
 * Writers give any type to a part that has nothing but NULLs, so that yields to one with values.
 */
public final class TypeUnion {
  private final String name;
  private final Map<String, TypeUnion> members = new LinkedHashMap<>();

  /** If it is nested, only its kind counts. */
  private DataType type;

  private boolean hasValues;

  /** The union of one type, which is not known to have values. */
  public TypeUnion(DataType type) {
    this("", type);
  }

  private TypeUnion(String name, DataType type) {
    this.name = name;
    this.type = type;
  }

  /** {@code valued} says of each of the type's scalars, depth first, whether it has values. */
  public void add(DataType other, List<Boolean> valued) {
    boolean otherHasValues = valued.contains(true);
    if (otherHasValues && !hasValues && other.kind() != type.kind()) {
      members.clear();
      type = other;
    }
    if (other.isNested() && other.kind() == type.kind()) {
      int first = 0;
      for (Column member : other.members()) {
        int end = first + scalars(member.type());
        members
            .computeIfAbsent(
                Names.fold(member.name()), key -> new TypeUnion(member.name(), member.type()))
            .add(member.type(), valued.subList(first, end));
        first = end;
      }
    } else if (otherHasValues) {
      members.clear();
      boolean shapesDiffer = type.isNested() || other.isNested();
      type = !hasValues ? other : shapesDiffer ? DataType.VARCHAR : Conversions.unify(type, other);
    }
    hasValues |= otherHasValues;
  }

  public DataType type() {
    List<Column> columns =
        members.values().stream().map(member -> new Column(member.name, member.type())).toList();
    return type.isNested() ? new DataType(type.kind(), 0, 0, columns) : type;
  }

  private static int scalars(DataType type) {
    return type.isNested()
        ? type.members().stream().mapToInt(member -> scalars(member.type())).sum()
        : 1;
  }
}
