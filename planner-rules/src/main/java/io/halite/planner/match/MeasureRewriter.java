package io.halite.planner.match;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapIntersection;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.PartialSums;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.summary.LatestSum;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Derives a query's aggregate from stored ones. A layout's row stands for many fact rows that agree
 * on its dimensions, so each rule gives the state of the aggregate over just those rows:
 *
 * <pre>
 * SUM(d)                           d * row_count
 * SUM(x * d), SUM(x + d)           sum_x * d, sum_x + d * count_x
 * f(CASE WHEN d THEN x ELSE y END) CASE WHEN d THEN f_x ELSE f_y END
 * SUM_LC(x, d)                     SUM_LC(sum_x, d)
 * </pre>
 */
final class MeasureRewriter {
  /** A CASE of n branches can be derived in 2^n ways; the first few are all that matter. */
  private static final int MAX_WAYS = 8;

  private static final Expr ZERO = new Expr.Literal(0L, DataType.INTEGER);
  private static final Expr MINUS_ONE = new Expr.Literal(-1L, DataType.INTEGER);

  private record State(Expr value, List<Call> skipped) {
    State then(Call step, UnaryOperator<Expr> change) {
      return new State(change.apply(value), Lists.concat(skipped, List.of(step)));
    }

    Rollup rollup(AggregateCall reader, AggregateCall asked) {
      return new Rollup(reader.withFilter(asked.filter()), skipped);
    }
  }

  private final StoredColumns stored;

  /** The fact table's columns that no dimension reads. */
  private final BitSet hidden;

  private final ColumnRef rowCount;

  MeasureRewriter(StoredColumns stored, JoinMatch joins) {
    this.stored = stored;
    this.hidden = joins.factColumns();
    hidden.andNot(stored.dimensionInputs());
    this.rowCount =
        Objects.requireNonNull(stored.measure(AggregateCall.of(new Count(), List.of())));
  }

  /** The ways to derive a call, the most direct first. */
  List<Rollup> rollups(AggregateCall call) {
    AggregateFunction function = call.function().stored();
    List<Rollup> rollups = new ArrayList<>();
    ColumnRef filtered = call.filter() == null ? null : stored.measure(call.withFunction(function));
    if (filtered != null) {
      rollups.add(new Rollup(AggregateCall.merge(function, filtered), List.of()));
    }
    for (State state : states(function, call.arguments())) {
      rollups.add(state.rollup(AggregateCall.merge(function, state.value), call));
    }
    if (function.dictionaryType() != null) {
      keepOneDictionary(rollups);
    }
    AggregateCall repeated = overDimensions(call.function(), call.arguments());
    if (repeated != null && !repeated.merging()) {
      rollups.add(new Rollup(repeated.withFilter(call.filter()), List.of()));
    }
    if (function instanceof LatestSum latest) {
      for (State sum : states(latest.sum(), call.arguments().subList(0, 1))) {
        List<Expr> arguments = List.of(sum.value, call.arguments().get(1));
        rollups.add(sum.rollup(AggregateCall.of(latest, arguments), call));
      }
    }
    return rollups;
  }

  /** Ids mean nothing across dictionaries, and each segment may take another of the ways. */
  private void keepOneDictionary(List<Rollup> rollups) {
    Function<Rollup, List<String>> names = rollup -> stored.dictionaries(rollup.call().arguments());
    rollups.removeIf(rollup -> names.apply(rollup).size() != 1);
    if (!rollups.isEmpty()) {
      List<String> first = names.apply(rollups.get(0));
      rollups.removeIf(rollup -> !names.apply(rollup).equals(first));
    }
  }

  private List<State> states(AggregateFunction function, List<Expr> arguments) {
    List<State> states = new ArrayList<>();
    ColumnRef measure = stored.measure(AggregateCall.of(function, arguments));
    if (measure != null) {
      states.add(new State(measure, List.of()));
    }
    if (arguments.isEmpty()) {
      return states;
    }
    Expr argument = arguments.get(0);
    boolean skipsNull = arguments.size() == 1 && function.ignoresNulls();
    if (skipsNull && argument instanceof Expr.Literal literal && literal.value() == null) {
      return List.of(new State(Exprs.nullOf(function.stateType()), List.of()));
    }
    AggregateCall repeated = overDimensions(function, arguments);
    if (repeated != null && repeated.merging()) {
      states.add(new State(repeated.arguments().get(0), List.of()));
    }
    if (function instanceof BitmapIntersection intersection) {
      states.addAll(intersectionOf(intersection, arguments));
    }
    if (skipsNull && argument instanceof Call call) {
      if (call.function() == Logic.CASE) {
        states.addAll(ofCase(function, call));
      } else if (function instanceof Sum) {
        states.addAll(sumOf(call));
      } else if (function instanceof Count) {
        states.addAll(countOf(call));
      }
    }
    return states;
  }

  private boolean mayBeDimensional(Expr expression) {
    return !Exprs.columns(expression).intersects(hidden);
  }

  private @Nullable AggregateCall overDimensions(AggregateFunction function, List<Expr> arguments) {
    return arguments.stream().allMatch(this::mayBeDimensional)
        ? function.overRepeats(arguments, rowCount)
        : null;
  }

  /** A row's bitmap of ids goes to each of the conditions that its dimensions meet. */
  private List<State> intersectionOf(BitmapIntersection function, List<Expr> arguments) {
    List<Expr> conditions = arguments.subList(1, arguments.size());
    return Lists.map(
        states(function.ids(), arguments.subList(0, 1)),
        ids -> {
          Expr none = Exprs.nullOf(ids.value.type());
          List<Expr> sets = Lists.map(conditions, met -> Exprs.when(met, ids.value, none));
          return new State(ArrayFunction.MAKE_ARRAY.call(sets), ids.skipped);
        });
  }

  private static Expr unlessNull(Expr dimension, Expr count) {
    return Exprs.when(Exprs.isNotNull(dimension), count, Exprs.nullOf(count.type()));
  }

  private List<State> ofCase(AggregateFunction function, Call choice) {
    List<List<State>> operands = new ArrayList<>();
    int last = choice.arguments().size() - 1;
    for (int i = 0; i <= last; i++) {
      Expr operand = choice.argument(i);
      if (i % 2 == 1 || i == last) {
        operands.add(states(function, List.of(operand)));
      } else {
        operands.add(
            mayBeDimensional(operand) ? List.of(new State(operand, List.of())) : List.of());
      }
    }
    return Lists.map(
        Lists.combinations(operands, MAX_WAYS),
        parts ->
            new State(
                new Call(Logic.CASE, Lists.map(parts, State::value), function.stateType()),
                parts.stream().flatMap(part -> part.skipped.stream()).toList()));
  }

  private List<State> sumOf(Call call) {
    DataType type = new Sum(call.type()).stateType();
    List<State> states = new ArrayList<>();
    for (int position : linearOperands(call)) {
      Expr measure = call.argument(position);
      for (State sum : states(new Sum(measure.type()), List.of(measure))) {
        if (call.function() == Cast.CAST) {
          states.add(sum.then(call, value -> rescaled(value, type)));
        } else if (call.function() == Arithmetic.ADD || call.function() == Arithmetic.SUBTRACT) {
          Expr term = call.argument(1 - position);
          for (State count : states(new Count(), List.of(measure))) {
            Expr total =
                PartialSums.TIMES.call(new Sum(term.type()).stateType(), term, count.value);
            states.add(sum.then(call, value -> applied(call, type, position, value, total)));
          }
        } else {
          states.add(
              sum.then(
                  call,
                  value ->
                      applied(
                          call,
                          type,
                          position,
                          value,
                          call.argument(call.arguments().size() - 1 - position))));
        }
      }
    }
    return states;
  }

  private static Expr rescaled(Expr sum, DataType type) {
    return type.isFloating() || type.equals(sum.type())
        ? Exprs.cast(sum, type)
        : PartialSums.PLUS.call(type, sum, ZERO);
  }

  /** The call's operator on a state of this type, with {@code value} at the given position. */
  private static Expr applied(Call call, DataType type, int position, Expr value, Expr other) {
    Arithmetic operator = (Arithmetic) call.function();
    Expr left = position == 0 ? value : other;
    Expr right = position == 0 ? other : value;
    return switch (operator) {
      case NEGATE -> PartialSums.TIMES.call(type, value, MINUS_ONE);
      case ADD -> PartialSums.PLUS.call(type, left, right);
      case SUBTRACT -> PartialSums.MINUS.call(type, left, right);
      case MULTIPLY -> PartialSums.TIMES.call(type, left, right);
      // Only doubles are divided, within bounds that keep the quotient finite.
      case DIVIDE, INTEGER_DIVIDE, MODULO -> operator.call(type, left, right);
    };
  }

  /** Arithmetic that does not fail is NULL exactly where an operand is. */
  private List<State> countOf(Call call) {
    List<State> states = new ArrayList<>();
    for (int position : linearOperands(call)) {
      for (State count : states(new Count(), List.of(call.argument(position)))) {
        states.add(
            count.then(
                call,
                value ->
                    call.arguments().size() == 1
                        ? value
                        : unlessNull(call.argument(1 - position), value)));
      }
    }
    return states;
  }

  /**
   * The operands that can be summed first and put through the call after, with no other rounding.
   */
  private List<Integer> linearOperands(Call call) {
    boolean exact = call.type().isExact();
    if (!(exact || call.type().kind() == TypeKind.DOUBLE)
        || !call.arguments().stream()
            .allMatch(
                operand -> operand.type().isExact() || (!exact && operand.type().isFloating()))) {
      return List.of();
    }
    int scale = call.type().scale();
    int first = call.argument(0).type().scale();
    if (call.function() == Cast.CAST || call.function() == Arithmetic.NEGATE) {
      return !exact || scale >= first ? List.of(0) : List.of();
    }
    if (!(call.function() instanceof Arithmetic operator)) {
      return List.of();
    }
    int second = call.argument(1).type().scale();
    List<Integer> positions =
        switch (operator) {
          case MULTIPLY -> !exact || scale >= first + second ? List.of(0, 1) : List.of();
          // Not for doubles: adding to each and adding to the sum lose different digits.
          case ADD, SUBTRACT ->
              exact && scale >= Math.max(first, second) ? List.of(0, 1) : List.of();
          case DIVIDE -> exact ? List.of() : List.of(0);
          case INTEGER_DIVIDE, MODULO, NEGATE -> List.of();
        };
    return Lists.filter(
        positions,
        position ->
            !Exprs.isConstant(call.argument(position))
                && mayBeDimensional(call.argument(1 - position)));
  }
}
