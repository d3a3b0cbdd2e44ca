package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.plan.WindowCall.Edge;
import io.halite.engine.plan.WindowCall.EdgeKind;
import io.halite.engine.plan.WindowCall.Exclusion;
import io.halite.engine.plan.WindowCall.Frame;
import io.halite.engine.plan.WindowCall.Function;
import io.halite.engine.sort.SortKey;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowPlansTest {
  private static final Edge UNBOUNDED = new Edge(EdgeKind.UNBOUNDED, null);
  private static final Edge CURRENT = new Edge(EdgeKind.CURRENT_ROW, null);

  @Test
  void evaluatesAsTheReferenceDoes() {
    for (int seed = 0; seed < 150; seed++) {
      RandomTables random = new RandomTables(seed);
      List<DataType> types = new ArrayList<>(random.types(3));
      types.add(0, DataType.INTEGER);
      Plan table = random.table(types, random.pick(List.of(0, 1, 30, 70)), 2 + random.below(12));
      SortKey key = new SortKey(0, random.flip(), random.flip());
      Expr value = column(table, 2);
      List<WindowCall> calls = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        AggregateFunction function = AggregatePlansTest.randomFunction(random, value.type());
        calls.add(new WindowCall.Aggregated(function, List.of(value), frame(random, key)));
        calls.add(positional(random, value, frame(random, key)));
      }
      calls.add(new WindowCall.Aggregated(new Count(), List.of(), frame(random, key)));
      Plans.check(
          seed,
          new Plan.Window(table, random.flip() ? List.of(1) : List.of(), List.of(key), calls),
          false);
    }
  }

  @Test
  void wideFramesOverManyRowsAreWithinReach() {
    int rows = 100_000;
    Plan table = new CountingSource(1, rows).scan();
    Frame running = new Frame(true, UNBOUNDED, CURRENT, Exclusion.NONE);
    Frame others = new Frame(true, UNBOUNDED, UNBOUNDED, Exclusion.CURRENT_ROW);
    Distinct distinct = new Distinct(new Count(), List.of(DataType.BIGINT));
    List<WindowCall> calls =
        List.of(
            new WindowCall.Aggregated(distinct, List.of(column(table, 1)), running),
            new WindowCall.Aggregated(new Count(), List.of(), others));
    assertThat(Plans.run(new Plan.Window(table, List.of(), List.of(SortKey.ascending(0)), calls)))
        .hasSize(rows)
        .allMatch(row -> row.get(2).equals((Long) row.get(0) + 1) && row.get(3).equals(rows - 1L));
  }

  @Test
  void refusesANegativeOffsetAndZeroTiles() {
    Frame frame =
        new Frame(true, new Edge(EdgeKind.PRECEDING, Exprs.literal(-1)), CURRENT, Exclusion.NONE);
    for (WindowCall call :
        List.of(
            new WindowCall.Aggregated(new Count(), List.of(), frame),
            new WindowCall.Positional(
                Function.NTILE, List.of(Exprs.literal(0)), frame, false, DataType.BIGINT))) {
      Plan plan =
          new Plan.Window(Plans.of(DataType.BIGINT, 1L), List.of(), List.of(), List.of(call));
      assertThatThrownBy(() -> Plans.run(plan))
          .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_ARGUMENT);
    }
  }

  private static WindowCall positional(RandomTables random, Expr value, Frame frame) {
    Function function = random.pick(List.of(Function.values()));
    Expr count = Exprs.literal(1L + random.below(5));
    List<Expr> arguments =
        switch (function) {
          case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> List.of();
          case NTILE -> List.of(count);
          case LAG, LEAD ->
              List.of(value, Exprs.literal(random.below(4)), value).subList(0, 1 + random.below(3));
          case FIRST_VALUE, LAST_VALUE -> List.of(value);
          case NTH_VALUE -> List.of(value, count);
        };
    if (arguments.contains(value)) {
      return new WindowCall.Positional(function, arguments, frame, random.flip(), value.type());
    }
    boolean fraction = function == Function.PERCENT_RANK || function == Function.CUME_DIST;
    return new WindowCall.Positional(
        function, arguments, frame, false, fraction ? DataType.DOUBLE : DataType.BIGINT);
  }

  private static Frame frame(RandomTables random, SortKey key) {
    boolean byRows = random.flip();
    Exclusion exclusion = random.flip() ? Exclusion.NONE : random.pick(List.of(Exclusion.values()));
    return new Frame(byRows, edge(random, byRows, key), edge(random, byRows, key), exclusion);
  }

  private static Edge edge(RandomTables random, boolean byRows, SortKey key) {
    EdgeKind kind = random.pick(List.of(EdgeKind.values()));
    if (kind == EdgeKind.UNBOUNDED || kind == EdgeKind.CURRENT_ROW) {
      return new Edge(kind, null);
    }
    long offset = random.below(byRows ? 20 : 4);
    if (byRows) {
      Expr varying =
          Exprs.when(
              Exprs.isNull(Exprs.column(0, DataType.INTEGER)),
              Exprs.literal(30),
              Exprs.literal(offset));
      return new Edge(kind, random.flip() ? Exprs.literal(offset) : varying);
    }
    Arithmetic step =
        (kind == EdgeKind.PRECEDING) == key.descending() ? Arithmetic.ADD : Arithmetic.SUBTRACT;
    return new Edge(
        kind,
        step.call(
            DataType.INTEGER,
            Exprs.column(0, DataType.INTEGER),
            Exprs.literal(offset, DataType.INTEGER)));
  }
}
