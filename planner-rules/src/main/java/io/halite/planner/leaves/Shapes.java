package io.halite.planner.leaves;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.NestedCast;
import io.halite.engine.expr.NestedTypes;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Narrower types, which say how much of a nested value is used. A shape has some of the fields of
 * its whole type; a struct with none is asked only whether it is NULL.
 */
final class Shapes {
  private Shapes() {}

  /** Just enough to tell whether a value is NULL, and how long it is. */
  static DataType outline(DataType type) {
    return switch (type.kind()) {
      case STRUCT -> DataType.struct(List.of());
      case ARRAY -> DataType.array(outline(type.element()));
      case MAP -> DataType.map(type.key(), outline(type.value()));
      default -> type;
    };
  }

  /** The shape of a struct, or of lists of structs, of which only one field is used. */
  static DataType withField(DataType type, String name, DataType field) {
    return type.isRepeated()
        ? DataType.array(withField(type.element(), name, field.element()))
        : DataType.struct(List.of(new Column(name, field)));
  }

  /** The shape of a map whose entries are used so. Its keys are always whole. */
  static DataType withEntries(DataType map, DataType entry) {
    DataType value = member(entry, "value");
    return DataType.map(map.key(), value == null ? outline(map.value()) : value);
  }

  static DataType union(DataType whole, DataType left, DataType right) {
    if (left.equals(right)) {
      return left;
    }
    List<Column> members = new ArrayList<>();
    for (Column member : whole.members()) {
      DataType first = member(left, member.name());
      DataType second = member(right, member.name());
      DataType either =
          first == null ? second : second == null ? first : union(member.type(), first, second);
      if (either != null) {
        members.add(new Column(member.name(), either));
      }
    }
    return new DataType(whole.kind(), 0, 0, members);
  }

  /** The value in another shape of its type, with NULL in any field that it lacks. */
  static Expr convert(Expr value, DataType shape) {
    return value.type().equals(shape) ? value : NestedCast.of(value, shape, Shapes::convert);
  }

  /**
   * Whether a type can be cut down to its shapes. The fields of a tuple go by position, and a
   * file's by their names in any case, so there one field could pass for another.
   */
  static boolean canNarrow(DataType type) {
    Set<String> names = new HashSet<>();
    for (Column member : type.members()) {
      if (!names.add(Names.fold(member.name())) || !canNarrow(member.type())) {
        return false;
      }
    }
    return !NestedTypes.isTuple(type);
  }

  private static @Nullable DataType member(DataType type, String name) {
    for (Column member : type.members()) {
      if (member.name().equals(name)) {
        return member.type();
      }
    }
    return null;
  }
}
