package io.halite.sql.function;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.NestedTypes;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;

/** What a dot, a subscript or a slice means, which depends on the type of the value before it. */
final class Members {
  private Members() {}

  /** A struct's field, or that field of each element of a list. The name is in lower case. */
  static Expr field(Arguments call) {
    String name = requireNonNull(call.text(1));
    DataType struct = innermost(call.get(0).type());
    if (struct.members().stream().filter(field -> Names.same(field.name(), name)).count() > 1) {
      throw ErrorCode.AMBIGUOUS_COLUMN.error(
          "several fields are named " + Names.quote(name) + "; spell one exactly, as in s['Name']");
    }
    return field(call.get(0), name);
  }

  private static DataType innermost(DataType type) {
    return type.kind() == TypeKind.ARRAY ? innermost(type.element()) : type;
  }

  private static Expr field(Expr value, String name) {
    DataType struct = innermost(value.type());
    if (struct.kind() != TypeKind.STRUCT) {
      throw ErrorCode.WRONG_OBJECT_TYPE.error(
          "a value of type "
              + value.type()
              + " has no field "
              + Names.quote(name)
              + (struct.kind() == TypeKind.MAP ? "; look a key up with m['key']" : ""));
    }
    int index = NestedTypes.indexOf(struct, name);
    if (index < 0) {
      List<String> names = struct.members().stream().map(Column::name).toList();
      String hint = NearMiss.hint(name, names);
      throw ErrorCode.UNDEFINED_COLUMN.error(
          "there is no field "
              + Names.quote(name)
              + (hint.isEmpty() ? " among " + TextForms.excerpt(String.join(", ", names)) : hint));
    }
    return NestedFunction.field(value, struct.members().get(index).name());
  }

  static Expr subscript(Arguments call) {
    Expr value = call.get(0);
    Expr index = call.get(1);
    DataType type = value.type();
    if (type.kind() == TypeKind.MAP) {
      DataType key =
          Overload.isNull(index) || type.key().kind() == TypeKind.VARCHAR
              ? type.key()
              : CommonTypes.of(type.key(), index.type());
      return NestedFunction.MAP_VALUE.call(
          IntervalFunction.withComparableKeys(call.cast(value, DataType.map(key, type.value()))),
          IntervalFunction.comparable(call.cast(index, key)));
    }
    String name = call.text(1);
    if (name != null && innermost(type).kind() == TypeKind.STRUCT) {
      return field(value, name);
    }
    if (type.kind() == TypeKind.STRUCT) {
      if (!(Exprs.valueOf(index) instanceof Long position)
          || !index.type().isInteger()
          || position < 1
          || position > type.members().size()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "a struct's subscript is a field's name in quotes, or a number from 1 to "
                + type.members().size());
      }
      return NestedFunction.field(value, type.members().get(position.intValue() - 1).name());
    }
    if (Overload.isNull(value)) {
      return value;
    }
    boolean whole = index.type().isExact() && index.type().scale() == 0;
    if (type.kind() != TypeKind.ARRAY || !(whole || Overload.isNull(index))) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "a value of type " + type + " takes no subscript of type " + index.type());
    }
    return ArrayFunction.ELEMENT.call(value, call.cast(index, DataType.BIGINT));
  }

  static Expr slice(Arguments call) {
    if (call.get(0).type().kind() != TypeKind.ARRAY) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "only a list can be sliced, not a value of type " + call.get(0).type());
    }
    return ArrayFunction.ARRAY_SLICE.call(call.all());
  }
}
