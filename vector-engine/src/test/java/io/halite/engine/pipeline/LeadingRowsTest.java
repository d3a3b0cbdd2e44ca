package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.plan.WindowCall.Edge;
import io.halite.engine.plan.WindowCall.EdgeKind;
import io.halite.engine.plan.WindowCall.Exclusion;
import io.halite.engine.plan.WindowCall.Frame;
import io.halite.engine.plan.WindowCall.Function;
import io.halite.engine.sort.SortKey;
import io.halite.engine.window.LeadingRows;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeadingRowsTest {
  private static final List<Function> RANKS =
      List.of(Function.ROW_NUMBER, Function.RANK, Function.DENSE_RANK);
  private static final List<DataType> NUMBERS =
      List.of(DataType.INTEGER, DataType.BIGINT, DataType.DOUBLE);
  private static final Edge UNBOUNDED = new Edge(EdgeKind.UNBOUNDED, null);
  private static final Frame WHOLE = new Frame(true, UNBOUNDED, UNBOUNDED, Exclusion.NONE);

  @Test
  void keepsTheRowsThatTheReferenceDoes() {
    for (int seed = 0; seed < 200; seed++) {
      RandomTables random = new RandomTables(seed);
      List<DataType> types = new ArrayList<>(random.types(3));
      types.add(random.pick(NUMBERS));
      Plan table = random.table(types, random.pick(List.of(5, 60, 200)), 2 + random.below(12));
      List<Integer> partitionBy = Plans.numbers(0, random.below(3));
      List<SortKey> order = new ArrayList<>();
      if (!partitionBy.isEmpty() && random.flip()) {
        order.add(SortKey.ascending(0));
      }
      order.add(new SortKey(3, random.flip(), random.flip()));
      if (random.flip()) {
        order.add(new SortKey(2, random.flip(), random.flip()));
      }
      Plan.Filter filter =
          filter(
              window(table, partitionBy, order, random.pick(RANKS), random.pick(RANKS)),
              random.pick(List.of(Comparison.EQUAL, Comparison.LESS, Comparison.LESS_OR_EQUAL)),
              1 + random.below(4));
      assertThat(LeadingRows.of(filter)).isNotNull();
      Plans.check(seed, filter, false);
    }
  }

  @Test
  void dropsAllButTheFirstOfManyRows() {
    Plan table = new CountingSource(1, 20_000).scan();
    SortKey latest = new SortKey(0, true, false);
    Plan.Window window = window(table, List.of(), List.of(latest), Function.RANK);
    LeadingRows leading = LeadingRows.of(filter(window, Comparison.LESS_OR_EQUAL, 3));
    long kept =
        Execution.singleThreaded()
            .scoped(scope -> leading.keep(PlanRunner.store(table, scope), scope).rowCount());
    assertThat(kept).isEqualTo(3);
  }

  @Test
  void isRefusedWhereALaterRowMayCount() {
    Plan numbers = Plans.of(DataType.BIGINT, 1L);
    List<SortKey> order = List.of(SortKey.ascending(0));
    Plan.Window ranked = window(numbers, List.of(), order, Function.RANK);
    assertThat(LeadingRows.of(filter(ranked, Comparison.LESS, 3))).isNotNull();
    assertThat(LeadingRows.of(filter(ranked, Comparison.GREATER, 3))).isNull();
    assertThat(LeadingRows.of(filter(ranked, Comparison.NOT_EQUAL, 3))).isNull();
    assertThat(LeadingRows.of(filter(ranked, Comparison.LESS, 1000))).isNull();
    for (Plan.Window window :
        List.of(
            window(numbers, List.of(), order, Function.RANK, Function.CUME_DIST),
            window(numbers, List.of(), List.of(), Function.ROW_NUMBER),
            window(numbers, List.of(0), order, Function.RANK),
            window(Plans.of(DataType.VARCHAR, "a"), List.of(), order, Function.RANK),
            window(Plans.of(RandomTables.WIDE, 1L), List.of(), order, Function.RANK))) {
      assertThat(LeadingRows.of(filter(window, Comparison.EQUAL, 1))).isNull();
    }
  }

  private static Plan.Window window(
      Plan input, List<Integer> partitionBy, List<SortKey> order, Function... functions) {
    return new Plan.Window(
        input, partitionBy, order, Arrays.stream(functions).map(LeadingRowsTest::call).toList());
  }

  private static WindowCall call(Function function) {
    DataType type = RANKS.contains(function) ? DataType.BIGINT : DataType.DOUBLE;
    return new WindowCall.Positional(function, List.of(), WHOLE, false, type);
  }

  /** On the window's first call. */
  private static Plan.Filter filter(Plan.Window window, Comparison comparison, long rank) {
    return new Plan.Filter(
        window,
        List.of(
            Exprs.test(
                comparison, column(window, window.input().types().size()), Exprs.literal(rank))));
  }
}
