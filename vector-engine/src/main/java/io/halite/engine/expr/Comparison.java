package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.ComparisonKernels;
import io.halite.engine.expr.kernel.SetKernels;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Comparisons of arguments that all have one type. */
public enum Comparison implements ScalarFunction {
  EQUAL(ComparisonKernels.EQUAL),
  NOT_EQUAL(ComparisonKernels.LESS | ComparisonKernels.GREATER),
  LESS(ComparisonKernels.LESS),
  LESS_OR_EQUAL(ComparisonKernels.LESS | ComparisonKernels.EQUAL),
  GREATER(ComparisonKernels.GREATER),
  GREATER_OR_EQUAL(ComparisonKernels.GREATER | ComparisonKernels.EQUAL),
  IS_NOT_DISTINCT(0),
  /** A value, then the candidates. */
  IN(0);

  private final int outcomes;

  Comparison(int outcomes) {
    this.outcomes = outcomes;
  }

  /** Whether this is one of the six operators from {@code =} to {@code >=}. */
  public boolean isOperator() {
    return outcomes != 0;
  }

  /** The comparison that gives the same with its two operands swapped. */
  public Comparison mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL, IS_NOT_DISTINCT, IN -> this;
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
    };
  }

  /** The operator that is true where this one is false. */
  public Comparison negated() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      case IS_NOT_DISTINCT, IN -> throw new IllegalStateException(this + " is not an operator");
    };
  }

  @Override
  public Evaluator compile(Call call) {
    if (this == IN) {
      return compileIn(call);
    }
    return Evaluators.of(
        call, isOperator() ? ComparisonKernels.of(outcomes) : ComparisonKernels.notDistinct());
  }

  private static Evaluator compileIn(Call call) {
    Expr value = call.argument(0);
    List<Expr> candidates = call.arguments().subList(1, call.arguments().size());
    if (candidates.stream().allMatch(Expr.Literal.class::isInstance)) {
      List<Object> members =
          candidates.stream().map(Exprs::valueOf).filter(Objects::nonNull).toList();
      boolean hasNull = members.size() < candidates.size();
      return Evaluators.of(
          List.of(value), true, call.type(), SetKernels.in(members, hasNull, value.type()));
    }
    return Evaluators.compile(Repeats.expand(call.arguments(), Comparison::oneByOne));
  }

  /** The literals stay one list, and each other candidate is compared on its own. */
  private static Expr oneByOne(List<Expr> arguments) {
    List<Expr> constants = new ArrayList<>();
    List<Expr> alternatives = new ArrayList<>();
    for (Expr candidate : arguments.subList(1, arguments.size())) {
      if (candidate instanceof Expr.Literal) {
        constants.add(candidate);
      } else {
        alternatives.add(Exprs.equal(arguments.get(0), candidate));
      }
    }
    alternatives.add(0, Exprs.in(arguments.get(0), constants));
    return Exprs.or(alternatives);
  }

  @Override
  public boolean canFail(Call call) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return isOperator();
  }
}
