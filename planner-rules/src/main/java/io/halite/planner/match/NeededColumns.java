package io.halite.planner.match;

import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that an aggregate groups or filters by whatever its parameters are. A model that
 * knows nothing of one is ruled out here, far sooner than matching and routing would.
 */
record NeededColumns(BitSet ids) {
  static final NeededColumns NONE = new NeededColumns(new BitSet());

  static NeededColumns of(Relation.Group group) {
    BitSet ids = new BitSet();
    for (Output<Expr> key : group.keys()) {
      if (!Exprs.contains(key.value(), Expr.Parameter.class::isInstance)) {
        Exprs.addColumns(key.value(), ids);
      }
    }
    for (Expr conjunct : group.block().conjuncts()) {
      if (conjunct instanceof Expr.Call call
          && call.function() instanceof Comparison
          && call.argument(0) instanceof ColumnRef column
          && call.arguments().stream().skip(1).allMatch(Exprs::isConstant)) {
        ids.set(column.index());
      }
    }
    return new NeededColumns(ids);
  }

  /** One that the model lacks, of the only input that could be its fact table. */
  @Nullable String missingFromFact(ResolvedModel model, List<Input> facts) {
    return facts.size() == 1 ? missing(model, model.fact(), facts.get(0)) : null;
  }

  /** One that the model lacks, of a lookup that could not be joined to a layout either. */
  @Nullable String missingFromLookups(ResolvedModel model, JoinMatch joins) {
    for (int i = 0; i < joins.lookups().size() && !model.hasKeyDimension(); i++) {
      Input input = joins.lookups().get(i).input();
      String name =
          input == null ? null : missing(model, model.flat().lookups().get(i).member(), input);
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  private @Nullable String missing(ResolvedModel model, FlatTable.Member member, Input input) {
    Relation.Table table = (Relation.Table) input.relation();
    for (int position = 0; position < member.width(); position++) {
      if (ids.get(table.columns().get(position).index())
          && !model.dividesBy(member.offset() + position)) {
        return table.columnNames().get(position);
      }
    }
    return null;
  }
}
