package io.halite.sql.function;

import static io.halite.sql.function.EdgeTable.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.function.EdgeTable.Edges;
import io.halite.type.DataType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each line of {@code expressions.txt} gives DuckDB's values and errors, in every form of vector.
 */
class FunctionsAgainstDuckDbTest {
  private static final String FAILS = "an error";

  private static Connection duckDb;

  /** The position of the row's value in each column, and the expression's value there. */
  private record Row(int[] places, String value) {}

  @BeforeAll
  static void open() throws SQLException {
    duckDb = EdgeTable.duckDb();
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  static List<String> expressions() {
    return EdgeTable.lines("expressions.txt");
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void agreesWithDuckDb(String line) throws SQLException {
    String[] spellings = line.split(" <=> ", -1);
    Expr expr = EdgeTable.translate(spellings[0]);
    int[] columns = Exprs.columns(expr).stream().toArray();
    Evaluator evaluator = Evaluators.compile(expr);
    List<String> differences = new ArrayList<>();
    List<Row> good = new ArrayList<>();
    for (Row row : ask(spellings[spellings.length - 1], columns)) {
      String ours;
      try {
        ours = text(evaluator.evaluate(batch(List.of(row), columns, false)), 0, expr.type());
        good.add(new Row(row.places, ours));
      } catch (HaliteException e) {
        assertThat(Exprs.canFail(expr)).as("%s can fail: %s", line, e).isTrue();
        ours = isStricter(e, row.value) ? row.value : FAILS;
      }
      boolean failed = FAILS.equals(ours) || FAILS.equals(row.value);
      if (!EdgeTable.agree(ours, row.value, failed ? DataType.VARCHAR : expr.type())) {
        differences.add(describe(row, columns) + " gives " + ours + ", not " + row.value);
      }
    }
    assertThat(differences).as(line).isEmpty();
    assertThat(good).as(line).anyMatch(row -> row.value != null);
    check(expr, good, batch(good, columns, false));
    check(expr, good, batch(good, columns, true));
    for (int column : columns) {
      checkWithConstant(expr, good, columns, column);
    }
  }

  /** Where Halite refuses to divide by zero or to overflow, DuckDB gives NULL or no number. */
  private static boolean isStricter(HaliteException error, String theirs) {
    boolean noNumber = theirs != null && theirs.matches("-?(inf|nan)");
    return error.code() == ErrorCode.DIVISION_BY_ZERO
        ? theirs == null || noNumber
        : error.code() == ErrorCode.NUMERIC_OVERFLOW && noNumber;
  }

  private static void checkWithConstant(Expr expr, List<Row> rows, int[] columns, int column) {
    Edges edges = COLUMNS.get(column);
    for (int place : IntStream.range(0, edges.texts().size()).toArray()) {
      List<Row> matching = rows.stream().filter(row -> row.places[column] == place).toList();
      Batch batch = batch(matching, columns, place % 2 == 0);
      batch.columns()[column] =
          VectorBuilder.constant(edges.column().type(), edges.value(place), matching.size());
      check(expr, matching, batch);
    }
  }

  private static void check(Expr expr, List<Row> rows, Batch batch) {
    Vector results = Evaluators.compile(expr).evaluate(batch);
    assertThat(
            IntStream.range(0, results.size())
                .mapToObj(row -> text(results, row, expr.type()))
                .toList())
        .isEqualTo(rows.stream().map(Row::value).toList());
  }

  private static String text(Vector vector, int row, DataType type) {
    return vector.isNull(row) ? null : TextForms.format(vector.get(row), type, EdgeTable.ZONE);
  }

  private static Batch batch(List<Row> rows, int[] columns, boolean coded) {
    Vector[] vectors = new Vector[COLUMNS.size()];
    for (int column : columns) {
      Edges edges = COLUMNS.get(column);
      List<Object> values =
          IntStream.range(0, edges.texts().size()).mapToObj(edges::value).toList();
      int[] codes = rows.stream().mapToInt(row -> row.places[column]).toArray();
      Vector vector =
          new DictionaryVector(
              codes, VectorBuilder.of(edges.column().type(), values), codes.length);
      // Built afresh, a wide DECIMAL is held in longs whenever these rows fit in them.
      List<Object> picked = Arrays.stream(codes).mapToObj(values::get).toList();
      vectors[column] = coded ? vector : VectorBuilder.of(edges.column().type(), picked);
    }
    return new Batch(vectors, rows.size());
  }

  private static String describe(Row row, int[] columns) {
    return Arrays.stream(columns)
        .mapToObj(column -> COLUMNS.get(column).texts().get(row.places[column]))
        .toList()
        .toString();
  }

  private static List<Row> ask(String expression, int[] columns) throws SQLException {
    StringBuilder sql =
        new StringBuilder("SELECT TRY([CAST((" + expression + ") AS VARCHAR)]) AS outcome");
    sql.append(", outcome[1]");
    Arrays.stream(columns)
        .forEach(
            column ->
                sql.append(", ").append(COLUMNS.get(column).column().name()).append("_place"));
    List<Row> rows = new ArrayList<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery(sql + " FROM " + EdgeTable.crossJoin(columns))) {
      while (result.next()) {
        int[] places = new int[COLUMNS.size()];
        for (int i = 0; i < columns.length; i++) {
          places[columns[i]] = result.getInt(3 + i);
        }
        rows.add(new Row(places, result.getObject(1) == null ? FAILS : result.getString(2)));
      }
    }
    return rows;
  }
}
