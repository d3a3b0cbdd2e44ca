package io.halite.planner.leaves;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.LibraryFunction;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where an operator's rewritten input has the paths of its old one. Each value has at least the
 * shape that was asked for. A path that is absent is a field of one that is there.
 */
record Supply(Map<Path, ColumnRef> columns) {
  /** Columns that are where they were. */
  static Supply unchanged(List<DataType> types) {
    Map<Path, ColumnRef> columns = new HashMap<>();
    types.forEach(
        type -> columns.put(Path.of(columns.size()), new ColumnRef(columns.size(), type)));
    return new Supply(columns);
  }

  /** This, and another's columns after it. The widths are this one's, before and after. */
  Supply then(Supply other, int oldWidth, int newWidth) {
    Map<Path, ColumnRef> both = new HashMap<>(columns);
    other.columns.forEach(
        (path, column) ->
            both.put(
                path.at(oldWidth + path.column()),
                new ColumnRef(newWidth + column.index(), column.type())));
    return new Supply(both);
  }

  /** The longest start of a path that is a column. */
  Path holder(Path path) {
    return columns.containsKey(path)
        ? path
        : holder(new Path(path.column(), path.fields().subList(0, path.fields().size() - 1)));
  }

  ColumnRef column(Path holder) {
    return requireNonNull(columns.get(holder));
  }

  /** An expression whose uses were asked for, over the new columns. */
  Expr rewrite(Expr expression) {
    Path path = Path.of(expression);
    if (path != null) {
      Path holder = holder(path);
      List<String> rest = path.fields().subList(holder.fields().size(), path.fields().size());
      return new Path(0, rest).from(column(holder));
    }
    Expr rewritten = Exprs.mapArguments(expression, this::rewrite);
    boolean passesShape =
        expression instanceof Expr.Call call && Uses.shapeOfFirst(call, call.type()) != null;
    return passesShape
            && rewritten instanceof Expr.Call call
            && call.function() instanceof LibraryFunction function
        ? function.call(call.arguments())
        : rewritten;
  }

  List<Expr> rewrite(List<? extends Expr> expressions) {
    return Lists.map(expressions, this::rewrite);
  }
}
