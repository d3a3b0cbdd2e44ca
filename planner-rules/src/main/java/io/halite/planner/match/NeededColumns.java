package io.halite.planner.match;

import com.google.common.base.Suppliers;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Simplifier;
import io.halite.planner.logical.ColumnNames;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.model.Divisions;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate groups or filters by whatever its parameters are. A model that cannot give one
 * of them is ruled out here, far sooner than matching and routing would.
 */
record NeededColumns(List<Use> uses) {
  static final NeededColumns NONE = new NeededColumns(List.of());

  /**
   * A column of one of the block's tables, as a key or a filter has it.
   *
   * @param parts the forms of that expression's calls on this column alone
   */
  record Use(
      Relation.Table table,
      int position,
      boolean isKey,
      List<Expr> parts,
      Supplier<String> printed) {}

  static NeededColumns of(Relation.Group group) {
    List<Use> uses = new ArrayList<>();
    for (Output<Expr> key : group.keys()) {
      addUses(key.value(), /* isKey= */ true, group, uses);
    }
    for (Expr conjunct : group.block().conjuncts()) {
      if (conjunct instanceof Expr.Call call
          && call.function() instanceof Comparison
          && Exprs.columns(call).cardinality() == 1
          && call.arguments().stream().skip(1).allMatch(Exprs::isConstant)) {
        addUses(call.argument(0), /* isKey= */ false, group, uses);
      }
    }
    return new NeededColumns(uses);
  }

  private static void addUses(Expr written, boolean isKey, Relation.Group group, List<Use> uses) {
    if (Exprs.contains(written, Expr.Parameter.class::isInstance)) {
      return;
    }
    Expr expression = Simplifier.simplify(written);
    BitSet columns = Exprs.columns(expression);
    Supplier<String> printed =
        Suppliers.memoize(() -> new ColumnNames(group.block()).print(expression));
    for (Input input : group.block().inputs()) {
      if (input.relation() instanceof Relation.Table table) {
        for (int position = 0; position < table.columns().size(); position++) {
          int id = table.columns().get(position).index();
          if (columns.get(id)) {
            List<Expr> parts = new ArrayList<>();
            addParts(expression, id, parts);
            uses.add(new Use(table, position, isKey, parts, printed));
          }
        }
      }
    }
  }

  private static void addParts(Expr expression, int id, List<Expr> parts) {
    if (expression instanceof Expr.Call call) {
      BitSet columns = Exprs.columns(call);
      if (columns.get(id) && columns.cardinality() == 1) {
        parts.add(Divisions.formOf(call));
      }
      call.arguments().forEach(argument -> addParts(argument, id, parts));
    }
  }

  /** One that the model lacks, of the only input that could be its fact table. */
  @Nullable String missingFromFact(ResolvedModel model, List<Input> facts) {
    return facts.size() == 1 ? missing(model, model.fact(), facts.get(0)) : null;
  }

  /** One that the model lacks, of a lookup that could not be joined to a layout either. */
  @Nullable String missingFromLookups(ResolvedModel model, JoinMatch joins) {
    for (int i = 0; i < joins.lookups().size(); i++) {
      Input input = joins.lookups().get(i).input();
      String name =
          input == null || model.divisions().mayRejoin(i)
              ? null
              : missing(model, model.flat().lookups().get(i).member(), input);
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  @SuppressWarnings("ReferenceEquality") // Both come from one block, and tables compare slowly.
  private @Nullable String missing(ResolvedModel model, FlatTable.Member member, Input input) {
    Divisions divisions = model.divisions();
    for (Use use : uses) {
      int column = member.offset() + use.position;
      if (use.table == input.relation()
          && !divisions.mayGive(column, use.parts)
          && (use.isKey || !divisions.maySettle(column))) {
        return divisions.reads(column)
            ? use.printed.get()
            : use.table.columnNames().get(use.position);
      }
    }
    return null;
  }
}
