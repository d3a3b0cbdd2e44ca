package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The simplifier's rules for calls of {@link Logic}. */
final class LogicSimplifier {
  private LogicSimplifier() {}

  static Expr simplify(Logic logic, Call call) {
    Expr first = call.argument(0);
    return switch (logic) {
      case AND -> and(Exprs.conjuncts(call));
      case OR -> or(Exprs.disjuncts(call));
      case NOT -> not(first);
      case CASE -> choose(call);
      case COALESCE -> coalesce(call);
      case UNLESS_REJECTED -> Exprs.canFail(first) ? call : Exprs.test(Logic.IS_TRUE, first);
      case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE, IS_NULL, IS_NOT_NULL -> call;
    };
  }

  private static Expr and(List<Expr> operands) {
    return operands.contains(Exprs.FALSE) ? Exprs.FALSE : Exprs.and(ExprOrder.distinct(operands));
  }

  /** Equalities of one expression with constants become one IN. */
  private static Expr or(List<Expr> operands) {
    if (operands.contains(Exprs.TRUE)) {
      return Exprs.TRUE;
    }
    List<Expr> alternatives = new ArrayList<>();
    Map<Expr, List<Expr>> candidates = new LinkedHashMap<>();
    for (Expr operand : operands) {
      if (Exprs.isCall(operand, Comparison.EQUAL) || Exprs.isCall(operand, Comparison.IN)) {
        List<Expr> arguments = ((Call) operand).arguments();
        List<Expr> values = arguments.subList(1, arguments.size());
        if (values.stream().allMatch(Exprs::isConstant) && Exprs.isDeterministic(operand)) {
          candidates.computeIfAbsent(arguments.get(0), key -> new ArrayList<>()).addAll(values);
          continue;
        }
      }
      alternatives.add(operand);
    }
    candidates.forEach((value, list) -> alternatives.add(Simplifier.step(Exprs.in(value, list))));
    return Exprs.or(ExprOrder.distinct(alternatives));
  }

  private static Expr not(Expr operand) {
    Expr negation = Exprs.not(operand);
    if (!(operand instanceof Call call)) {
      return negation;
    }
    if (call.function() instanceof Comparison comparison && comparison.isOperator()) {
      return new Call(comparison.negated(), call.arguments(), call.type());
    }
    if (!(call.function() instanceof Logic logic)) {
      return negation;
    }
    Expr first = call.argument(0);
    return switch (logic) {
      case AND -> Simplifier.step(Exprs.or(negateAll(call)));
      case OR -> Simplifier.step(Exprs.and(negateAll(call)));
      case NOT -> first;
      case IS_TRUE -> Exprs.test(Logic.IS_NOT_TRUE, first);
      case IS_NOT_TRUE -> Exprs.test(Logic.IS_TRUE, first);
      case IS_FALSE -> Exprs.test(Logic.IS_NOT_FALSE, first);
      case IS_NOT_FALSE -> Exprs.test(Logic.IS_FALSE, first);
      case IS_NULL -> Exprs.isNotNull(first);
      case IS_NOT_NULL -> Exprs.isNull(first);
      case CASE, COALESCE, UNLESS_REJECTED -> negation;
    };
  }

  private static List<Expr> negateAll(Call call) {
    return call.arguments().stream().map(operand -> Simplifier.step(Exprs.not(operand))).toList();
  }

  private static Expr choose(Call call) {
    List<Expr> kept = new ArrayList<>();
    int last = call.arguments().size() - 1;
    Expr otherwise = call.argument(last);
    for (int i = 0; i < last; i += 2) {
      if (call.argument(i).equals(Exprs.TRUE)) {
        otherwise = call.argument(i + 1);
        break;
      }
      if (!(call.argument(i) instanceof Literal)) {
        kept.addAll(call.arguments().subList(i, i + 2));
      }
    }
    kept.add(otherwise);
    return kept.size() == 1 ? otherwise : new Call(Logic.CASE, kept, call.type());
  }

  private static Expr coalesce(Call call) {
    List<Expr> kept = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      if (!(argument instanceof Literal literal)) {
        kept.add(argument);
      } else if (literal.value() != null) {
        kept.add(argument);
        break;
      }
    }
    return kept.size() == 1 ? kept.get(0) : new Call(Logic.COALESCE, kept, call.type());
  }
}
