package io.halite.planner.translate;

import io.halite.engine.aggregate.Count;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.WindowCall;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.planner.logical.Select;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Joins each left row to the nearest right row with equal keys. Both sides are sorted together, and
 * a right row hands its values to the left rows up to the next one, so no pairs are tried.
 */
final class AsofJoin {
  private final ColumnIds ids;
  private final Relation left;
  private final Relation right;

  // Each side's keys and then its time.
  private final List<Expr> leftOrder = new ArrayList<>();
  private final List<Expr> rightOrder = new ArrayList<>();

  private final List<Expr> canMatch = new ArrayList<>();

  /** How a left row's time compares with its match's. */
  private final Comparison comparison;

  AsofJoin(ColumnIds ids, Relation left, Relation right, Block condition) {
    this.ids = ids;
    this.left = left;
    this.right = right;
    List<Expr> others = new ArrayList<>();
    for (Expr conjunct : condition.conjuncts()) {
      JoinKey key = Conjuncts.asKey(conjunct, left.columnIds(), right.columnIds());
      if (key == null) {
        others.add(conjunct);
      } else {
        add(key);
      }
    }
    if (!condition.inputs().isEmpty()
        || others.size() != 1
        || !(others.get(0) instanceof Expr.Call call)
        || !(call.function() instanceof Comparison written)
        || !Set.of(
                Comparison.LESS,
                Comparison.LESS_OR_EQUAL,
                Comparison.GREATER,
                Comparison.GREATER_OR_EQUAL)
            .contains(written)) {
      throw badCondition();
    }
    JoinKey time =
        Conjuncts.asKey(
            Exprs.test(Comparison.EQUAL, call.argument(0), call.argument(1)),
            left.columnIds(),
            right.columnIds());
    if (time == null) {
      throw badCondition();
    }
    add(time);
    comparison = time.probe().equals(call.argument(0)) ? written : written.mirrored();
  }

  private void add(JoinKey key) {
    leftOrder.add(key.probe());
    rightOrder.add(key.build());
    if (!key.nullsEqual()) {
      canMatch.add(Exprs.isNotNull(key.build()));
    }
  }

  private static HaliteException badCondition() {
    return ErrorCode.NOT_SUPPORTED.error(
        "the condition of an ASOF JOIN must be one <, <=, > or >= between its sides, and any number of equalities between them");
  }

  Select rows(boolean keepsUnmatched) {
    List<ColumnRef> order = ids.like(leftOrder);
    List<ColumnRef> lefts = ids.like(left.columns());
    List<ColumnRef> rights = ids.like(right.columns());
    // NULL on a left row.
    ColumnRef side = ids.next(DataType.BOOLEAN);
    Relation both =
        new Relation.Union(
            List.of(
                new Select(
                    Block.of(left),
                    row(leftOrder, left.columns(), nulls(rights), Exprs.nullOf(side.type()))),
                new Select(
                    Block.of(right).where(canMatch),
                    row(rightOrder, nulls(lefts), right.columns(), Exprs.TRUE))),
            AsofJoin.<ColumnRef>row(order, lefts, rights, side));

    List<Expr> keys = List.copyOf(order.subList(0, order.size() - 1));
    boolean forwards = comparison == Comparison.LESS || comparison == Comparison.LESS_OR_EQUAL;
    boolean strict = comparison == Comparison.LESS || comparison == Comparison.GREATER;
    Output<WindowCall> passed =
        ids.output(new WindowCall.Aggregated(new Count(), List.of(side), Windows.SO_FAR));
    Relation counted =
        new Relation.Window(
            Block.of(both),
            keys,
            List.of(
                new OrderKey(order.get(keys.size()), forwards, true),
                new OrderKey(side, false, strict)),
            List.of(passed));

    List<Output<WindowCall>> matches =
        Lists.map(
            rights,
            column ->
                ids.output(
                    new WindowCall.Positional(
                        WindowCall.Function.FIRST_VALUE,
                        List.of(column),
                        Windows.SO_FAR,
                        false,
                        column.type())));
    Relation matched =
        new Relation.Window(
            Block.of(counted),
            Lists.concat(keys, List.of(passed.column())),
            List.of(new OrderKey(side, false, false)),
            matches);

    List<Expr> kept = new ArrayList<>(List.of(Exprs.isNull(side)));
    if (!keepsUnmatched) {
      kept.add(Exprs.compare(Comparison.GREATER, passed.column(), Exprs.literal(0)));
    }
    return new Select(Block.of(matched).where(kept), Lists.concat(lefts, Output.columns(matches)));
  }

  private static List<Expr> nulls(List<? extends Expr> like) {
    return Lists.map(like, each -> Exprs.nullOf(each.type()));
  }

  private static <T> List<T> row(
      List<? extends T> order, List<? extends T> lefts, List<? extends T> rights, T side) {
    List<T> row = Lists.concat(order, lefts);
    row.addAll(rights);
    row.add(side);
    return row;
  }
}
