package io.halite.planner.translate;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.OrderedValues;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Select;
import io.halite.sql.function.RexTranslator;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Translates an aggregate whose input is flattened already. Equal calls are computed once. */
public final class AggregateTranslator {
  /** The aggregate block, and Calcite's row of the aggregate as expressions over it. */
  public record Translated(Group group, Select rows) {}

  private final RelTranslator query;

  AggregateTranslator(RelTranslator query) {
    this.query = query;
  }

  public ColumnIds ids() {
    return query.ids();
  }

  public Translated translate(Aggregate aggregate, Select input) {
    ColumnIds ids = query.ids();
    List<Integer> keyFields = aggregate.getGroupSet().asList();
    GroupKeys keys = new GroupKeys(Lists.map(keyFields, input.fields()::get), ids);
    ColumnRef setNumber = ids.next(DataType.BIGINT);
    Map<AggregateCall, Output<AggregateCall>> calls = keys.calls;
    RexTranslator expressions = new RexTranslator(query.zone(), input.fields()::get);
    List<Expr> fields = keys.fields;
    for (org.apache.calcite.rel.core.AggregateCall call : aggregate.getAggCallList()) {
      if (call.getAggregation().getKind() == SqlKind.GROUPING) {
        Expr mask = grouping(call.getArgList(), aggregate.getGroupSets(), setNumber);
        fields.add(Exprs.cast(mask, CalciteTypes.toDataType(call.getType())));
      } else {
        fields.add(
            expressions.aggregate(
                call,
                needed ->
                    calls
                        .computeIfAbsent(
                            Calls.map(inOrderOf(input.block(), needed), Simplifier::simplify),
                            ids::output)
                        .column()));
      }
    }
    List<BitSet> sets =
        Lists.map(
            aggregate.getGroupSets(),
            set -> ImmutableBitSet.of(Lists.map(set.asList(), keyFields::indexOf)).toBitSet());
    Group group =
        new Group(
            input.block().withoutNeedlessOuterJoins(),
            keys.keys,
            List.copyOf(calls.values()),
            sets,
            setNumber);
    return new Translated(group, new Select(Block.of(group), fields));
  }

  /** A list with no ORDER BY of its own takes that of the subquery which it reads. */
  private static AggregateCall inOrderOf(Block rows, AggregateCall call) {
    if (!(call.function() instanceof OrderedValues list)
        || !list.order().isEmpty()
        || rows.inputs().isEmpty()
        || !(rows.inputs().get(0).relation() instanceof Relation.Top top)) {
      return call;
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    List<SortKey> order = new ArrayList<>();
    for (Relation.OrderKey key : top.orderBy()) {
      order.add(new SortKey(arguments.size(), key.descending(), key.nullsFirst()));
      arguments.add(key.value());
    }
    return new AggregateCall(list.orderedBy(order), arguments, call.filter(), false);
  }

  /** A bit for each argument, the first the highest, which is set where the row's set lacks it. */
  private static Expr grouping(
      List<Integer> arguments, List<ImmutableBitSet> sets, ColumnRef setNumber) {
    List<Expr> branches = new ArrayList<>();
    for (int number = 0; number < sets.size(); number++) {
      long mask = 0;
      for (int argument : arguments) {
        mask = mask * 2 + (sets.get(number).get(argument) ? 0 : 1);
      }
      if (number < sets.size() - 1) {
        branches.add(Exprs.equal(setNumber, Exprs.literal(number)));
      }
      branches.add(Exprs.literal(mask));
    }
    return sets.size() == 1
        ? branches.get(0)
        : new Expr.Call(Logic.CASE, branches, DataType.BIGINT);
  }
}
