package io.halite.sql.function;

import static io.halite.sql.function.EdgeTable.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.junit.jupiter.api.Test;

/** Aggregates give DuckDB's results when partial states are merged, as a cube's are. */
class AggregatesAgainstDuckDbTest {
  private static final List<String> CALLS =
      List.of(
          "COUNT(1)",
          "COUNT(DISTINCT n)",
          "SUM(n) FILTER (WHERE k > 0)",
          "AVG(n)",
          "AVG(DISTINCT n * k)",
          "AVG(n) FILTER (WHERE k > 99)",
          "MIN(n * 0.5)",
          "BOOL_AND(n > 0)",
          "BOOL_OR(n > 0)",
          "COUNT_IF(n > k)",
          "VAR_SAMP(n + 1e5)",
          "VAR_POP(n)",
          "STDDEV(DISTINCT n)",
          "STDDEV_POP(n) FILTER (WHERE n = 1 AND k = 1)",
          "STDDEV_SAMP(n) FILTER (WHERE n = 1 AND k = 1)",
          "COVAR_POP(n, n + k)",
          "COVAR_SAMP(n, n + k)",
          "CORR(n, n + k)",
          "CORR(n, 1)");

  @Test
  void agreeWithDuckDb() throws SQLException {
    try (Connection duckDb = EdgeTable.duckDb();
        Statement statement = duckDb.createStatement()) {
      for (String call : CALLS) {
        Expr ours = translate(call);
        Object value = Evaluators.evaluate(ours);
        try (ResultSet result =
            statement.executeQuery("SELECT CAST(" + call + " AS VARCHAR) FROM of_n, of_k")) {
          result.next();
          String text = value == null ? null : TextForms.format(value, ours.type());
          assertThat(EdgeTable.agree(text, result.getString(1), ours.type()))
              .as("%s gives %s, not %s", call, text, result.getString(1))
              .isTrue();
        }
      }
    }
  }

  private static Expr translate(String call) {
    RelNode rel = EdgeTable.analyze(call);
    Aggregate aggregate = (Aggregate) (rel instanceof Project ? rel.getInput(0) : rel);
    RexTranslator translator =
        aggregate.getInput() instanceof Project inputs
            ? new RexTranslator(
                EdgeTable.ZONE,
                field ->
                    EdgeTable.over(inputs.getInput()).translate(inputs.getProjects().get(field)))
            : EdgeTable.over(aggregate.getInput());
    return translator.aggregate(
        aggregate.getAggCallList().get(0), AggregatesAgainstDuckDbTest::compute);
  }

  /** Over every pair of n and k, with one partial state for each k. */
  private static Expr compute(AggregateCall call) {
    int n = position("n");
    int k = position("k");
    int size = COLUMNS.get(n).texts().size();
    Accumulator total = call.function().newAccumulator();
    total.ensureGroups(1);
    for (int place = 0; place < COLUMNS.get(k).texts().size(); place++) {
      Vector[] columns = new Vector[COLUMNS.size()];
      Arrays.fill(
          columns,
          VectorBuilder.constant(
              COLUMNS.get(k).column().type(), COLUMNS.get(k).value(place), size));
      columns[n] =
          VectorBuilder.of(
              COLUMNS.get(n).column().type(),
              IntStream.range(0, size).mapToObj(COLUMNS.get(n)::value).toList());
      Batch all = new Batch(columns, size);
      Batch rows =
          call.filter() == null
              ? all
              : all.select(new RowFilter(List.of(call.filter())).select(all));
      Accumulator part = call.function().newAccumulator();
      part.ensureGroups(1);
      part.add(
          call.arguments().stream()
              .map(argument -> Evaluators.compile(argument).evaluate(rows))
              .toArray(Vector[]::new),
          new int[rows.size()],
          rows.size());
      total.merge(part.states(0, 1), new int[1], 1);
    }
    return Exprs.literal(total.results(0, 1).get(0), call.function().resultType());
  }

  private static int position(String name) {
    return COLUMNS.stream().map(edges -> edges.column().name()).toList().indexOf(name);
  }
}
