package io.halite.planner.leaves;

import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.ListAggregate;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.ScalarFunction;
import io.halite.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What some expressions use of their input: each path, and the shape of the value there. */
final class Uses {
  private final Map<Path, DataType> shapes = new LinkedHashMap<>();

  /** The paths, in the order of their first use. */
  Map<Path, DataType> shapes() {
    return shapes;
  }

  Uses addWhole(List<? extends Expr> expressions) {
    expressions.forEach(expression -> add(expression, expression.type()));
    return this;
  }

  /** Notes that this much of an expression's value is used. */
  void add(Expr expression, DataType used) {
    DataType whole = expression.type();
    DataType shape = Shapes.canNarrow(whole) ? used : whole;
    Path path = Path.of(expression);
    if (path != null) {
      shapes.merge(path, shape, (left, right) -> Shapes.union(whole, left, right));
    } else if (expression instanceof Expr.Call call) {
      DataType first = shapeOfFirst(call, shape);
      if (first != null) {
        add(call.argument(0), first);
      }
      addWhole(call.arguments().subList(first == null ? 0 : 1, call.arguments().size()));
    }
  }

  /** How much a call needs of its first argument for a shape of its result; null for all of it. */
  static @Nullable DataType shapeOfFirst(Expr.Call call, DataType result) {
    ScalarFunction function = call.function();
    if (call.arguments().isEmpty() || !call.argument(0).type().isNested()) {
      return null;
    }
    DataType first = call.argument(0).type();
    if (function instanceof Masked masked) {
      return masked.shape();
    } else if (function == NestedFunction.FIELD) {
      return Shapes.withField(first, NestedFunction.fieldName(call.arguments()), result);
    } else if (function == ArrayFunction.ELEMENT) {
      return DataType.array(result);
    } else if (function == NestedFunction.MAP_VALUE) {
      return DataType.map(first.key(), result);
    } else if (function == NestedFunction.MAP_ENTRIES) {
      return Shapes.withEntries(first, result.element());
    } else if (function == NestedFunction.FLATTEN) {
      return DataType.array(result);
    } else if (function == ArrayFunction.ARRAY_SLICE || function == ArrayFunction.ARRAY_REVERSE) {
      return result;
    }
    boolean counts =
        function == ArrayFunction.CARDINALITY
            || function == Logic.IS_NULL
            || function == Logic.IS_NOT_NULL
            || function.equals(new ListAggregate(new Count()));
    return counts ? Shapes.outline(first) : null;
  }
}
