package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.List;

/** What an aggregation groups by, and what it computes for each group. */
public record Groups(List<Expr> keys, List<AggregateCall> calls) {
  /** Those that merge rows of keys and then states. */
  public static Groups merging(List<DataType> keyTypes, List<AggregateFunction> functions) {
    List<Expr> keys = new ArrayList<>();
    keyTypes.forEach(type -> keys.add(Exprs.column(keys.size(), type)));
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateFunction function : functions) {
      Expr state = Exprs.column(keys.size() + calls.size(), function.stateType());
      calls.add(AggregateCall.merge(function, state));
    }
    return new Groups(keys, calls);
  }

  /** Those that merge the partial results of these. */
  Groups merging() {
    return merging(
        keys.stream().map(Expr::type).toList(),
        calls.stream().map(AggregateCall::function).toList());
  }

  /** The columns of a partial result. */
  List<DataType> stateTypes() {
    List<DataType> types = new ArrayList<>();
    keys.forEach(key -> types.add(key.type()));
    calls.forEach(call -> types.add(call.function().stateType()));
    return types;
  }

  /** Whether they have keys, and states of a fixed size, as {@link SortedGroups} need. */
  public boolean suitSorting() {
    for (AggregateCall call : calls) {
      if (call.function().stateType().kind().representation() == Representation.OBJECT) {
        return false;
      }
    }
    return !keys.isEmpty();
  }

  /** Whether one group can spill. */
  boolean isDivisible() {
    return calls.stream().anyMatch(call -> call.function() instanceof Divisible);
  }

  HashAggregation newTable() {
    return new HashAggregation(keys, calls);
  }
}
