package io.halite.engine.expr;

import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.ValueSet.Range;
import io.halite.engine.expr.value.LikePattern;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import java.math.BigInteger;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a condition on a function implies of its argument, so that {@code YEAR(day) = 2025} prunes
 * by {@code day}. The values found may be more than those that pass, never fewer.
 */
final class Preimages {
  /** Each range costs two binary searches, so any more than this are taken as one. */
  private static final int MOST_RANGES = 16;

  private Preimages() {}

  /** The range of the text that a test of its prefix allows. */
  static @Nullable Constraint ofPrefix(Expr condition) {
    if (!(condition instanceof Call call)
        || (call.function() != PatternFunction.LIKE && call.function() != TextFunction.STARTS_WITH)
        || !(Exprs.valueOf(call.argument(1)) instanceof String pattern)
        || Exprs.canFail(call)) {
      return null;
    }
    String prefix =
        call.function() == PatternFunction.LIKE
                && Exprs.valueOf(call.argument(2)) instanceof String escape
            ? new LikePattern(pattern, escape).prefix()
            : pattern;
    return new Constraint(call.argument(0), ValueSet.range(prefix, true, after(prefix), false));
  }

  /** Some text above all that starts with the prefix. */
  private static @Nullable String after(String prefix) {
    for (int last = prefix.length() - 1; last >= 0; last--) {
      if (prefix.charAt(last) < Character.MIN_SURROGATE - 1) {
        return prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
      }
    }
    return null;
  }

  /** The constraint, taken through as many functions that keep order as there are. */
  static Constraint innermost(Constraint constraint) {
    return inwards(constraint, /* exactly= */ false);
  }

  /** The same, but only as far as the values found are just those that pass. */
  static Constraint innermostExact(Constraint constraint) {
    return inwards(constraint, /* exactly= */ true);
  }

  private static Constraint inwards(Constraint constraint, boolean exactly) {
    if (exactly && constraint.values().rangeCount() > MOST_RANGES) {
      return constraint;
    }
    if (!(constraint.expression() instanceof Call call) || Exprs.canFail(call)) {
      return constraint;
    }
    ScalarFunction function = call.function();
    Expr first = call.argument(0);
    if (function == TimeFunction.TO_LOCAL || function == TimeFunction.FROM_LOCAL) {
      long slack = "UTC".equals(Exprs.valueOf(call.argument(1))) ? 0 : Times.DAY;
      if (exactly && slack > 0) {
        return constraint;
      }
      return inwards(
          through(
              constraint.values(),
              first,
              time -> Math.max(time, Long.MIN_VALUE + slack) - slack,
              time -> Math.min(time, Long.MAX_VALUE - slack) + slack),
          exactly);
    }
    LongUnaryOperator mapping = null;
    if (function == Cast.CAST && isCast(call, DataType.TIMESTAMP, DataType.DATE)) {
      mapping = Times::day;
    } else if (function == Cast.CAST && isCast(call, DataType.DATE, DataType.TIMESTAMP)) {
      mapping = Times::midnight;
    } else if (function == TimeFunction.DATE_TRUNC && Exprs.valueOf(first) instanceof String unit) {
      mapping = TimeFunction.unit(unit)::truncate;
    } else if (function == TimeFunction.EXTRACT
        && TimeField.YEAR.text().equals(Exprs.valueOf(first))) {
      mapping = TimeField.YEAR::of;
    }
    Expr last = call.argument(call.arguments().size() - 1);
    return mapping == null
        ? constraint
        : inwards(through(constraint.values(), last, mapping, mapping), exactly);
  }

  private static boolean isCast(Call cast, DataType from, DataType to) {
    return cast.type().equals(to) && cast.argument(0).type().equals(from);
  }

  /** The function's result is between {@code least} and {@code most}, which both keep order. */
  private static Constraint through(
      ValueSet values, Expr argument, LongUnaryOperator least, LongUnaryOperator most) {
    int count = values.rangeCount();
    ValueSet results =
        count > MOST_RANGES
            ? ValueSet.range(values.rangeAt(0).low(), true, values.rangeAt(count - 1).high(), true)
            : values;
    ValueSet allowed = ValueSet.NONE.withNull(values.hasNull());
    for (int i = 0; i < results.rangeCount(); i++) {
      Range range = results.rangeAt(i);
      LongPredicate reaches =
          value ->
              !(range.low() instanceof Long low)
                  || Long.compare(most.applyAsLong(value), low) >= (range.includesLow() ? 0 : 1);
      LongPredicate passes =
          value ->
              range.high() instanceof Long high
                  && Long.compare(least.applyAsLong(value), high) >= (range.includesHigh() ? 1 : 0);
      BigInteger first = Unwrapping.lowest(argument.type(), reaches);
      BigInteger last = Unwrapping.lowest(argument.type(), passes).subtract(BigInteger.ONE);
      if (first.compareTo(last) <= 0) {
        allowed = allowed.union(ValueSet.range(first.longValue(), true, last.longValue(), true));
      }
    }
    return new Constraint(argument, allowed);
  }
}
