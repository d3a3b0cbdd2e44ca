package io.halite.sql.function;

import static io.halite.sql.function.EdgeTable.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.sql.function.EdgeTable.Edges;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexOver;
import org.junit.jupiter.api.Test;

/**
 * Frames and arguments reach the engine as DuckDB reads them. Each call reads only its sort key.
 */
class WindowsAgainstDuckDbTest {
  private static final List<String> CALLS =
      List.of(
          "SUM(n) OVER (ORDER BY n RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)",
          "SUM(n) OVER (ORDER BY n DESC RANGE BETWEEN 1.5 PRECEDING AND 0.5 PRECEDING)",
          "COUNT(*) OVER (ORDER BY n RANGE BETWEEN 0.5 FOLLOWING AND 2.5 FOLLOWING)",
          "MAX(price) OVER (ORDER BY price RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING)",
          "COUNT(*) OVER (ORDER BY rate RANGE BETWEEN CURRENT ROW AND 12 FOLLOWING)",
          "COUNT(*) OVER (ORDER BY i RANGE BETWEEN 7.0 PRECEDING AND CURRENT ROW EXCLUDE CURRENT"
              + " ROW)",
          "COUNT(*) OVER (ORDER BY e RANGE BETWEEN INTERVAL 1 YEAR PRECEDING AND CURRENT ROW)",
          "COUNT(*) OVER (ORDER BY d RANGE BETWEEN INTERVAL 700 HOUR PRECEDING AND CURRENT ROW)",
          "COUNT(*) OVER (ORDER BY tz RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND CURRENT ROW)",
          "AVG(n) OVER (ORDER BY n ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING)",
          "STDDEV(n) OVER (ORDER BY n)",
          "LAG(price, 2, 0) OVER (ORDER BY price)",
          "LEAD(n) OVER (ORDER BY n NULLS FIRST)",
          "NTILE(3) OVER (ORDER BY n)",
          "NTH_VALUE(t, 2) OVER (ORDER BY t)",
          "PERCENT_RANK() OVER (ORDER BY n DESC)");

  @Test
  void agreeWithDuckDb() throws SQLException {
    try (Connection duckDb = EdgeTable.duckDb();
        Statement statement = duckDb.createStatement()) {
      CALLS.forEach(call -> check(call, statement));
    }
  }

  private static void check(String call, Statement duckDb) {
    Project project = (Project) EdgeTable.analyze(call);
    RexOver over = (RexOver) project.getProjects().get(0);
    RexFieldCollation order = over.getWindow().orderKeys.get(0);
    Edges key = COLUMNS.get(((RexInputRef) order.left).getIndex());
    List<WindowCall> calls = new ArrayList<>();
    Expr value =
        new RexTranslator(EdgeTable.ZONE, field -> Exprs.column(0, key.column().type()))
            .window(
                over,
                each -> {
                  calls.add(each);
                  return Exprs.column(calls.size(), each.type());
                });
    Plan rows =
        MemorySource.ofRows(
                List.of(key.column().type()),
                IntStream.range(0, key.texts().size())
                    .mapToObj(place -> Arrays.asList(key.value(place)))
                    .toList())
            .scan();
    SortKey sort =
        new SortKey(0, order.getDirection().isDescending(), call.contains("NULLS FIRST"));
    Plan window = new Plan.Window(rows, List.of(), List.of(sort), calls);
    Plan sorted = new Plan.Sort(window, List.of(SortKey.ascending(0)), Long.MAX_VALUE);
    Batch ours =
        PlanRunner.store(new Plan.Project(sorted, List.of(value)), Execution.singleThreaded())
            .load()
            .get(0);
    String sql =
        "SELECT CAST(%s AS VARCHAR) FROM of_%s ORDER BY %<s".formatted(call, key.column().name());
    try (ResultSet theirs = duckDb.executeQuery(sql)) {
      for (int row = 0; theirs.next(); row++) {
        Object result = ours.column(0).get(row);
        String text = result == null ? null : TextForms.format(result, value.type());
        assertThat(EdgeTable.agree(text, theirs.getString(1), value.type()))
            .as("%s gives %s in row %d, not %s", call, text, row, theirs.getString(1))
            .isTrue();
      }
    } catch (SQLException e) {
      throw new AssertionError(call, e);
    }
  }
}
