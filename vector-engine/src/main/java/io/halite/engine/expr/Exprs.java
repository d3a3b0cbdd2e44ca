package io.halite.engine.expr;

import static io.halite.engine.expr.IntervalFunction.comparable;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.Kernels.ValueFunction;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds expressions and answers questions about them. */
public final class Exprs {
  public static final Literal TRUE = new Literal(1L, DataType.BOOLEAN);
  public static final Literal FALSE = new Literal(0L, DataType.BOOLEAN);

  private Exprs() {}

  public static ColumnRef column(int index, DataType type) {
    return new ColumnRef(index, type);
  }

  public static Literal literal(@Nullable Object value, DataType type) {
    return new Literal(value, type);
  }

  public static Literal literal(boolean value) {
    return value ? TRUE : FALSE;
  }

  /** A BIGINT. */
  public static Literal literal(long value) {
    return new Literal(value, DataType.BIGINT);
  }

  public static Literal literal(String value) {
    return new Literal(value, DataType.VARCHAR);
  }

  public static Literal nullOf(DataType type) {
    return new Literal(null, type);
  }

  public static Call call(ScalarFunction function, DataType type, Expr... arguments) {
    return new Call(function, List.of(arguments), type);
  }

  /** A BOOLEAN call. */
  public static Call test(ScalarFunction function, Expr... arguments) {
    return call(function, DataType.BOOLEAN, arguments);
  }

  public static Expr and(Expr... operands) {
    return and(List.of(operands));
  }

  /** TRUE if there are no operands. */
  public static Expr and(Collection<? extends Expr> operands) {
    return connect(Logic.AND, TRUE, operands);
  }

  public static Expr or(Expr... operands) {
    return or(List.of(operands));
  }

  /** FALSE if there are no operands. */
  public static Expr or(Collection<? extends Expr> operands) {
    return connect(Logic.OR, FALSE, operands);
  }

  private static Expr connect(Logic connective, Expr neutral, Collection<? extends Expr> operands) {
    List<Expr> flat = new ArrayList<>(operands.size());
    for (Expr operand : operands) {
      flatten(connective, neutral, operand, flat);
    }
    return flat.size() > 1
        ? new Call(connective, flat, DataType.BOOLEAN)
        : flat.isEmpty() ? neutral : flat.get(0);
  }

  private static void flatten(Logic connective, Expr neutral, Expr expr, List<Expr> flat) {
    if (expr instanceof Call call && call.function() == connective) {
      for (Expr operand : call.arguments()) {
        flatten(connective, neutral, operand, flat);
      }
    } else if (!expr.equals(neutral)) {
      flat.add(expr);
    }
  }

  /** The operands of nested ANDs; none for TRUE. */
  public static List<Expr> conjuncts(Expr condition) {
    List<Expr> conjuncts = new ArrayList<>();
    flatten(Logic.AND, TRUE, condition, conjuncts);
    return conjuncts;
  }

  /** The operands of nested ORs; none for FALSE. */
  public static List<Expr> disjuncts(Expr condition) {
    List<Expr> disjuncts = new ArrayList<>();
    flatten(Logic.OR, FALSE, condition, disjuncts);
    return disjuncts;
  }

  public static Expr not(Expr operand) {
    return test(Logic.NOT, operand);
  }

  public static Expr isNull(Expr operand) {
    return test(Logic.IS_NULL, operand);
  }

  public static Expr isNotNull(Expr operand) {
    return test(Logic.IS_NOT_NULL, operand);
  }

  public static Expr equal(Expr left, Expr right) {
    return compare(Comparison.EQUAL, left, right);
  }

  /** Compares two values in their common type. */
  public static Expr compare(Comparison comparison, Expr left, Expr right) {
    DataType type = CommonTypes.of(left.type(), right.type());
    return test(comparison, comparable(cast(left, type)), comparable(cast(right, type)));
  }

  /** FALSE if there are no candidates. */
  public static Expr in(Expr value, List<? extends Expr> candidates) {
    DataType type = value.type();
    for (Expr candidate : candidates) {
      type = CommonTypes.of(type, candidate.type());
    }
    List<Expr> arguments = new ArrayList<>(candidates.size() + 1);
    arguments.add(comparable(cast(value, type)));
    for (Expr candidate : candidates) {
      arguments.add(comparable(cast(candidate, type)));
    }
    Comparison function = candidates.size() == 1 ? Comparison.EQUAL : Comparison.IN;
    return candidates.isEmpty() ? FALSE : new Call(function, arguments, DataType.BOOLEAN);
  }

  /** A CASE of one condition, in the type of {@code then}. */
  public static Expr when(Expr condition, Expr then, Expr otherwise) {
    return call(Logic.CASE, then.type(), condition, then, cast(otherwise, then.type()));
  }

  /** A COALESCE in the type of {@code first}. */
  public static Expr coalesce(Expr first, Expr second) {
    return call(Logic.COALESCE, first.type(), first, cast(second, first.type()));
  }

  /** The expression itself if it has the type already. A literal is converted if it can be. */
  public static Expr cast(Expr expr, DataType type) {
    if (expr.type().equals(type)) {
      return expr;
    }
    if (expr instanceof Literal literal && literal.value() == null) {
      return nullOf(type);
    }
    ValueFunction conversion = Conversions.require(expr.type(), type);
    if (expr instanceof Literal literal && literal.value() != null) {
      Object converted = Kernels.nullOnError(conversion).apply(literal.value());
      if (converted != null) {
        return new Literal(converted, type);
      }
    }
    return type.isNested() && expr.type().isNested()
        ? NestedCast.of(expr, type, Exprs::cast)
        : call(Cast.CAST, type, expr);
  }

  /** The value of a literal; null for NULL and for any other expression. */
  public static @Nullable Object valueOf(Expr expr) {
    return expr instanceof Literal literal ? literal.value() : null;
  }

  public static boolean isCall(Expr expr, ScalarFunction function) {
    return expr instanceof Call call && call.function().equals(function);
  }

  /** Whether the expression or any part of it passes a test. */
  public static boolean contains(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    }
    if (expr instanceof Call call) {
      for (Expr argument : call.arguments()) {
        if (contains(argument, test)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A new list. */
  public static List<DataType> types(List<Expr> exprs) {
    List<DataType> types = new ArrayList<>();
    for (int i = 0; i < exprs.size(); i++) {
      types.add(exprs.get(i).type());
    }
    return types;
  }

  public static BitSet columns(Expr expr) {
    BitSet columns = new BitSet();
    addColumns(expr, columns);
    return columns;
  }

  public static BitSet columns(Collection<? extends Expr> exprs) {
    BitSet columns = new BitSet();
    for (Expr expr : exprs) {
      addColumns(expr, columns);
    }
    return columns;
  }

  public static void addColumns(Expr expr, BitSet columns) {
    if (expr instanceof ColumnRef column) {
      columns.set(column.index());
    } else if (expr instanceof Call call) {
      for (Expr argument : call.arguments()) {
        addColumns(argument, columns);
      }
    }
  }

  /** Applies a rule to every part, arguments before their call. */
  public static Expr transform(Expr expr, UnaryOperator<Expr> rule) {
    return rule.apply(mapArguments(expr, argument -> transform(argument, rule)));
  }

  /** Replaces the outermost parts for which the rule gives something other than null. */
  public static Expr replace(Expr expr, Function<Expr, @Nullable Expr> rule) {
    Expr replacement = rule.apply(expr);
    return replacement != null ? replacement : mapArguments(expr, part -> replace(part, rule));
  }

  /** The same object if the rule changes no argument. */
  @SuppressWarnings("ReferenceEquality") // Only spares a copy; equals would walk the whole tree.
  public static Expr mapArguments(Expr expr, UnaryOperator<Expr> rule) {
    if (!(expr instanceof Call call)) {
      return expr;
    }
    Expr[] arguments = new Expr[call.arguments().size()];
    boolean changed = false;
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = rule.apply(call.argument(i));
      changed |= arguments[i] != call.argument(i);
    }
    return changed ? call(call.function(), call.type(), arguments) : call;
  }

  /** Renumbers columns. */
  public static Expr remap(Expr expr, IntUnaryOperator mapping) {
    return transform(
        expr,
        part ->
            part instanceof ColumnRef column
                ? new ColumnRef(mapping.applyAsInt(column.index()), column.type())
                : part);
  }

  /** Puts the expression at each column's position in place of that column. */
  public static Expr substitute(Expr expr, List<? extends Expr> columns) {
    return transform(
        expr, part -> part instanceof ColumnRef column ? columns.get(column.index()) : part);
  }

  /** False only if no row can make the expression raise an error. */
  public static boolean canFail(Expr expr) {
    if (!(expr instanceof Call call) || call.function() == Logic.UNLESS_REJECTED) {
      return false;
    }
    for (Expr argument : call.arguments()) {
      if (canFail(argument)) {
        return true;
      }
    }
    return call.function().canFail(call);
  }

  public static boolean isDeterministic(Expr expr) {
    return !contains(expr, Exprs::isRandom);
  }

  /** Whether it has one value throughout a run. */
  public static boolean isConstant(Expr expr) {
    return !contains(expr, part -> part instanceof ColumnRef || isRandom(part));
  }

  private static boolean isRandom(Expr part) {
    return part instanceof Call call && !call.function().isDeterministic();
  }

  /** Whether a condition is never true on a row where all of these columns are NULL. */
  public static boolean rejectsNulls(Expr condition, BitSet columns) {
    return NullRejection.isNever(true, condition, columns);
  }

  /** Whether an expression is always NULL on a row where all of these columns are. */
  public static boolean propagatesNulls(Expr expr, BitSet columns) {
    return NullRejection.isNull(expr, columns);
  }
}
