package io.halite.planner.logical;

import io.halite.engine.expr.Expr.ColumnRef;
import java.util.ArrayList;
import java.util.List;

/** A new column, and the expression or call that fills it. */
public record Output<T>(ColumnRef column, T value) {
  public static List<ColumnRef> columns(List<? extends Output<?>> outputs) {
    List<ColumnRef> columns = new ArrayList<>(outputs.size());
    outputs.forEach(output -> columns.add(output.column()));
    return columns;
  }

  public static <T> List<T> values(List<Output<T>> outputs) {
    List<T> values = new ArrayList<>(outputs.size());
    outputs.forEach(output -> values.add(output.value));
    return values;
  }
}
