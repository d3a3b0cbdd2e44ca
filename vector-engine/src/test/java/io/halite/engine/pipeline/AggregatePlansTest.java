package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static io.halite.engine.pipeline.Plans.columns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregatePlansTest {
  private static final List<Object> ODD_VALUES = Arrays.asList(null, 77L, -9L, Long.MAX_VALUE);

  @Test
  void groupsAsTheReferenceDoes() {
    for (int seed = 0; seed < 200; seed++) {
      Plans.check(seed, randomAggregate(new RandomTables(seed)), false);
    }
  }

  @Test
  void mergedStatesGiveTheSameResults() {
    for (int seed = 0; seed < 100; seed++) {
      Plan.Aggregate whole = randomAggregate(new RandomTables(seed));
      Plan merged = Plans.inParts(whole, whole.keys().size());
      Plans.check(seed, merged, Reference.run(whole), false);
    }
  }

  @Test
  void keysTooWideForOneLongStayApart() {
    for (int seed = 0; seed < 4; seed++) {
      RandomTables random = new RandomTables(seed);
      Plan table = random.table(random.types(24), 1500, 700);
      Plan twice = new Plan.Union(List.of(table, table));
      List<AggregateCall> count = List.of(AggregateCall.of(new Count(), List.of()));
      Plans.check(seed, new Plan.Aggregate(twice, columns(twice, 0, 24), count, false), false);
    }
  }

  /** Small batches make grids of these, which a late key, a NULL or a large addend ends. */
  @Test
  void sumsOverFewValuesOfEachKeyAgree() {
    List<DataType> types = Collections.nCopies(4, DataType.BIGINT);
    for (int seed = 0; seed < 40; seed++) {
      RandomTables random = new RandomTables(seed);
      List<List<Object>> rows = new ArrayList<>();
      while (rows.size() < 1500) {
        List<Object> row = new ArrayList<>();
        for (int side : new int[] {5, 4, 6, 100}) {
          boolean odd = random.below(2500) == 0;
          row.add(odd ? random.pick(ODD_VALUES) : (Object) (random.below(side) - 2L));
        }
        rows.add(row);
      }
      Plan table = MemorySource.ofRows(types, rows).scan();
      List<AggregateCall> calls =
          new ArrayList<>(List.of(AggregateCall.of(new Count(), List.of())));
      for (int i = seed % 5; i >= 0; i--) {
        calls.add(AggregateCall.of(new Sum(DataType.BIGINT), List.of(column(table, 3 - i % 2))));
      }
      Plan twice = new Plan.Union(List.of(table, table));
      Plans.check(seed, new Plan.Aggregate(twice, columns(table, 0, 3), calls, false), false);
    }
  }

  @Test
  void anExactSumIsCheckedOnlyInItsResult() {
    DataType type = DataType.decimal(38, 0);
    BigInteger most = BigInteger.TEN.pow(38).subtract(BigInteger.ONE);
    assertThat(of(new Sum(type), Plans.of(type, most, most, most.negate()))).isEqualTo(most);
    assertThatThrownBy(() -> of(new Sum(type), Plans.of(type, most, 1L)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NUMERIC_OVERFLOW);
    assertThat(of(new Sum(DataType.BIGINT), Plans.of(DataType.BIGINT, Long.MIN_VALUE + 1, -1L)))
        .isEqualTo(Long.MIN_VALUE);
  }

  @Test
  void aGroupedSumCarriesPastALong() {
    for (long value : new long[] {1L << 56, -(1L << 56)}) {
      Plan table = Plans.of(DataType.BIGINT, Collections.nCopies(300, value).toArray());
      AggregateCall sum = AggregateCall.of(new Sum(DataType.BIGINT), columns(table, 0, 1));
      Plans.check(3, new Plan.Aggregate(table, columns(table, 0, 1), List.of(sum), false), false);
    }
  }

  @Test
  void aSingleValueRefusesASecondRowEvenOfNull() {
    SingleValue function = new SingleValue(DataType.VARCHAR);
    assertThat(of(function, Plans.of(DataType.VARCHAR))).isNull();
    assertThat(of(function, Plans.of(DataType.VARCHAR, "a"))).isEqualTo("a");
    assertThatThrownBy(() -> of(function, Plans.of(DataType.VARCHAR, null, "a")))
        .hasFieldOrPropertyWithValue("code", ErrorCode.TOO_MANY_ROWS);
  }

  @Test
  void theOrderOfRowsDoesNotShow() {
    AnyValue any = new AnyValue(DataType.DOUBLE);
    assertThat(of(any, Plans.of(DataType.DOUBLE, null, 0.0, -0.0, 2.0)))
        .isNotNull()
        .isEqualTo(of(any, Plans.of(DataType.DOUBLE, 2.0, -0.0, 0.0, null)));
  }

  @Test
  void aFilterSparesTheArgumentsTheRowsThatItRejects() {
    Plan table = Plans.of(DataType.BIGINT, 0L, 4L, 5L);
    Expr remainder = Arithmetic.MODULO.call(DataType.BIGINT, Exprs.literal(7), column(table, 0));
    Expr positive = Exprs.compare(Comparison.GREATER, column(table, 0), Exprs.literal(0));
    AggregateCall call =
        new AggregateCall(new Sum(DataType.BIGINT), List.of(remainder), positive, false);
    assertThat(Plans.run(new Plan.Aggregate(table, List.of(), List.of(call), false)))
        .containsExactly(Collections.singletonList(5L));
  }

  private static Object of(AggregateFunction function, Plan table) {
    AggregateCall call = AggregateCall.of(function, columns(table, 0, 1));
    return Plans.run(new Plan.Aggregate(table, List.of(), List.of(call), false)).get(0).get(0);
  }

  private static Plan.Aggregate randomAggregate(RandomTables random) {
    Plan table =
        random.table(random.types(6), random.pick(List.of(0, 5, 100, 400)), 2 + random.below(40));
    List<AggregateCall> calls = new ArrayList<>();
    calls.add(AggregateCall.of(new Count(), List.of()));
    List<DataType> pair = table.types().subList(4, 6);
    calls.add(AggregateCall.of(new Distinct(new Count(), pair), columns(table, 4, 6)));
    int text = table.types().indexOf(DataType.VARCHAR);
    if (text >= 0) {
      Distinct texts = new Distinct(new Count(), List.of(DataType.VARCHAR));
      calls.add(AggregateCall.of(texts, List.of(column(table, text))));
    }
    for (int i = 0; i < 5; i++) {
      Expr argument = column(table, random.below(6));
      Expr filter = random.below(4) == 0 ? Exprs.isNotNull(column(table, 3)) : null;
      calls.add(
          new AggregateCall(
              randomFunction(random, argument.type()), List.of(argument), filter, false));
    }
    return new Plan.Aggregate(table, columns(table, 0, random.below(5)), calls, false);
  }

  static AggregateFunction randomFunction(RandomTables random, DataType type) {
    AggregateFunction sum = type.isExact() || type.isFloating() ? new Sum(type) : new Count();
    AggregateFunction function =
        random.pick(List.of(sum, sum, new Count(), Extreme.min(type), Extreme.max(type)));
    return random.below(3) == 0 ? new Distinct(function, List.of(type)) : function;
  }
}
