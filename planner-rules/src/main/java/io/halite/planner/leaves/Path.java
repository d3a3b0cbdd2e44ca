package io.halite.planner.leaves;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.NestedFunction;
import io.halite.planner.logical.Lists;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column, or a field that is reached from it through structs alone. */
record Path(int column, List<String> fields) {
  static Path of(int column) {
    return new Path(column, List.of());
  }

  /** Null if the expression is anything else. */
  static @Nullable Path of(Expr expression) {
    if (expression instanceof ColumnRef column) {
      return of(column.index());
    }
    if (expression instanceof Expr.Call call
        && call.function() == NestedFunction.FIELD
        && !call.argument(0).type().isRepeated()
        && Shapes.canNarrow(call.argument(0).type())) {
      Path struct = of(call.argument(0));
      return struct == null
          ? null
          : new Path(
              struct.column,
              Lists.concat(struct.fields, List.of(NestedFunction.fieldName(call.arguments()))));
    }
    return null;
  }

  /** The same fields of another value. */
  Expr from(Expr value) {
    Expr member = value;
    for (String field : fields) {
      member = NestedFunction.field(member, field);
    }
    return member;
  }

  /** The shape of the column, of which only this much of this field is used. */
  DataType around(DataType shape) {
    DataType struct = shape;
    for (int i = fields.size() - 1; i >= 0; i--) {
      struct = DataType.struct(List.of(new Column(fields.get(i), struct)));
    }
    return struct;
  }

  Path at(int otherColumn) {
    return new Path(otherColumn, fields);
  }
}
