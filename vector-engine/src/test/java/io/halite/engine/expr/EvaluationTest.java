package io.halite.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EvaluationTest {
  private static final Expr NUMBER = Exprs.column(0, DataType.BIGINT);
  private static final Expr TEXT = Exprs.column(0, DataType.VARCHAR);

  private static Batch batch(Vector... columns) {
    return new Batch(columns, columns[0].size());
  }

  private static Vector numbers(int count) {
    return VectorBuilder.of(DataType.BIGINT, LongStream.range(0, count).boxed().toList());
  }

  private static List<String> texts(Expr expr, DataType type, Object... values) {
    Vector results =
        Evaluators.compile(expr).evaluate(batch(VectorBuilder.of(type, Arrays.asList(values))));
    return IntStream.range(0, results.size())
        .mapToObj(
            row -> results.isNull(row) ? null : TextForms.format(results.get(row), expr.type()))
        .toList();
  }

  @Test
  void divisionByAConstantIsExactOnBothSidesOf32Bits() {
    Random random = new Random(1);
    long most = (1L << 32) - 1;
    for (long divisor : new long[] {1, 2, 3, 4, 7, 200, 1 << 16, most - 4, most, most + 1}) {
      for (long last : new long[] {most, most + 1, -1, Long.MIN_VALUE, Long.MAX_VALUE}) {
        long multiple = most / divisor * divisor;
        List<Long> values =
            LongStream.concat(
                    random.longs(50, 0, most),
                    LongStream.of(0, multiple, Math.max(0, multiple - 1), last))
                .boxed()
                .toList();
        Batch rows = batch(VectorBuilder.of(DataType.BIGINT, values));
        Expr constant = new Expr.Literal(divisor, DataType.BIGINT);
        Vector quotients =
            Evaluators.compile(Arithmetic.INTEGER_DIVIDE.call(DataType.BIGINT, NUMBER, constant))
                .evaluate(rows);
        Vector remainders =
            Evaluators.compile(Arithmetic.MODULO.call(DataType.BIGINT, NUMBER, constant))
                .evaluate(rows);
        for (int row = 0; row < values.size(); row++) {
          assertThat(quotients.get(row)).isEqualTo(values.get(row) / divisor);
          assertThat(remainders.get(row)).isEqualTo(values.get(row) % divisor);
        }
      }
    }
  }

  @Test
  void aDictionaryIsEvaluatedOnceAndOnlyWhenEnoughRowsUseIt() {
    Evaluator evaluator = Evaluators.compile(Arithmetic.NEGATE.call(DataType.BIGINT, NUMBER));
    Batch rows = batch(new DictionaryVector(new int[] {7, 3, 7}, numbers(10), 3));
    assertThat(evaluator.evaluate(rows)).isNotInstanceOf(DictionaryVector.class);
    DictionaryVector second = (DictionaryVector) evaluator.evaluate(rows);
    assertThat(second.get(1)).isEqualTo(-3L);
    assertThat(((DictionaryVector) evaluator.evaluate(rows)).dictionary())
        .isSameAs(second.dictionary());
  }

  @Test
  void aFilterDecodesEachColumnOnceForTheRowsStillAlive() {
    List<String> reads = new ArrayList<>();
    Chunk chunk =
        new Chunk() {
          @Override
          public int size() {
            return 100;
          }

          @Override
          public Vector read(int column, Selection rows) {
            reads.add(rows.count() + " of column " + column);
            return numbers(100).select(rows);
          }
        };
    Expr loose = Exprs.compare(Comparison.GREATER, NUMBER, Exprs.literal(4));
    Expr tight =
        Exprs.compare(Comparison.LESS, Exprs.column(1, DataType.BIGINT), Exprs.literal(10));
    RowFilter filter = new RowFilter(List.of(loose, tight));
    assertThat(filter.apply(chunk, List.of(0, 2)).size()).isEqualTo(5);
    assertThat(reads).containsExactly("100 of column 0", "95 of column 1", "5 of column 2");
    reads.clear();
    assertThat(filter.apply(chunk, List.of(0, 2)).column(0).get(0)).isEqualTo(5L);
    assertThat(reads).containsExactly("100 of column 1", "10 of column 0", "5 of column 2");
  }

  @Test
  void longListsAreLookedUpWhetherDenseOrSparse() {
    for (long step : new long[] {3, 1L << 40}) {
      List<Expr.Literal> members =
          LongStream.range(0, 20_000).mapToObj(i -> Exprs.literal(i * step)).toList();
      assertThat(
              texts(
                  Exprs.in(NUMBER, members),
                  DataType.BIGINT,
                  0L,
                  19_999 * step,
                  step + 1,
                  -step,
                  null))
          .containsExactly("true", "true", "false", "false", null);
    }
  }

  @Test
  void partitionValuesThatAreNotDatesGiveNull() {
    assertThat(
            texts(
                TimeFunction.parseOrNull(NUMBER, "yyyyMMdd"),
                DataType.BIGINT,
                20240229L,
                20230229L,
                2024011L,
                0L,
                Long.MIN_VALUE,
                null,
                20240229L))
        .containsExactly(
            "2024-02-29 00:00:00", null, null, null, null, null, "2024-02-29 00:00:00");
    assertThat(
            texts(
                TimeFunction.parseOrNull(TEXT, "yyyy-MM-dd HH"),
                DataType.VARCHAR,
                "2024-01-31 23",
                "2024-01-31 25",
                "2024-01-31 23x",
                ""))
        .containsExactly("2024-01-31 23:00:00", null, null, null);
    assertThatThrownBy(() -> TimeFunction.parseOrNull(NUMBER, "YYYYMMdd"))
        .hasMessageContaining("yyyy is the year");
  }

  @Test
  void javaValuesAndTheirTextComeBackUnchanged() {
    for (Object value :
        List.of(
            true,
            (byte) -128,
            (short) 7,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            0.1f,
            1e-7 / 3,
            new BigDecimal("-12345678901234567890123456789.012345678"),
            "é😀",
            new byte[] {0, '\\', 'a', -1},
            LocalDate.of(-44, 3, 15),
            LocalTime.of(23, 59, 59, 999_999_000),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000),
            OffsetDateTime.parse("2025-03-09T07:00:00Z"),
            new Interval(-14, 3, -90_000_000_001L),
            new Interval(Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE))) {
      Expr.Literal literal = JavaValues.literal(value);
      Object parsed =
          TextForms.parse(TextForms.format(literal.value(), literal.type()), literal.type());
      assertThat(JavaValues.toJava(parsed, literal.type())).isEqualTo(value);
    }
  }

  @Test
  void fingerprintsKeepTheirText() {
    Expr condition =
        Exprs.in(
            TextFunction.UPPER.call(TEXT),
            List.of(Exprs.literal("it's"), Exprs.nullOf(TEXT.type())));
    assertThat(ExprPrinter.canonical(condition, column -> "a\"b"))
        .isEqualTo("IN(UPPER(\"a\"\"b\":VARCHAR):VARCHAR,'it''s':VARCHAR,NULL:VARCHAR):BOOLEAN");
  }
}
