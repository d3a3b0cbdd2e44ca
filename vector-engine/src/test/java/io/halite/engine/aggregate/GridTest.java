package io.halite.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** When a table becomes a grid. The plans' tests compare the answers. */
class GridTest {
  private static final List<Expr> KEYS =
      List.of(Exprs.column(0, DataType.BIGINT), Exprs.column(1, DataType.BIGINT));

  private final GridReview review = new GridReview(1);
  private final HashAggregation table =
      new HashAggregation(
          KEYS,
          List.of(
              AggregateCall.of(new Count(), List.of()),
              AggregateCall.of(new Sum(DataType.BIGINT), KEYS.subList(0, 1))));

  @Test
  void keysThatHaveSettledMakeAGridUntilANewValueComes() {
    add(row -> row % 20, row -> row / 20, bytes -> true);
    assertThat(table.isGrid()).isFalse();
    add(row -> row % 20, row -> row / 20, bytes -> true);
    assertThat(table.isGrid()).isTrue();

    add(row -> 20, row -> 0, bytes -> true);
    assertThat(table.isGrid()).isFalse();
    assertThat(table.groupCount()).isEqualTo(101);
  }

  @Test
  void sparseKeysMakeNone() {
    for (int i = 0; i < 4; i++) {
      add(row -> row, row -> row, bytes -> true);
    }
    assertThat(table.isGrid()).isFalse();
  }

  @Test
  void noneIsMadeWithoutMemory() {
    for (int i = 0; i < 4; i++) {
      add(row -> row % 20, row -> row / 20, bytes -> false);
    }
    assertThat(table.isGrid()).isFalse();
  }

  private void add(LongUnaryOperator first, LongUnaryOperator second, LongPredicate grants) {
    table.add(new Batch(new Vector[] {column(first), column(second)}, 100));
    table.considerGrid(review, grants);
  }

  private static Vector column(LongUnaryOperator value) {
    return new LongVector(LongStream.range(0, 100).map(value).toArray(), null, 100);
  }
}
