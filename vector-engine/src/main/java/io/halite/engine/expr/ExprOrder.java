package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.List;

/** The canonical order of operands: columns, calls on columns, then constants, literals last. */
final class ExprOrder {
  private ExprOrder() {}

  /** The expressions in order, less deterministic repeats. */
  static List<Expr> distinct(List<Expr> exprs) {
    List<Expr> sorted = new ArrayList<>(exprs);
    sorted.sort(ExprOrder::compare);
    List<Expr> distinct = new ArrayList<>(sorted.size());
    for (int i = 0; i < sorted.size(); i++) {
      Expr next = sorted.get(i);
      if (i == 0 || !next.equals(sorted.get(i - 1)) || !Exprs.isDeterministic(next)) {
        distinct.add(next);
      }
    }
    return distinct;
  }

  static int compare(Expr left, Expr right) {
    int order = Integer.compare(rank(left), rank(right));
    if (order != 0) {
      return order;
    }
    if (left instanceof Expr.ColumnRef a && right instanceof Expr.ColumnRef b) {
      order = Integer.compare(a.index(), b.index());
    } else if (left instanceof Expr.Parameter a && right instanceof Expr.Parameter b) {
      order = Integer.compare(a.index(), b.index());
    } else if (left instanceof Call a && right instanceof Call b) {
      order = compareCalls(a, b);
    } else if (left instanceof Expr.Literal a && right instanceof Expr.Literal b) {
      order = a.type().equals(b.type()) ? Values.compare(a.value(), b.value()) : 0;
    }
    return order != 0 ? order : compareTypes(left.type(), right.type());
  }

  private static int compareCalls(Call left, Call right) {
    int shared = Math.min(left.arguments().size(), right.arguments().size());
    for (int i = 0; i < shared; i++) {
      int order = compare(left.argument(i), right.argument(i));
      if (order != 0) {
        return order;
      }
    }
    int order = Integer.compare(left.arguments().size(), right.arguments().size());
    return order != 0 ? order : left.function().name().compareTo(right.function().name());
  }

  private static int compareTypes(DataType left, DataType right) {
    return left.equals(right) ? 0 : left.toString().compareTo(right.toString());
  }

  private static int rank(Expr expr) {
    if (expr instanceof Call) {
      return Exprs.isConstant(expr) ? 2 : 1;
    }
    return expr instanceof Expr.ColumnRef ? 0 : expr instanceof Expr.Parameter ? 3 : 4;
  }
}
