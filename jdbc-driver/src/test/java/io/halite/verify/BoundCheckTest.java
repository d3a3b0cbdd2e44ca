package io.halite.verify;

import static io.halite.verify.Verdict.Outcome.DIFFERENT;
import static io.halite.verify.Verdict.Outcome.SAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Count;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.summary.Estimate.Side;
import io.halite.engine.summary.FrequentValues;
import io.halite.engine.summary.QuantileSketch;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BoundCheckTest {
  private static final Expr SKETCH = Exprs.column(1, DataType.VARBINARY);

  /** The count of some rows, and an estimate of their values. */
  private static Plan plan(
      AggregateFunction sketch, Expr estimate, int rows, LongUnaryOperator value) {
    List<List<Object>> values =
        LongStream.range(0, rows).map(value).mapToObj(List::<Object>of).toList();
    Plan aggregate =
        new Plan.Aggregate(
            MemorySource.ofRows(List.of(DataType.BIGINT), values).scan(),
            List.of(),
            List.of(
                AggregateCall.of(new Count(), List.of()),
                AggregateCall.of(sketch, List.of(Exprs.column(0, DataType.BIGINT)))),
            false);
    return new Plan.Project(aggregate, List.of(Exprs.column(0, DataType.BIGINT), estimate));
  }

  private static Plan median(int rows, long shift) {
    Expr half = Exprs.literal(0.5, DataType.DOUBLE);
    Expr median =
        Exprs.call(new QuantileSketch.Percentile(Side.BEST), DataType.BIGINT, SKETCH, half);
    return plan(new QuantileSketch(), median, rows, row -> row + shift);
  }

  /** Two values that are nearly as common as each other, among many that occur once. */
  private static Plan commonest(long leader, long runnerUp) {
    Expr top =
        Exprs.call(
            new FrequentValues.Top(Side.BEST),
            DataType.array(DataType.BIGINT),
            SKETCH,
            Exprs.literal(1));
    return plan(
        new FrequentValues(),
        top,
        10_000,
        row -> row < 2010 ? leader : row < 4000 ? runnerUp : row);
  }

  private static Verdict.Outcome compare(Plan cube, Plan source) {
    return new Verifier(Execution.singleThreaded()).compare(() -> cube, () -> source).outcome();
  }

  @Test
  void aPercentileMayMoveByItsBoundAndNoFurther() {
    assertThat(compare(median(10_000, 30), median(10_000, 0))).isEqualTo(SAME);
    assertThat(compare(median(10_000, 700), median(10_000, 0))).isEqualTo(DIFFERENT);
  }

  @Test
  void aSketchThatKeptEveryValueMayNotMoveAtAll() {
    assertThat(compare(median(200, 1), median(200, 0))).isEqualTo(DIFFERENT);
  }

  @Test
  void anExactColumnBesideAnEstimateMayNotMove() {
    assertThat(compare(median(10_001, 0), median(10_000, 0))).isEqualTo(DIFFERENT);
  }

  @Test
  void onlyACloseRivalMayTakeATopPlace() {
    assertThat(compare(commonest(2, 1), commonest(1, 2))).isEqualTo(SAME);
    assertThat(compare(commonest(3, 1), commonest(1, 2))).isEqualTo(DIFFERENT);
  }
}
