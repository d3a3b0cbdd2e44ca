package io.halite.engine.expr;

import static io.halite.engine.expr.Comparison.EQUAL;
import static io.halite.engine.expr.Comparison.GREATER;
import static io.halite.engine.expr.Comparison.GREATER_OR_EQUAL;
import static io.halite.engine.expr.Comparison.LESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.value.TimeField;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The forms that pruning and matching depend on. */
class SimplifierTest {
  private static final Expr QUANTITY = Exprs.column(0, DataType.INTEGER);
  private static final Expr DAY = Exprs.column(1, DataType.DATE);
  private static final Expr AT = Exprs.column(2, DataType.TIMESTAMP);
  private static final Expr NAME = Exprs.column(3, DataType.VARCHAR);

  private static String print(Expr expr) {
    return ExprPrinter.print(expr, List.of("quantity", "day", "at", "name"));
  }

  private static String bound(Expr column, Comparison comparison, Object value) {
    Literal literal = JavaValues.literal(value);
    Expr condition = Exprs.compare(comparison, column, new Expr.Parameter(0, literal.type()));
    return print(Simplifier.bind(condition, index -> literal));
  }

  private static String pruning(Expr column, Expr condition) {
    ValueSet values =
        Constraints.byColumn(List.of(Simplifier.simplify(condition)))
            .get(((Expr.ColumnRef) column).index());
    return print(Constraints.toExpr(column, values));
  }

  @Test
  void aParameterOfAnotherTypeBecomesALiteralOfTheColumns() {
    assertThat(bound(QUANTITY, LESS, new BigDecimal("3.5"))).isEqualTo("quantity < 4");
    assertThat(bound(QUANTITY, GREATER, 3.5)).isEqualTo("quantity > 3");
    assertThat(bound(QUANTITY, EQUAL, 7L)).isEqualTo("quantity = 7");
    assertThat(bound(QUANTITY, EQUAL, 1L << 40)).isEqualTo("quantity < -2147483648");
    assertThat(bound(DAY, EQUAL, "2025-01-31")).isEqualTo("day = DATE '2025-01-31'");
    assertThat(bound(DAY, GREATER_OR_EQUAL, LocalDateTime.of(2025, 1, 31, 0, 1)))
        .isEqualTo("day >= DATE '2025-02-01'");
  }

  @Test
  void aCastThatLosesSomethingStaysButStillPrunes() {
    Expr condition =
        Exprs.equal(Exprs.cast(AT, DataType.DATE), JavaValues.literal(LocalDate.of(2025, 1, 31)));
    assertThat(Simplifier.simplify(condition)).isEqualTo(condition);
    assertThat(pruning(AT, condition))
        .isEqualTo(
            "at >= TIMESTAMP '2025-01-31 00:00:00' AND at <= TIMESTAMP '2025-01-31 23:59:59.999999'");
  }

  @Test
  void yearsAndPrefixesPrune() {
    assertThat(
            pruning(
                DAY, Exprs.equal(TimeFunction.extract(TimeField.YEAR, DAY), Exprs.literal(2024))))
        .isEqualTo("day >= DATE '2024-01-01' AND day <= DATE '2024-12-31'");
    assertThat(
            pruning(
                NAME, PatternFunction.LIKE.call(NAME, Exprs.literal("ab%c"), Exprs.literal(""))))
        .isEqualTo("name >= 'ab' AND name < 'ac'");
  }

  @Test
  void operandsTakeOneOrder() {
    Expr one = Exprs.equal(Exprs.literal(1), QUANTITY);
    Expr two = Exprs.equal(QUANTITY, Exprs.literal(2));
    Expr named = Exprs.not(Exprs.compare(LESS, Exprs.literal("a"), NAME));
    assertThat(print(Simplifier.simplify(Exprs.and(named, Exprs.or(two, one, two)))))
        .isEqualTo("quantity IN (1, 2) AND name <= 'a'");
  }

  @Test
  void aConstantThatFailsStays() {
    Expr failing = Arithmetic.DIVIDE.call(DataType.DOUBLE, Exprs.literal(1), Exprs.literal(0));
    assertThat(Simplifier.simplify(failing)).isEqualTo(failing);
    assertThat(Simplifier.simplify(Exprs.when(Exprs.FALSE, failing, Exprs.literal(2))))
        .isEqualTo(Exprs.literal(2.0, DataType.DOUBLE));
  }

  @Test
  void safeCallsAreKnownNotToFail() {
    Expr price = Exprs.column(4, DataType.decimal(12, 2));
    assertThat(
            List.of(
                Exprs.cast(QUANTITY, DataType.decimal(12, 2)),
                Exprs.cast(TimeFunction.extract(TimeField.YEAR, DAY), DataType.INTEGER),
                TimeFunction.truncate(TimeUnit.MONTH, DAY),
                PatternFunction.LIKE.call(NAME, Exprs.literal("a!%"), Exprs.literal("!")),
                Arithmetic.MULTIPLY.call(DataType.BIGINT, QUANTITY, QUANTITY),
                Arithmetic.MULTIPLY.call(DataType.decimal(24, 4), price, price),
                Arithmetic.DIVIDE.call(DataType.DOUBLE, price, Exprs.literal(100)),
                TimeFunction.parseOrNull(QUANTITY, "yyyyMMdd")))
        .noneMatch(Exprs::canFail);
    assertThat(
            List.of(
                Arithmetic.ADD.call(DataType.INTEGER, QUANTITY, Exprs.literal(1)),
                PatternFunction.LIKE.call(NAME, Exprs.literal("a!"), Exprs.literal("!"))))
        .allMatch(Exprs::canFail);
  }
}
