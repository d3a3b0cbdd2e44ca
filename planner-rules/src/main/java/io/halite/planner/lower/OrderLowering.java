package io.halite.planner.lower;

import com.google.common.math.LongMath;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans the two relations that put rows in order: ORDER BY with LIMIT, and windows. */
final class OrderLowering {
  private final Lowering lowering;

  OrderLowering(Lowering lowering) {
    this.lowering = lowering;
  }

  Planned top(Relation.Top top, BitSet needed) {
    long offset = count(top.offset(), 0, "OFFSET");
    long fetch = count(top.fetch(), Long.MAX_VALUE, "LIMIT");
    Keyed input =
        new Keyed(top.block(), needed, Lists.map(top.orderBy(), OrderKey::value), first(top));
    Plan plan = input.plan;
    if (!top.orderBy().isEmpty()) {
      plan =
          new Plan.Sort(
              plan, input.sortKeys(top.orderBy(), 0), LongMath.saturatedAdd(offset, fetch));
    }
    if (offset > 0 || (top.orderBy().isEmpty() && fetch < Long.MAX_VALUE)) {
      plan = new Plan.Limit(plan, offset, fetch);
    }
    Planned rows = input.rows;
    return new Planned(
        plan,
        input.ids,
        () ->
            new Estimate(
                Math.min(rows.rows(), Math.max(1, (double) fetch)),
                rows.estimate().get().columns()));
  }

  /** Null unless it has both an order and a limit. */
  Demand.@Nullable First first(Relation.Top top) {
    if (top.orderBy().isEmpty() || top.fetch() == null) {
      return null;
    }
    long rows =
        LongMath.saturatedAdd(
            count(top.offset(), 0, "OFFSET"), count(top.fetch(), Long.MAX_VALUE, "LIMIT"));
    return new Demand.First(lowering.bind(top.orderBy().get(0).value()), rows);
  }

  private long count(@Nullable Expr expression, long absent, String clause) {
    Object value =
        expression == null
            ? null
            : Evaluators.evaluate(Exprs.cast(lowering.bind(expression), DataType.BIGINT));
    long count = value == null ? absent : (Long) value;
    if (count < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(clause + " must not be negative, but is " + count);
    }
    return count;
  }

  Planned window(Relation.Window whole, BitSet needed, List<Expr> pushed) {
    Block block = whole.block().where(pushed);
    List<Output<WindowCall>> calls =
        Lists.filter(whole.calls(), call -> needed.get(call.column().index()));
    if (calls.isEmpty()) {
      return lowering.block(block, needed);
    }
    BitSet wanted =
        Exprs.columns(
            References.expressions(new Relation.Window(block, List.of(), List.of(), calls)));
    wanted.or(needed);
    List<Expr> keys =
        Lists.concat(whole.partitionBy(), Lists.map(whole.orderBy(), OrderKey::value));
    List<Expr> large = new ArrayList<>();
    calls.forEach(
        call -> large.addAll(Lists.filter(call.value().arguments(), OrderLowering::mayBeLarge)));
    Keyed input = new Keyed(block, wanted, Lists.concat(keys, large), null);
    UnaryOperator<Expr> localize =
        part ->
            large.contains(part)
                ? Exprs.column(
                    input.keyPositions.get(keys.size() + large.indexOf(part)), part.type())
                : Planned.localize(lowering.bind(part), input.ids);
    int partitionKeys = whole.partitionBy().size();
    Plan plan =
        new Plan.Window(
            input.plan,
            input.keyPositions.subList(0, partitionKeys),
            input.sortKeys(whole.orderBy(), partitionKeys),
            Lists.map(calls, call -> Calls.map(call.value(), localize)));
    return new Planned(
        plan, Lists.concat(input.ids, Planned.ids(Output.columns(calls))), input.rows.estimate());
  }

  /** Such an argument is computed below its window, a batch at a time, and spills with its row. */
  private static boolean mayBeLarge(Expr argument) {
    return argument instanceof Expr.Call
        && argument.type().kind().representation() == Representation.OBJECT
        && !Exprs.columns(argument).isEmpty()
        && Exprs.isDeterministic(argument);
  }

  /** A block's needed columns, and a column for each key that is not one of them. */
  private final class Keyed {
    final Planned rows;
    final Plan plan;
    final List<Integer> ids = new ArrayList<>();
    final List<Integer> keyPositions = new ArrayList<>();

    Keyed(Block block, BitSet needed, List<Expr> unboundKeys, Demand.@Nullable First first) {
      List<Expr> keys = lowering.bind(unboundKeys);
      BitSet wanted = Exprs.columns(keys);
      wanted.or(needed);
      rows = lowering.block(block, wanted, first);
      List<Expr> columns = new ArrayList<>();
      for (ColumnRef column : block.columns()) {
        if (needed.get(column.index())) {
          columns.add(column);
          ids.add(column.index());
        }
      }
      for (Expr key : keys) {
        if (!columns.contains(key)) {
          columns.add(key);
          ids.add(Planned.UNNAMED);
        }
        keyPositions.add(columns.indexOf(key));
      }
      plan = rows.project(columns);
    }

    List<SortKey> sortKeys(List<OrderKey> order, int firstKey) {
      List<SortKey> sortKeys = new ArrayList<>();
      for (OrderKey key : order) {
        sortKeys.add(
            new SortKey(
                keyPositions.get(firstKey + sortKeys.size()), key.descending(), key.nullsFirst()));
      }
      return sortKeys;
    }
  }
}
