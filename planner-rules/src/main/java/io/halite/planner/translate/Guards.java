package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.jspecify.annotations.Nullable;

/**
 * What holds on each row for which some expressions need a subquery. In {@code CASE WHEN x <> 0
 * THEN (SELECT SUM(y / x) FROM t) END} that is {@code x <> 0}, and the subquery must not run for a
 * zero.
 */
final class Guards extends RexVisitorImpl<@Nullable Void> {
  /** The way from a call down to one of its operands. */
  private record Step(RexCall call, int operand) {}

  private final RexSubQuery wanted;
  private final List<Step> path = new ArrayList<>();
  private final List<List<Step>> uses = new ArrayList<>();
  private boolean inWindow;

  private Guards(RexSubQuery wanted) {
    super(/* deep= */ true);
    this.wanted = wanted;
  }

  /** Conjuncts, none of which has a subquery or a window. */
  static List<Expr> of(
      RexSubQuery subquery, List<RexNode> expressions, Function<RexNode, Expr> translator) {
    Guards search = new Guards(subquery);
    search.visitEach(expressions);
    List<Expr> guards = new ArrayList<>();
    // Calcite may put one node in several places, and which of them is meant is not known.
    for (Step step : search.uses.size() == 1 ? search.uses.get(0) : List.<Step>of()) {
      List<RexNode> operands = step.call.getOperands();
      for (int i = 0; i < operands.size(); i++) {
        Logic test = test(step, i);
        RexNode other = operands.get(i);
        if (test != null
            && RexUtil.SubQueryFinder.find(other) == null
            && !RexOver.containsOver(other)) {
          Expr value = translator.apply(other);
          guards.add(
              Exprs.test(
                  test, test == Logic.IS_NULL ? value : Exprs.cast(value, DataType.BOOLEAN)));
        }
      }
    }
    return guards;
  }

  /** What another operand passes wherever the step's own is needed, if anything. */
  private static @Nullable Logic test(Step step, int other) {
    return switch (step.call.getKind()) {
      case AND -> Logic.IS_NOT_FALSE;
      case OR -> Logic.IS_NOT_TRUE;
      case COALESCE -> other < step.operand ? Logic.IS_NULL : null;
      case CASE -> {
        boolean isEarlierCondition = other % 2 == 0 && other < step.operand;
        yield !isEarlierCondition
            ? null
            : other == step.operand - 1 ? Logic.IS_TRUE : Logic.IS_NOT_TRUE;
      }
      default -> null;
    };
  }

  @Override
  public @Nullable Void visitCall(RexCall call) {
    for (int i = 0; i < call.getOperands().size(); i++) {
      path.add(new Step(call, i));
      call.getOperands().get(i).accept(this);
      path.remove(path.size() - 1);
    }
    return null;
  }

  /** A window reads its arguments on all rows, wherever it stands itself. */
  @Override
  public @Nullable Void visitOver(RexOver over) {
    boolean wasInWindow = inWindow;
    inWindow = true;
    super.visitOver(over);
    inWindow = wasInWindow;
    return null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An equal subquery elsewhere has guards of its own.
  public @Nullable Void visitSubQuery(RexSubQuery subquery) {
    if (subquery == wanted) {
      uses.add(inWindow ? List.of() : List.copyOf(path));
    }
    return visitCall(subquery);
  }
}
