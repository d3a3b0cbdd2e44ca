package io.halite.engine.expr;

import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.engine.expr.value.Times;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded expressions, and rows for them, that favour the edges of every type. */
final class RandomExprs {
  static final List<DataType> TYPES =
      List.of(
          DataType.TINYINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.decimal(4, 2),
          DataType.decimal(18, 3),
          DataType.decimal(38, 1),
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.VARCHAR,
          DataType.BOOLEAN);

  private static final List<DataType> NUMBERS = TYPES.subList(0, 8);
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          0.5,
          1.0,
          2.5,
          -3.0,
          0x1p53,
          0x1p63,
          0x1p127,
          Double.NaN,
          Double.NEGATIVE_INFINITY);
  private static final List<String> TEXTS =
      List.of("", "a", "ab", "a%", "b_", "1", "2.5", "\uffff", "a\uffff", "😀", "a😀", "%");

  private final Random random;

  RandomExprs(long seed) {
    random = new Random(seed);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<Object> row() {
    List<Object> row = new ArrayList<>();
    TYPES.forEach(type -> row.add(value(type)));
    return row;
  }

  Object value(DataType type) {
    if (random.nextInt(10) == 0) {
      return null;
    } else if (type.isFloating()) {
      return pick(DOUBLES);
    } else if (type.equals(DataType.VARCHAR)) {
      return pick(TEXTS);
    } else if (type.equals(DataType.BOOLEAN)) {
      return (long) random.nextInt(2);
    }
    long unit = type.equals(DataType.TIMESTAMP) ? Times.DAY / 2 : type.scale() == 0 ? 1 : 5;
    BigInteger nudge = BigInteger.valueOf(random.nextInt(2));
    return switch (random.nextInt(12)) {
      case 0 -> Values.unscaled(Decimals.max(type).subtract(nudge));
      case 1 -> Values.unscaled(Decimals.min(type).add(nudge));
      case 2 -> Decimals.maxLong(type) >> random.nextInt(40);
      case 3, 4 -> (random.nextInt(7) - 3) * Decimals.power(type.scale());
      default -> (random.nextInt(9) - 4) * unit;
    };
  }

  private Expr literal(DataType type) {
    return Exprs.literal(value(type), type);
  }

  private static Expr column(DataType type) {
    return Exprs.column(TYPES.indexOf(type), type);
  }

  Expr number(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 9)) {
      case 0, 1 -> column(pick(NUMBERS));
      case 2 -> literal(pick(NUMBERS));
      case 3 -> Exprs.call(pick(List.of(Cast.values())), pick(NUMBERS), number(depth - 1));
      case 4 -> Exprs.when(condition(depth - 1), number(depth - 1), number(depth - 1));
      case 5 -> Exprs.coalesce(number(depth - 1), number(depth - 1));
      default ->
          arithmetic(pick(List.of(Arithmetic.values())), number(depth - 1), number(depth - 1));
    };
  }

  private Expr arithmetic(Arithmetic operation, Expr left, Expr right) {
    DataType type =
        random.nextBoolean() ? CommonTypes.of(left.type(), right.type()) : pick(NUMBERS);
    if (!type.isFloating() && (left.type().isFloating() || right.type().isFloating())) {
      type = DataType.DOUBLE;
    }
    if (operation == Arithmetic.NEGATE) {
      return operation.call(type, left);
    }
    boolean divides = operation == Arithmetic.DIVIDE || operation == Arithmetic.INTEGER_DIVIDE;
    Arithmetic fitting = type.isFloating() ? Arithmetic.DIVIDE : Arithmetic.INTEGER_DIVIDE;
    return (divides ? fitting : operation).call(type, left, right);
  }

  private Expr time() {
    Expr time = column(random.nextBoolean() ? DataType.DATE : DataType.TIMESTAMP);
    ZoneId zone = ZoneId.of(pick(List.of("UTC", "Asia/Tokyo", "America/New_York")));
    return switch (random.nextInt(6)) {
      case 0 -> Exprs.cast(time, DataType.DATE);
      case 1 -> TimeFunction.truncate(pick(List.of(TimeUnit.values())), time);
      case 2 ->
          TimeFunction.toLocal(
              TimeFunction.fromLocal(Exprs.cast(time, DataType.TIMESTAMP), zone), zone);
      default -> time;
    };
  }

  Expr condition(int depth) {
    Comparison comparison = pick(List.of(Comparison.values()).subList(0, 7));
    return switch (random.nextInt(depth == 0 ? 9 : 16)) {
      case 0 -> column(DataType.BOOLEAN);
      case 1, 2 -> Exprs.compare(comparison, number(depth), literal(pick(NUMBERS)));
      case 3 -> Exprs.compare(comparison, number(depth), number(depth));
      case 4 -> Exprs.compare(comparison, time(), literal(pick(TYPES.subList(8, 10))));
      case 5 -> Exprs.compare(comparison, column(DataType.VARCHAR), literal(DataType.VARCHAR));
      case 6 ->
          Exprs.in(
              number(depth), List.of(literal(pick(NUMBERS)), literal(pick(NUMBERS)), number(0)));
      case 7 ->
          PatternFunction.LIKE.call(
              column(DataType.VARCHAR), literal(DataType.VARCHAR), Exprs.literal(""));
      case 8 ->
          Exprs.compare(
              comparison, TimeFunction.extract(TimeField.YEAR, time()), Exprs.literal(1970));
      case 9, 10 -> Exprs.and(condition(depth - 1), condition(depth - 1));
      case 11, 12 -> Exprs.or(condition(depth - 1), condition(depth - 1));
      case 13 -> Exprs.test(pick(List.of(Logic.values()).subList(2, 9)), condition(depth - 1));
      case 14 -> Exprs.isNull(number(depth - 1));
      default -> Exprs.not(condition(depth - 1));
    };
  }

  /** Comparisons of one column with literals of its type, under any logic. */
  Expr constraint(DataType type, int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 8)) {
      case 0, 1 ->
          Exprs.compare(
              pick(List.of(Comparison.values()).subList(0, 7)), column(type), literal(type));
      case 2 -> Exprs.in(column(type), List.of(literal(type), literal(type), literal(type)));
      case 3 -> Exprs.isNull(column(type));
      case 4 -> Exprs.and(constraint(type, depth - 1), constraint(type, depth - 1));
      case 5 -> Exprs.or(constraint(type, depth - 1), constraint(type, depth - 1));
      default ->
          Exprs.test(pick(List.of(Logic.values()).subList(2, 7)), constraint(type, depth - 1));
    };
  }
}
