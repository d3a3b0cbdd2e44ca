package io.halite.planner.lower;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Substitution;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * Plans an aggregate. With one part and one grouping set it is one operator. Otherwise each part
 * yields states by all the keys, and each grouping set merges those.
 */
final class GroupLowering {
  private final Lowering lowering;

  GroupLowering(Lowering lowering) {
    this.lowering = lowering;
  }

  static BitSet keysOfEverySet(Group group) {
    BitSet ids = new BitSet();
    for (int i = 0; i < group.keys().size(); i++) {
      int position = i;
      Output<Expr> key = group.keys().get(i);
      if (Exprs.isDeterministic(key.value())
          && group.sets().stream().allMatch(set -> set.get(position))) {
        ids.set(key.column().index());
      }
    }
    return ids;
  }

  Planned plan(Group whole, BitSet needed, List<Expr> pushed) {
    List<ColumnRef> keyColumns = Output.columns(whole.keys());
    List<Expr> filters =
        pushed.isEmpty()
            ? pushed
            : Lists.map(pushed, Substitution.of(keyColumns, Output.values(whole.keys())));
    List<Output<AggregateCall>> calls =
        Lists.filter(whole.calls(), call -> needed.get(call.column().index()));
    Group group =
        new Group(
            whole.block().where(filters), whole.keys(), calls, whole.sets(), whole.setNumber());

    List<Routing.Part> parts = lowering.route(group);
    boolean byAllKeys =
        group.sets().size() == 1
            && group.sets().get(0).cardinality() == keyColumns.size()
            && !needed.get(group.setNumber().index());
    boolean isPlain = byAllKeys && parts.size() == 1;
    List<Planned> aggregates = Lists.map(parts, part -> aggregate(part, keyColumns, !isPlain));
    List<ColumnRef> columns = group.columns();
    Supplier<Estimate> estimate =
        () -> {
          double rows = aggregates.stream().mapToDouble(Planned::rows).max().orElseThrow();
          return new Estimate(rows, aggregates.get(0).estimate().get().columns());
        };
    Plan states = union(Lists.map(aggregates, Planned::plan));
    if (byAllKeys) {
      Plan plan =
          isPlain
              ? states
              : merge(states, keyColumns.size(), parts.get(0).calls(), group.sets().get(0));
      return new Planned(plan, Planned.ids(columns.subList(0, columns.size() - 1)), estimate);
    }
    Plan input = group.sets().size() == 1 ? states : new Plan.Shared(states);
    List<Plan> merges = new ArrayList<>();
    for (int number = 0; number < group.sets().size(); number++) {
      BitSet set = group.sets().get(number);
      merges.add(
          padded(
              merge(input, keyColumns.size(), parts.get(0).calls(), set), keyColumns, set, number));
    }
    return new Planned(union(merges), Planned.ids(columns), estimate);
  }

  private Planned aggregate(Routing.Part part, List<ColumnRef> keyColumns, boolean partial) {
    List<Expr> keys = lowering.bind(part.keys());
    List<AggregateCall> calls = Lists.map(part.calls(), call -> Calls.map(call, lowering::bind));
    BitSet read = Exprs.columns(keys);
    calls.forEach(call -> read.or(Exprs.columns(Calls.expressions(call))));
    Planned input = lowering.block(part.block(), read);
    Plan plan =
        new Plan.Aggregate(
            input.plan(),
            Lists.map(keys, input::localize),
            Lists.map(calls, call -> Calls.map(call, input::localize)),
            partial);
    return new Planned(
        plan,
        List.of(),
        () -> {
          Estimate rows = input.estimate().get();
          return rows.renamed(keyColumns, keys, rows.groups(keys));
        });
  }

  /** One grouping set's keys and results. */
  private static Plan merge(Plan states, int keyCount, List<AggregateCall> calls, BitSet set) {
    List<DataType> types = states.types();
    List<Expr> keys =
        set.stream().<Expr>mapToObj(key -> Exprs.column(key, types.get(key))).toList();
    List<AggregateCall> merging = new ArrayList<>();
    for (AggregateCall call : calls) {
      int position = keyCount + merging.size();
      merging.add(
          AggregateCall.merge(call.function(), Exprs.column(position, types.get(position))));
    }
    return new Plan.Aggregate(states, keys, merging, false);
  }

  /** The same with a NULL for each key outside the set, and the set's number at the end. */
  private static Plan padded(Plan merged, List<ColumnRef> keys, BitSet set, long number) {
    List<DataType> types = merged.types();
    List<Expr> outputs = new ArrayList<>();
    int position = 0;
    for (int key = 0; key < keys.size(); key++) {
      DataType type = keys.get(key).type();
      outputs.add(set.get(key) ? Exprs.column(position++, type) : Exprs.nullOf(type));
    }
    for (; position < types.size(); position++) {
      outputs.add(Exprs.column(position, types.get(position)));
    }
    outputs.add(Exprs.literal(number));
    return new Plan.Project(merged, outputs);
  }

  private static Plan union(List<Plan> plans) {
    return plans.size() == 1 ? plans.get(0) : new Plan.Union(plans);
  }
}
