package io.halite.engine.expr;

import io.halite.engine.vector.Selection;
import io.halite.error.ErrorCode;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The fields of structs, and how two nested types correspond. */
public final class NestedTypes {
  /**
   * The element of {@code []}, or a member written as a bare NULL: an INTEGER that gives way to any
   * type that it meets.
   */
  public static final DataType UNTYPED = new DataType(TypeKind.INTEGER, 9, 0, List.of());

  private static final String UNNAMED = "EXPR$";

  private NestedTypes() {}

  /** A struct, unless two of its fields have one spelling. */
  public static DataType struct(List<Column> fields) {
    Set<String> names = new HashSet<>();
    for (Column field : fields) {
      if (!names.add(field.name())) {
        throw ErrorCode.DUPLICATE_COLUMN.error("two fields are named " + Names.quote(field.name()));
      }
    }
    return DataType.struct(fields);
  }

  /** A struct whose fields have only positions, as {@code ROW(1, 'a')} makes. */
  public static DataType tuple(List<DataType> types) {
    List<Column> fields = new ArrayList<>();
    types.forEach(type -> fields.add(new Column(UNNAMED + fields.size(), type)));
    return DataType.struct(fields);
  }

  public static boolean isTuple(DataType type) {
    return !type.members().isEmpty() && type.members().get(0).name().equals(UNNAMED + 0);
  }

  /** The position of a struct's field of this spelling, or else of this name in any case, or -1. */
  public static int indexOf(DataType struct, String name) {
    int found = -1;
    for (int i = struct.members().size() - 1; i >= 0; i--) {
      String own = struct.members().get(i).name();
      if (own.equals(name)) {
        return i;
      }
      found = Names.same(own, name) ? i : found;
    }
    return found;
  }

  /** A type of the same kind and names, whose members have these types. */
  public static DataType withMembers(DataType type, IntFunction<DataType> members) {
    List<Column> replaced = new ArrayList<>();
    for (Column member : type.members()) {
      replaced.add(new Column(member.name(), members.apply(replaced.size())));
    }
    return new DataType(type.kind(), 0, 0, replaced);
  }

  /** The same nesting around other scalar types. */
  public static DataType withLeaves(DataType type, UnaryOperator<DataType> leaves) {
    return type.isNested()
        ? withMembers(type, i -> withLeaves(type.members().get(i).type(), leaves))
        : leaves.apply(type);
  }

  /**
   * For each member of one type, the member of another that a cast fills it from, or -1. Fields go
   * by name, and those of a tuple by position. Null if the types do not correspond.
   */
  static int @Nullable [] sources(DataType from, DataType to) {
    if (from.kind() != to.kind()) {
      return null;
    }
    int count = to.members().size();
    if (from.isRepeated() || isTuple(from) || isTuple(to)) {
      return from.members().size() == count ? Selection.range(0, count) : null;
    }
    int[] sources = to.members().stream().mapToInt(field -> indexOf(from, field.name())).toArray();
    return count == 0
            || from.members().isEmpty()
            || Arrays.stream(sources).anyMatch(source -> source >= 0)
        ? sources
        : null;
  }

  /** The common type of two of one kind, or null. That of two structs has the fields of both. */
  static @Nullable DataType common(DataType left, DataType right) {
    if (isTuple(left) && !isTuple(right)) {
      return common(/* left= */ right, /* right= */ left);
    }
    int[] sources = sources(right, left);
    if (sources == null && isTuple(right)) {
      return null;
    }
    List<Column> members = new ArrayList<>(left.members());
    List<Column> unpaired = new ArrayList<>(right.members());
    for (int i = 0; sources != null && i < sources.length; i++) {
      if (sources[i] >= 0) {
        Column other = right.members().get(sources[i]);
        DataType type = CommonTypes.find(members.get(i).type(), other.type());
        if (type == null) {
          return null;
        }
        members.set(i, new Column(members.get(i).name(), type));
        unpaired.remove(other);
      }
    }
    members.addAll(unpaired);
    return new DataType(left.kind(), 0, 0, members);
  }
}
