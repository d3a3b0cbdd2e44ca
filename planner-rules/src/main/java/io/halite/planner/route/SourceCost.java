package io.halite.planner.route;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Split;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.ModelMatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A table index has as many rows as the source, so it is the slower of the two when the source's
 * files suit a query's filters and its own order does not, or when it spares a long scan nothing.
 */
public final class SourceCost {
  /** Reading this many rows of an index takes about as long as asking the source's footers. */
  public static final long QUICK_ROWS = 50_000;

  /** The estimates are rough, and the index has the benefit of this much doubt. */
  private static final double MARGIN = 1.25;

  /** A scan pays this much more for a row in small, checked pages than in a source file's. */
  private static final double SCAN_FACTOR = 1.5;

  /** A loss of fewer rows than this is within the noise. */
  private static final double NOTICED_ROWS = 500_000;

  private SourceCost() {}

  static boolean isLower(Route.Choice choice, Block block, Scans scans, UnaryOperator<Expr> bind) {
    ModelMatch match = choice.match();
    double indexRows = 0;
    int joins = match.joins().tables().size() - 1;
    int rejoined = 0;
    boolean computed = false;
    for (Route.LayoutRead read : choice.reads()) {
      indexRows += read.effort().rows();
      rejoined = read.rejoined().size();
      for (int id : read.layout().dimensions()) {
        computed |= match.model().dimension(id) instanceof Expr.Call;
      }
      if (read.effort().frozen()) {
        return false; // The source may no longer have the same rows.
      }
    }
    if (indexRows <= QUICK_ROWS || !match.model().fact().table().format().hasParquetFiles()) {
      return false;
    }
    List<Expr> conjuncts = new ArrayList<>();
    for (Expr conjunct : block.conjuncts()) {
      conjuncts.addAll(Exprs.conjuncts(match.stored().canonical(bind.apply(conjunct))));
    }
    Map<Integer, ValueSet> constraints = byPosition(match.joins().fact(), conjuncts);
    try {
      double source = (double) rowsLeft(match.joins().fact(), constraints, scans) * (1 + joins);
      double index = indexRows * (1 + rejoined);
      return (!constraints.isEmpty() && source * MARGIN < index)
          || (!computed && joins == rejoined && index * SCAN_FACTOR - source > NOTICED_ROWS);
    } catch (HaliteException unreadable) {
      return false; // The index needs no such file.
    }
  }

  private static Map<Integer, ValueSet> byPosition(Relation.Table fact, List<Expr> conjuncts) {
    Map<Integer, ValueSet> byId = Constraints.byColumn(conjuncts);
    Map<Integer, ValueSet> constraints = new HashMap<>();
    for (int i = 0; i < fact.columns().size(); i++) {
      ValueSet values = byId.get(fact.columns().get(i).index());
      if (values != null) {
        constraints.put(i, values);
      }
    }
    return constraints;
  }

  /** How many rows the source's own pruning leaves. */
  private static long rowsLeft(
      Relation.Table fact, Map<Integer, ValueSet> constraints, Scans scans) {
    return splits(fact, constraints, scans).stream().mapToLong(Split::estimatedRows).sum();
  }

  /** The parts of a table's files that their own pruning leaves. The conjuncts are bound. */
  public static List<Split> splits(Relation.Table table, List<Expr> conjuncts, Scans scans) {
    return splits(table, byPosition(table, conjuncts), scans);
  }

  private static List<Split> splits(
      Relation.Table table, Map<Integer, ValueSet> constraints, Scans scans) {
    List<Integer> columns = List.copyOf(constraints.keySet());
    return scans.locate(table).source().splits(columns, constraints, Execution.singleThreaded());
  }
}
