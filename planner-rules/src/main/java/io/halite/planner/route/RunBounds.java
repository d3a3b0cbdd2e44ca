package io.halite.planner.route;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.value.Decimals;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.planner.route.CubeState.Layout;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Proves from a run's recorded bounds that arithmetic on its fact rows would not have failed. */
record RunBounds(ModelMatch match, FreshRun run, Layout layout) {
  /**
   * Sums of doubles below this are far from infinite, so summing first changes only last digits.
   */
  private static final BigDecimal SAFE_DOUBLE = new BigDecimal("1e150");

  private record Interval(BigDecimal low, BigDecimal high) {
    boolean encloses(Interval other) {
      return low.compareTo(other.low) <= 0 && high.compareTo(other.high) >= 0;
    }
  }

  boolean proves(Call step) {
    boolean alwaysFits = !step.type().isFloating() && !step.function().canFail(step);
    return alwaysFits || computed(step).filter(range(step.type())::encloses).isPresent();
  }

  private static Interval range(DataType type) {
    return type.isExact()
        ? new Interval(
            new BigDecimal(Decimals.min(type), type.scale()),
            new BigDecimal(Decimals.max(type), type.scale()))
        : new Interval(SAFE_DOUBLE.negate(), SAFE_DOUBLE);
  }

  /** The values of an expression on the rows where it does not fail. */
  private Optional<Interval> values(Expr expression) {
    DataType type = expression.type();
    if (!type.isExact() && !type.isFloating()) {
      return Optional.empty();
    }
    return interval(recorded(expression), type)
        .or(() -> expression instanceof Call call ? computed(call) : Optional.empty())
        .filter(range(type)::encloses)
        .or(() -> type.isExact() ? Optional.of(range(type)) : Optional.empty());
  }

  private Bounds recorded(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      return new Bounds(literal.value(), literal.value(), true, literal.value() != null);
    }
    for (ColumnRef dimension : match.stored().dimensions(expression)) {
      int slot = match.stored().slot(dimension);
      if (layout.slots().get(slot)) {
        return layout.bounds(slot, run);
      }
    }
    ColumnRef sum =
        match.stored().measure(AggregateCall.of(new Sum(expression.type()), List.of(expression)));
    int slot = sum == null ? -1 : match.stored().slot(sum);
    // Bounds stand only for the measure that the layout was built with.
    return slot >= 0 && layout.slots().get(slot)
        ? run.run().sumArguments().getOrDefault(match.model().measureId(slot), Bounds.UNKNOWN)
        : Bounds.UNKNOWN;
  }

  private static Optional<Interval> interval(Bounds bounds, DataType type) {
    if (!bounds.mayHaveValue()) {
      return Optional.of(new Interval(BigDecimal.ZERO, BigDecimal.ZERO));
    }
    return number(bounds.min(), type)
        .flatMap(low -> number(bounds.max(), type).map(high -> new Interval(low, high)));
  }

  private static Optional<BigDecimal> number(@Nullable Object value, DataType type) {
    if (value instanceof Double floating) {
      return Double.isFinite(floating)
          ? Optional.of(BigDecimal.valueOf(floating))
          : Optional.empty();
    }
    return Optional.ofNullable(value).map(exact -> Decimals.toBigDecimal(exact, type.scale()));
  }

  /**
   * The results of a call in unlimited precision. Each operation has its extremes at the corners.
   */
  private Optional<Interval> computed(Call call) {
    if (call.function() == Cast.CAST) {
      boolean rounds =
          call.type().isExact()
              && (!call.argument(0).type().isExact()
                  || call.argument(0).type().scale() > call.type().scale());
      return rounds ? Optional.empty() : values(call.argument(0));
    }
    if (!(call.function() instanceof Arithmetic operator)) {
      return Optional.empty();
    }
    if (operator == Arithmetic.NEGATE) {
      return values(call.argument(0))
          .map(operand -> new Interval(operand.high.negate(), operand.low.negate()));
    }
    return values(call.argument(0))
        .flatMap(
            left ->
                values(call.argument(1))
                    .flatMap(
                        right ->
                            switch (operator) {
                              case ADD -> Optional.of(corners(left, right, BigDecimal::add));
                              case SUBTRACT ->
                                  Optional.of(corners(left, right, BigDecimal::subtract));
                              case MULTIPLY ->
                                  Optional.of(corners(left, right, BigDecimal::multiply));
                              case DIVIDE ->
                                  right.low.signum() * right.high.signum() > 0
                                      ? Optional.of(
                                          corners(
                                              left,
                                              right,
                                              (a, b) -> a.divide(b, MathContext.DECIMAL64)))
                                      : Optional.empty();
                              case INTEGER_DIVIDE, MODULO, NEGATE -> Optional.empty();
                            }));
  }

  private static Interval corners(
      Interval left, Interval right, BinaryOperator<BigDecimal> operation) {
    List<BigDecimal> corners =
        List.of(
            operation.apply(left.low, right.low),
            operation.apply(left.low, right.high),
            operation.apply(left.high, right.low),
            operation.apply(left.high, right.high));
    return new Interval(Collections.min(corners), Collections.max(corners));
  }
}
