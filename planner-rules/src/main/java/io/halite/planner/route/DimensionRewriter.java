package io.halite.planner.route;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.SignedZeros;
import io.halite.planner.match.StoredColumns;
import io.halite.planner.match.TimeGrain;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Writes a query's expression over dimensions, in each way that it can be.
 *
 * @param inCube the query's columns whose tables the layout replaces; any other stays as it is
 * @param grouped whether a layout's row stands for all the fact rows with equal dimensions
 */
record DimensionRewriter(StoredColumns stored, Grains grains, BitSet inCube, boolean grouped) {
  static final int MAX_WAYS = 16;

  /** The most direct way first; none if the expression needs the fact rows. */
  List<Expr> rewrite(Expr expression) {
    // A random value is drawn for each fact row, not for each of the layout's.
    List<Expr> ways = Exprs.isDeterministic(expression) ? ways(expression) : List.of();
    return grouped && SignedZeros.matterTo(expression)
        ? Lists.filter(ways, this::needsNoSignOfZero)
        : ways;
  }

  /** Whether a call over a layout's rows could return 0.0 where the fact rows have -0.0. */
  boolean losesSignOfZero(AggregateCall onLayout) {
    return grouped && mayHoldZero(SignedZeros.columnsReturnedBy(onLayout));
  }

  private boolean needsNoSignOfZero(Expr way) {
    return !mayHoldZero(SignedZeros.columnsThatMatterTo(way));
  }

  private boolean mayHoldZero(BitSet columns) {
    return !columns.isEmpty()
        && stored.slots(columns).stream()
            .anyMatch(slot -> stored.isDimension(slot) && mayHoldZero(slot));
  }

  private boolean mayHoldZero(int slot) {
    return stored.column(slot).type().isNested()
        || ValueSet.of(List.of(0.0)).overlaps(grains.bounds().apply(slot));
  }

  private List<Expr> ways(Expr expression) {
    BitSet columns = Exprs.columns(expression);
    if (!columns.intersects(inCube)) {
      return List.of(expression);
    }
    List<Expr> ways = new ArrayList<>();
    if (Conjuncts.isSubset(columns, inCube)) {
      ways.addAll(stored.dimensions(expression));
    }
    if (expression instanceof Call call) {
      for (Expr time : Conjuncts.isSubset(columns, inCube) ? call.arguments() : List.<Expr>of()) {
        for (TimeGrain grain : grains.of(time)) {
          if (grain.isConstantInBuckets(call)) {
            ways.add(
                Exprs.mapArguments(
                    call, argument -> argument.equals(time) ? grain.start() : argument));
          }
        }
      }
      for (List<Expr> arguments :
          Lists.combinations(Lists.map(call.arguments(), this::ways), MAX_WAYS)) {
        ways.add(new Call(call.function(), arguments, call.type()));
      }
    }
    return ways;
  }
}
