package io.halite.engine.expr;

import static io.halite.engine.expr.RandomExprs.TYPES;
import static io.halite.engine.expr.Reference.FAILS;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generated expressions against {@link Reference}. {@code -Dcases=100000} runs longer. */
class ExprPropertiesTest {
  private static final int CASES = Integer.getInteger("cases", 1500);
  private static final int ROWS = 24;

  private record Case(RandomExprs random, List<List<Object>> rows) {
    static Case of(int seed) {
      RandomExprs random = new RandomExprs(seed);
      return new Case(random, Stream.generate(random::row).limit(ROWS).toList());
    }

    Expr expr() {
      return random.pick(List.of(true, false)) ? random.condition(3) : random.number(3);
    }

    List<Object> outcomes(Expr expr) {
      return rows.stream().map(row -> Reference.outcome(expr, row)).toList();
    }

    /** Some of the rows. Dictionaries hold the others too, and NULL positions hold rubbish. */
    Batch batch(int[] picked, boolean coded) {
      Vector[] columns = new Vector[TYPES.size()];
      for (int i = 0; i < columns.length; i++) {
        int column = i;
        Vector all =
            VectorBuilder.of(TYPES.get(i), rows.stream().map(row -> row.get(column)).toList());
        for (int row = 0; row < ROWS; row++) {
          if (all instanceof LongVector longs && all.isNull(row)) {
            longs.values()[row] = row % 2 == 0 ? Long.MIN_VALUE : 0;
          }
        }
        columns[i] =
            coded
                ? new DictionaryVector(picked, all, picked.length)
                : all.gather(picked, picked.length);
      }
      return new Batch(columns, picked.length);
    }
  }

  private static int[] rowsWhere(IntPredicate test) {
    return IntStream.range(0, ROWS).filter(test).toArray();
  }

  private static Supplier<String> about(Expr expr) {
    return () -> ExprPrinter.canonical(expr);
  }

  private static Object orFailure(Supplier<Object> work) {
    try {
      return work.get();
    } catch (HaliteException e) {
      return FAILS;
    }
  }

  private static List<Object> values(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }

  @Test
  void batchesGiveTheReferenceValuesAndFailOnlyIfSomeRowDoes() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      Expr expr = test.expr();
      List<Object> expected = test.outcomes(expr);
      int[] good = rowsWhere(row -> !FAILS.equals(expected.get(row)));
      Evaluator evaluator = Evaluators.compile(expr);
      for (boolean coded : List.of(false, true)) {
        assertThat(orFailure(() -> values(evaluator.evaluate(test.batch(good, coded)))))
            .as(about(expr))
            .isEqualTo(IntStream.of(good).mapToObj(expected::get).toList());
        if (good.length < ROWS) {
          assertThat(Exprs.canFail(expr)).as(about(expr)).isTrue();
          assertThat(orFailure(() -> evaluator.evaluate(test.batch(rowsWhere(row -> true), coded))))
              .as(about(expr))
              .isEqualTo(FAILS);
        }
      }
    }
  }

  @Test
  void simplifyingKeepsEveryValueAndSettlesInOnePass() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      Expr expr = test.expr();
      Expr simple = Simplifier.simplify(expr);
      assertThat(simple.type()).isEqualTo(expr.type());
      assertThat(Simplifier.simplify(simple)).as(about(expr)).isEqualTo(simple);
      List<Object> before = test.outcomes(expr);
      List<Object> after = test.outcomes(simple);
      for (int row : rowsWhere(row -> !FAILS.equals(before.get(row)))) {
        assertThat(after.get(row)).as(about(expr)).isEqualTo(before.get(row));
      }
    }
  }

  @Test
  void filtersRaiseOnlyErrorsOfRowsThatNoConjunctRejects() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      RandomExprs random = test.random();
      List<Expr> conjuncts =
          Exprs.conjuncts(
              Exprs.and(
                  random.condition(1),
                  random.condition(1),
                  random.constraint(random.pick(TYPES), 1)));
      Expr kept =
          Exprs.and(
              conjuncts.stream().map(each -> Exprs.test(Logic.UNLESS_REJECTED, each)).toList());
      List<Object> alive = test.outcomes(kept);
      List<Object> whole = test.outcomes(Exprs.and(conjuncts));
      int[] passing = rowsWhere(row -> alive.get(row).equals(1L));
      boolean fails = IntStream.of(passing).anyMatch(row -> FAILS.equals(whole.get(row)));
      RowFilter filter = new RowFilter(conjuncts);
      for (boolean coded : List.of(false, true, false)) {
        Batch batch = test.batch(rowsWhere(row -> true), coded);
        assertThat(values(Evaluators.compile(kept).evaluate(batch)))
            .as(about(kept))
            .isEqualTo(alive);
        assertThat(orFailure(() -> values(filter.apply(batch, List.of(2, 1)).column(1))))
            .as(about(kept))
            .isEqualTo(
                fails
                    ? FAILS
                    : values(batch.column(1).select(new Selection(passing, passing.length))));
      }
    }
  }

  @Test
  void constraintsHoldExactlyTheValuesThatPass() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      int column = seed % TYPES.size();
      Expr condition = test.random().constraint(TYPES.get(column), 3);
      Constraints.Constraint constraint = Constraints.of(condition);
      Expr back = Constraints.toExpr(constraint.expression(), constraint.values());
      for (List<Object> row : test.rows()) {
        boolean passes = Long.valueOf(1).equals(Reference.outcome(condition, row));
        assertThat(constraint.values().contains(row.get(column)))
            .as(about(condition))
            .isEqualTo(passes);
        assertThat(Long.valueOf(1).equals(Reference.outcome(back, row)))
            .as(about(back))
            .isEqualTo(passes);
      }
    }
  }

  @Test
  void pruningNeverDropsARowThatPasses() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      Expr condition = Simplifier.simplify(test.random().condition(seed % 3));
      Map<Integer, ValueSet> allowed = Constraints.byColumn(Exprs.conjuncts(condition));
      for (List<Object> row : test.rows()) {
        if (Long.valueOf(1).equals(Reference.outcome(condition, row))) {
          allowed.forEach(
              (column, values) ->
                  assertThat(values.contains(row.get(column))).as(about(condition)).isTrue());
        }
      }
    }
  }

  @Test
  void anUnwrappedConstraintHoldsExactlyTheValuesThatPass() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      Expr condition = Simplifier.simplify(test.random().condition(seed % 3));
      Constraints.Constraint exact = Constraints.unwrapped(condition);
      if (exact != null && exact.expression() instanceof Expr.ColumnRef column) {
        for (List<Object> row : test.rows()) {
          assertThat(exact.values().contains(row.get(column.index())))
              .as(about(condition))
              .isEqualTo(Long.valueOf(1).equals(Reference.outcome(condition, row)));
        }
      }
    }
  }

  @Test
  void aConditionThatRejectsNullsIsNeverTrueOfThem() {
    for (int seed = 0; seed < CASES; seed++) {
      Case test = Case.of(seed);
      Expr condition = test.random().condition(2);
      BitSet columns = BitSet.valueOf(new long[] {((seed * 0x9E3779B9L) >> 8) & 0xFFF});
      if (Exprs.rejectsNulls(condition, columns)) {
        for (List<Object> row : test.rows()) {
          List<Object> padded = new ArrayList<>(row);
          columns.stream().forEach(column -> padded.set(column, null));
          assertThat(Reference.outcome(condition, padded)).as(about(condition)).isNotEqualTo(1L);
        }
      }
    }
  }
}
