package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.planner.logical.Select;
import io.halite.planner.lower.Routing.Detail;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets a table index give an expression whose columns it lacks. The rest of lowering passes down
 * only columns, so this looks through sorts and windows for the block that the fields come from.
 *
 * <pre>
 * SELECT amount - tax FROM sales ORDER BY sold_on LIMIT 5
 *
 * SELECT net FROM (a table index with net and sold_on) ORDER BY sold_on LIMIT 5
 * </pre>
 */
record StoredExpressions(Lowering lowering, Routing routing, RepeatedDraws draws) {
  /** The fields have this run's values. */
  Select apply(Select select) {
    Detail detail =
        routing.hasTableIndexes()
            ? route(select.block(), new Demand(select.fields(), List.of(), null))
            : null;
    if (detail == null) {
      return select;
    }
    draws.findInRouted(List.of(detail.block()));
    return new Select(detail.block(), Lists.map(select.fields(), detail.rewrite()));
  }

  private @Nullable Detail route(Block block, Demand demand) {
    Relation only = block.only();
    if (!(only instanceof Relation.Top || only instanceof Relation.Window)) {
      return routing.routeExpressions(block, demand, lowering::bind);
    }
    if (draws.has(only)) {
      return null; // A copy for this reader could break ties in another way.
    }
    List<Expr> conjuncts = lowering.bindConjuncts(block.conjuncts());
    List<Expr> above = Lists.concat(demand.all(), conjuncts);
    Detail detail =
        only instanceof Relation.Top top ? top(top, above) : window((Relation.Window) only, above);
    return detail == null
        ? null
        : new Detail(
            detail.block().where(Lists.map(conjuncts, detail.rewrite())), detail.rewrite());
  }

  private @Nullable Detail top(Relation.Top top, List<Expr> above) {
    List<Expr> keys = lowering.bind(Lists.map(top.orderBy(), OrderKey::value));
    Detail input =
        route(top.block(), new Demand(keys, above, new OrderLowering(lowering).first(top)));
    if (input == null) {
      return null;
    }
    List<OrderKey> order = rewrite(top.orderBy(), input);
    return over(new Relation.Top(input.block(), order, top.offset(), top.fetch()), input);
  }

  private @Nullable Detail window(Relation.Window window, List<Expr> above) {
    List<Expr> own = lowering.bind(References.expressions(window));
    // A key that became a column would let a filter in below the window, and spare it an error.
    if (own.stream().anyMatch(Exprs::canFail)
        && !window.partitionBy().stream().allMatch(key -> key instanceof Expr.ColumnRef)) {
      return null;
    }
    Detail input = route(window.block(), new Demand(List.of(), Lists.concat(own, above), null));
    if (input == null) {
      return null;
    }
    UnaryOperator<Expr> rewrite = rewrite(input);
    return over(
        new Relation.Window(
            input.block(),
            Lists.map(window.partitionBy(), rewrite),
            rewrite(window.orderBy(), input),
            Lists.map(
                window.calls(),
                call -> new Output<>(call.column(), Calls.map(call.value(), rewrite)))),
        input);
  }

  private UnaryOperator<Expr> rewrite(Detail input) {
    return unbound -> input.rewrite().apply(lowering.bind(unbound));
  }

  private List<OrderKey> rewrite(List<OrderKey> order, Detail input) {
    return Lists.map(
        order,
        key -> new OrderKey(rewrite(input).apply(key.value()), key.descending(), key.nullsFirst()));
  }

  private static Detail over(Relation relation, Detail input) {
    return new Detail(Block.of(relation), input.rewrite());
  }
}
