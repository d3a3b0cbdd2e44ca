package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code CAST(x) < literal} into {@code x < other literal}, which can prune. A cast that
 * keeps order maps one run of x's values to the literal, and every comparison follows from its
 * ends.
 */
final class Unwrapping {
  private Unwrapping() {}

  /** The values of x that give the literal. If none does, {@code last} is just below first. */
  private record Run(Expr x, BigInteger first, BigInteger last) {
    boolean isEmpty() {
      return first.compareTo(last) > 0;
    }
  }

  static @Nullable Expr comparison(Comparison comparison, Expr expr, Object literal) {
    Run run = run(expr, literal);
    if (run == null) {
      return null;
    }
    return switch (comparison) {
      case LESS, GREATER_OR_EQUAL -> compare(comparison, run.x, run.first);
      case LESS_OR_EQUAL, GREATER -> compare(comparison, run.x, run.last);
      case EQUAL, IN -> equal(run);
      case NOT_EQUAL -> Simplifier.step(Exprs.not(equal(run)));
      case IS_NOT_DISTINCT ->
          run.first.equals(run.last) && fits(run.first, run.x.type())
              ? compare(comparison, run.x, run.first)
              : Simplifier.step(Exprs.test(Logic.IS_TRUE, equal(run)));
    };
  }

  static @Nullable Expr in(Expr expr, List<Expr> candidates) {
    List<Expr> unwrapped = new ArrayList<>();
    Expr x = null;
    for (Expr candidate : candidates) {
      Object value = candidate instanceof Literal literal ? literal.value() : null;
      Run run = value == null ? null : run(expr, value);
      if (run == null || run.first.compareTo(run.last) < 0) {
        return null;
      }
      x = run.x;
      if (!run.isEmpty() && fits(run.first, x.type())) {
        unwrapped.add(new Literal(Values.unscaled(run.first), x.type()));
      }
    }
    if (x == null) {
      return null;
    }
    return unwrapped.isEmpty() ? constant(false, x) : Simplifier.step(Exprs.in(x, unwrapped));
  }

  private static Expr equal(Run run) {
    if (run.isEmpty()) {
      return constant(false, run.x);
    }
    return run.first.equals(run.last)
        ? compare(Comparison.EQUAL, run.x, run.first)
        : Simplifier.step(
            Exprs.and(
                compare(Comparison.GREATER_OR_EQUAL, run.x, run.first),
                compare(Comparison.LESS_OR_EQUAL, run.x, run.last)));
  }

  private static Expr compare(Comparison comparison, Expr x, BigInteger bound) {
    if (fits(bound, x.type())) {
      return Simplifier.step(
          Exprs.test(comparison, x, new Literal(Values.unscaled(bound), x.type())));
    }
    boolean below = comparison == Comparison.LESS || comparison == Comparison.LESS_OR_EQUAL;
    return constant(comparison != Comparison.EQUAL && below == bound.signum() > 0, x);
  }

  /** The same truth value wherever x is not NULL. */
  private static Expr constant(boolean truth, Expr x) {
    Literal lowest = new Literal(Values.unscaled(Decimals.min(x.type())), x.type());
    return Simplifier.step(
        Exprs.test(truth ? Comparison.GREATER_OR_EQUAL : Comparison.LESS, x, lowest));
  }

  private static boolean fits(BigInteger value, DataType type) {
    return value.compareTo(Decimals.min(type)) >= 0 && value.compareTo(Decimals.max(type)) <= 0;
  }

  /** If not, no comparison of the expression is changed. */
  static boolean mayApply(Expr expr) {
    if (!Exprs.isCall(expr, Cast.CAST)) {
      return false;
    }
    DataType from = ((Call) expr).argument(0).type();
    return from.isExact() || from.kind() == TypeKind.DATE;
  }

  private static @Nullable Run run(Expr expr, Object literal) {
    if (!mayApply(expr) || !Exprs.isDeterministic(expr)) {
      return null;
    }
    Expr x = ((Call) expr).argument(0);
    DataType from = x.type();
    DataType to = expr.type();
    if (from.isExact() && to.isExact()) {
      if (to.scale() < from.scale() || Cast.CAST.canFail((Call) expr)) {
        return null;
      }
      BigDecimal number = Decimals.toBigDecimal(literal, to.scale());
      return new Run(
          x,
          number.setScale(from.scale(), RoundingMode.CEILING).unscaledValue(),
          number.setScale(from.scale(), RoundingMode.FLOOR).unscaledValue());
    }
    if (from.isExact() && !from.isWide() && to.kind() == TypeKind.DOUBLE) {
      double number = (Double) literal;
      return search(
          x, value -> Values.compareDoubles(Decimals.toDouble(value, from.scale()), number));
    }
    if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      long timestamp = (Long) literal;
      return search(x, value -> Long.compare(Times.midnight(value), timestamp));
    }
    // A cast that loses something, as to DATE, stays: a cube may hold its result and not x.
    return null;
  }

  /** {@code order} compares a value's image with the literal. */
  private static Run search(Expr x, LongToIntFunction order) {
    return new Run(
        x,
        lowest(x.type(), value -> order.applyAsInt(value) >= 0),
        lowest(x.type(), value -> order.applyAsInt(value) > 0).subtract(BigInteger.ONE));
  }

  /** The lowest value of the type that passes, or the one after its highest. */
  static BigInteger lowest(DataType type, LongPredicate passes) {
    long low = Decimals.minLong(type);
    long high = Decimals.maxLong(type);
    if (!passes.test(high)) {
      return BigInteger.valueOf(high).add(BigInteger.ONE);
    }
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (passes.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return BigInteger.valueOf(low);
  }
}
