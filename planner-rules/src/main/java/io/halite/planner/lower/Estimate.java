package io.halite.planner.lower;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.ValueSet;
import io.halite.storage.scan.TableStatistics;
import io.halite.type.Bounds;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** About how many rows a plan yields, and what is known of its columns by id. */
record Estimate(double rows, Map<Integer, Origin> columns) {
  private static final double UNKNOWN_SELECTIVITY = 0.25;

  /**
   * A column as it was before any filter. Joins divide by these counts, so that filtering a lookup
   * to a tenth keeps a tenth of the facts.
   */
  record Origin(double distinct, double tableRows, Bounds bounds) {}

  static Estimate of(double rows) {
    return new Estimate(rows, Map.of());
  }

  static Estimate of(TableStatistics statistics, List<ColumnRef> columns) {
    Map<Integer, Origin> origins = new HashMap<>();
    for (int i = 0; i < Math.min(columns.size(), statistics.columns().size()); i++) {
      TableStatistics.ColumnStatistics column = statistics.columns().get(i);
      origins.put(
          columns.get(i).index(),
          new Origin(
              Math.max(1, column.distinct()), Math.max(1, statistics.rows()), column.bounds()));
    }
    return new Estimate(Math.max(1, statistics.rows()), origins);
  }

  /** What is known of an expression's values; a function of one column is taken to be like it. */
  Origin origin(Expr expression) {
    BitSet read = Exprs.columns(expression);
    if (read.isEmpty()) {
      return new Origin(1, 1, Bounds.UNKNOWN);
    }
    Origin known = read.cardinality() == 1 ? columns.get(read.nextSetBit(0)) : null;
    if (known == null) {
      return new Origin(rows, rows, Bounds.UNKNOWN);
    }
    return expression instanceof ColumnRef
        ? known
        : new Origin(known.distinct, known.tableRows, Bounds.UNKNOWN);
  }

  /** The estimate for new columns that hold these expressions. */
  Estimate renamed(List<ColumnRef> names, List<Expr> expressions, double newRows) {
    Map<Integer, Origin> origins = new HashMap<>();
    for (int i = 0; i < expressions.size(); i++) {
      origins.put(names.get(i).index(), origin(expressions.get(i)));
    }
    return new Estimate(newRows, origins);
  }

  double groups(List<Expr> keys) {
    double groups = 1;
    for (Expr key : keys) {
      groups *= origin(key).distinct;
    }
    return Math.min(groups, rows);
  }

  Estimate joined(Estimate other, double newRows) {
    Map<Integer, Origin> both = new HashMap<>(columns);
    both.putAll(other.columns);
    return new Estimate(Math.max(1, newRows), both);
  }

  Estimate filtered(List<Expr> conjuncts) {
    return new Estimate(Math.max(1, rows * selectivity(conjuncts)), columns);
  }

  private double selectivity(List<Expr> conjuncts) {
    double share = 1;
    Map<Expr, ValueSet> constrained = new HashMap<>();
    for (Expr conjunct : conjuncts) {
      Constraints.Constraint constraint = Constraints.of(conjunct);
      if (constraint != null) {
        constrained.merge(constraint.expression(), constraint.values(), ValueSet::intersect);
      } else if (Exprs.isCall(conjunct, Logic.OR)) {
        share *=
            Math.min(
                1,
                Exprs.disjuncts(conjunct).stream()
                    .mapToDouble(each -> selectivity(Exprs.conjuncts(each)))
                    .sum());
      } else {
        share *= Exprs.isCall(conjunct, Logic.NOT) ? 1 - UNKNOWN_SELECTIVITY : UNKNOWN_SELECTIVITY;
      }
    }
    for (Map.Entry<Expr, ValueSet> entry : constrained.entrySet()) {
      share *= selectivity(origin(entry.getKey()), entry.getValue());
    }
    return share;
  }

  private static double selectivity(Origin column, ValueSet values) {
    double share = values.hasNull() && column.bounds.mayHaveNull() ? 0.05 : 0;
    for (int i = 0; i < values.rangeCount(); i++) {
      ValueSet.Range range = values.rangeAt(i);
      share += range.isPoint() ? 1 / column.distinct : selectivity(column, range);
    }
    return Math.min(1, share);
  }

  private static double selectivity(Origin column, ValueSet.Range range) {
    if (column.bounds.min() instanceof Number min && column.bounds.max() instanceof Number max) {
      double low =
          range.low() instanceof Number end
              ? Math.max(end.doubleValue(), min.doubleValue())
              : min.doubleValue();
      double high =
          range.high() instanceof Number end
              ? Math.min(end.doubleValue(), max.doubleValue())
              : max.doubleValue();
      double share = (high - low) / (max.doubleValue() - min.doubleValue());
      if (Double.isFinite(share)) {
        return Math.max(share, 1 / column.distinct);
      }
    }
    if (range.low() == null || range.high() == null) {
      return range.low() == null && range.high() == null ? 1 : 0.45;
    }
    return 0.1;
  }
}
