package io.halite.planner.translate;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.aggregate.WithinRecord;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.NestedFunction;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes a subquery over one row's list in place, with no join back to the row.
 *
 * <pre>
 * (SELECT SUM(i.price) FROM UNNEST(items) AS i WHERE i.sku = wanted)
 *
 * SUM_WITHIN(CARDINALITY(items), items.price, items.sku, wanted)
 * </pre>
 */
final class RecordAggregates {
  private final Relation.Unnest unnest;

  /** The paths below the element that the subquery reads, and then the row's values. */
  private final List<Expr> paths = new ArrayList<>();

  private final List<Expr> values = new ArrayList<>();

  private RecordAggregates(Relation.Unnest unnest) {
    this.unnest = unnest;
  }

  /** The results of a one-row aggregate; null unless it is directly over an UNNEST. */
  static @Nullable List<Expr> results(Relation.Group scalar) {
    Block block = scalar.block();
    if (!(block.only() instanceof Relation.Unnest unnest)) {
      return null;
    }
    for (AggregateCall call : Output.values(scalar.calls())) {
      // Other states grow with their input, and need an operator that can spill them.
      if (!(call.function() instanceof Sum
          || call.function() instanceof Count
          || call.function() instanceof Extreme)) {
        return null;
      }
    }
    for (Expr expression : Lists.concat(block.conjuncts(), References.expressions(scalar))) {
      // Planning would take the function to be deterministic.
      if (!Exprs.isDeterministic(expression)) {
        return null;
      }
    }
    return Lists.map(
        scalar.calls(),
        call -> new RecordAggregates(unnest).within(call.value(), block.conjuncts()));
  }

  private Expr within(AggregateCall call, List<Expr> conjuncts) {
    Lists.concat(conjuncts, Calls.expressions(call))
        .forEach(expression -> Exprs.replace(expression, this::note));
    List<Expr> inputs = Lists.concat(List.of(unnest.position()), Lists.concat(paths, values));
    UnaryOperator<Expr> localize =
        expression ->
            Exprs.replace(
                expression,
                part ->
                    inputs.contains(part)
                        ? new ColumnRef(inputs.indexOf(part), part.type())
                        : null);
    List<Expr> arguments = new ArrayList<>(List.of(ArrayFunction.CARDINALITY.call(unnest.list())));
    paths.forEach(path -> arguments.add(ofEach(path)));
    arguments.addAll(values);
    return new Expr.Call(
        new WithinRecord(Calls.map(call, localize), Lists.map(conjuncts, localize), paths.size()),
        arguments,
        call.function().resultType());
  }

  /** Takes note of a part that is a path or a parameter, and gives null for any other. */
  private @Nullable Expr note(Expr part) {
    Expr root = part;
    while (root instanceof Expr.Call call && call.function() == NestedFunction.FIELD) {
      root = call.argument(0);
    }
    if (!(root instanceof ColumnRef || root instanceof Expr.Parameter)) {
      return null;
    }
    List<Expr> found = root.equals(unnest.element()) ? paths : values;
    if (!found.contains(part) && !part.equals(unnest.position())) {
      found.add(part);
    }
    return part;
  }

  /** The list of a path's values in every element. */
  private Expr ofEach(Expr path) {
    return path instanceof Expr.Call field
        ? NestedFunction.FIELD.call(ofEach(field.argument(0)), field.argument(1))
        : unnest.list();
  }
}
