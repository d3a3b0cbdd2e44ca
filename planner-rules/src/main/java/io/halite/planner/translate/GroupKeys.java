package io.halite.planner.translate;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Output;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys that group rows by some values, and the fields that show each group's values. Intervals
 * group by length, and a group shows the least of its own.
 */
final class GroupKeys {
  final List<Output<Expr>> keys = new ArrayList<>();
  final Map<AggregateCall, Output<AggregateCall>> calls = new LinkedHashMap<>();
  final List<Expr> fields = new ArrayList<>();

  GroupKeys(List<Expr> values, ColumnIds ids) {
    for (Expr value : values) {
      boolean isOwnKey =
          IntervalFunction.isOwnComparable(value.type())
              || Exprs.isCall(value, IntervalFunction.TIME_SPAN);
      Output<Expr> key = ids.output(isOwnKey ? value : IntervalFunction.comparable(value));
      keys.add(key);
      if (isOwnKey) {
        fields.add(key.column());
      } else {
        AggregateCall least = AggregateCall.of(Extreme.min(value.type()), List.of(value));
        Expr shown = calls.computeIfAbsent(least, ids::output).column();
        // A grouping set may leave the key out.
        fields.add(Exprs.when(Exprs.isNotNull(key.column()), shown, Exprs.nullOf(value.type())));
      }
    }
  }
}
