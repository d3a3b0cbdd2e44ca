package io.halite.planner.route;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.match.Rollup;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a layout must hold to answer a question, as routing would ask it of a model that is not
 * built yet.
 */
public record Coverage(List<Need> needs) {
  /**
   * One way to get a key, a filter or a call.
   *
   * @param values what a filter allows of its one slot, if it is that simple
   * @param hasEdges the ends of a time range are left to the source
   * @param needsProof it serves only runs whose bounds rule out an overflow
   */
  public record Way(BitSet slots, @Nullable ValueSet values, boolean hasEdges, boolean needsProof) {
    public static Way of(BitSet slots) {
      return new Way(slots, null, /* hasEdges= */ false, /* needsProof= */ false);
    }
  }

  /** A layout needs one of the ways, of which the most direct comes first. */
  public record Need(List<Way> ways, boolean isFilter) {
    /** The one that routing would take in a layout with these slots. */
    public @Nullable Way in(BitSet available) {
      for (Way way : ways) {
        if (Conjuncts.isSubset(way.slots, available)) {
          return way;
        }
      }
      return null;
    }
  }

  /** Whether the model's filter and joins leave it the rows that the question is about. */
  public static boolean hasRowsOf(ModelMatch match, Question question, UnaryOperator<Expr> bind) {
    List<Expr> conjuncts = ModelRouter.unjoinedConjuncts(match, question, bind);
    return new ModelFilter(match, conjuncts).unimplied() == null
        && !ModelRouter.joinsOnWhatCanFail(match, question.block(), conjuncts, bind);
  }

  /** Null if no layout of the model's dimensions and measures could answer. */
  public static @Nullable Coverage of(
      ModelMatch match, Question question, UnaryOperator<Expr> bind) {
    if (!hasRowsOf(match, question, bind)) {
      return null;
    }
    List<Expr> filters =
        new ModelFilter(match, ModelRouter.unjoinedConjuncts(match, question, bind)).remaining();
    // Times are taken to suit their zones, but a floating-point dimension may well hold a zero.
    IntFunction<Bounds> bounds =
        slot ->
            CommonTypes.isOnTimeLine(match.model().slotType(slot)) ? Bounds.EMPTY : Bounds.UNKNOWN;
    Request request = new Request(match, bounds, question, filters, new BitSet(), bind);
    List<Need> needs = new ArrayList<>();
    for (Request.Need<?> need : request.all) {
      if (need.ways().isEmpty()) {
        return null;
      }
      needs.add(new Need(Lists.map(need.ways(), Coverage::way), request.filters.contains(need)));
    }
    return new Coverage(needs);
  }

  private static Way way(Request.Way<?> way) {
    if (way.value() instanceof TimeRanges.Split split) {
      Constraints.Constraint constraint =
          way.slots().cardinality() == 1 ? Constraints.of(split.onCube()) : null;
      boolean plain = constraint != null && constraint.expression() instanceof Expr.ColumnRef;
      return new Way(
          way.slots(),
          constraint != null && plain ? constraint.values() : null,
          split.edges() != null,
          /* needsProof= */ false);
    }
    boolean needsProof = way.value() instanceof Rollup rollup && !rollup.skipped().isEmpty();
    return new Way(way.slots(), null, /* hasEdges= */ false, needsProof);
  }
}
