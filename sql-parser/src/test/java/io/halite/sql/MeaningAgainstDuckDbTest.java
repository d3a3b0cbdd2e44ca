package io.halite.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.TextForms;
import io.halite.sql.function.RexTranslator;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Project;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningAgainstDuckDbTest {
  private static final Shop SHOP = new Shop();
  private static Connection duckdb;

  @BeforeAll
  static void open() throws SQLException {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckdb.createStatement()) {
      statement.execute("CREATE SCHEMA crm");
      for (String table : Shop.TABLES) {
        statement.execute("CREATE TABLE " + table);
      }
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7 / 2",
        "7.0 / 2",
        "-7 % 3",
        "7.5 % 2",
        "1 + 2 * 3 - -4",
        "2 ^ 3 * 2",
        "-2147483648",
        "3000000000 + 1",
        "99999999999999999999 + 1",
        "12345678901234567890.123 * 1000",
        "0.1 + 0.25",
        ".5 + 1e0",
        "CAST(2.79 AS DECIMAL(3,1))",
        "CAST(2.5 AS INT)",
        "1.23456::DECIMAL",
        "0.1::FLOAT::DOUBLE",
        "'12'::INT + 1",
        "TRY_CAST('x' AS INT)",
        "CAST('abcdef' AS VARCHAR(2))",
        "CAST('a' AS CHAR(3)) || '|'",
        "CASE WHEN 1 > 2 THEN 'large' ELSE 'sm' END || '|'",
        "CASE 2 WHEN 1 THEN 1 WHEN 2 THEN 2.5 END",
        "CASE WHEN FALSE THEN CAST('x' AS INT) ELSE 1 END",
        "'東京' || 'é😀' || 1",
        "'a' = 'a '",
        "'it''s' || E'\\tb'",
        "1 != 2",
        "1 == 1",
        "3 < 3.5",
        "9007199254740993 = 9007199254740992.0",
        "10 > '9'",
        "TRUE = 1",
        "DATE '2025-01-30' < TIMESTAMP '2025-01-30 00:00:00.000001'",
        "DATE '2025-01-30' = '2025-01-30'",
        "TIMESTAMP '2025-01-30 01:02:03.456789'",
        "DATE '2025-01-31' + INTERVAL 1 MONTH",
        "DATE '2025-01-31' - INTERVAL '90 days'",
        "INTERVAL '1' YEAR * 2 + DATE '2024-02-29'",
        "TIMESTAMP '2025-01-01' + INTERVAL (1 + 1) HOUR + INTERVAL '1.5 seconds'",
        "TIMESTAMP '2025-01-01' + INTERVAL 1 MICROSECOND",
        "DATE '2025-03-01' - DATE '2025-02-01'",
        "DATE '2025-03-01' - 1",
        "EXTRACT(HOUR FROM TIMESTAMP '2025-01-30 09:30:00')",
        "SUBSTRING('abcdef' FROM 2 FOR 3) || TRIM(LEADING 'x' FROM 'xax') || POSITION('c' IN 'abc')",
        "'Abc' ILIKE 'a%' AND 'a%' LIKE 'a!%' ESCAPE '!' AND 'b' NOT LIKE 'a'",
        "2 NOT IN (1, NULL)",
        "2 IN (1, 2.0)",
        "(1, 2) IN ((1, 3), (1, 2))",
        "2 NOT BETWEEN 1 AND 2.5 OR FALSE",
        "NOT 1 = 2 AND NULL IS NULL",
        "1 = NULL IS NULL",
        "NULL IS NOT DISTINCT FROM NULL",
        "COALESCE(NULL, 1, 2.5)",
        "NULLIF(1, 1.0)",
        "IF(NULL, 'a', 'b')",
        "NULL + 1",
      })
  void constantsHaveDuckDbsValue(String expression) throws SQLException {
    Project project = (Project) SHOP.analyze("SELECT " + expression + " FROM customer").rel();
    RexTranslator translator = new RexTranslator(ZoneOffset.UTC, index -> null);
    Expr.Literal actual = (Expr.Literal) translator.translate(project.getProjects().get(0));
    try (Statement statement = duckdb.createStatement();
        ResultSet expected = statement.executeQuery("SELECT (" + expression + ")::VARCHAR")) {
      assertThat(expected.next()).isTrue();
      assertThat(actual.value() == null ? null : TextForms.format(actual.value(), actual.type()))
          .isEqualTo(expected.getString(1));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM SALES",
        "SELECT REGION, S.Qty, date, year, value, count, timestamp, day FROM Sales s",
        "SELECT 1 AS year, 2 AS value, 3 AS count, 4 AS order, 5 date, 6 timestamp, 7 \"a b\"",
        "SELECT EXTRACT(HOUR FROM date) AS hour, 1 AS language, 2 AS user, 3 AS rank FROM sales",
        "SELECT qty / 2 a, amt / qty b, weight / 2 c, weight + value d, qty + year e FROM sales",
        "SELECT amt + qty a, amt * amt b, amt - 0.005 c, amt * 2 d, -count e FROM sales",
        "SELECT AVG(qty) a, AVG(amt) b, SUM(amt) c, SUM(year) d, SUM(weight) e FROM sales",
        "SELECT COUNT(*) FILTER (WHERE paid) a, MIN(day) b, MAX(region) c FROM sales",
        "SELECT day + 1 a, day - day b, day + INTERVAL 1 DAY c, COALESCE(day, date) d FROM sales",
        "SELECT NULL::TEXT a, NULL::STRING b, NULL::BLOB c, NULL::TIMESTAMPTZ d, NULL::FLOAT e,"
            + " NULL::DECIMAL f, NULL::NUMERIC(5) g, NULL::DOUBLE PRECISION h, NULL::INT8 i",
        "SELECT 0.05 a, 3000000000 b, 1e3 c, 'x' d",
        "SELECT qty, day FROM sales UNION ALL SELECT 2.5, date FROM sales",
        "SELECT NULL AS a UNION SELECT day FROM sales",
        "SELECT * FROM (VALUES (1, 'a'), (2.5, NULL)) t (a, b)",
        "SELECT * FROM customer JOIN crm.visit USING (id)",
        "SELECT * FROM crm.visit NATURAL FULL JOIN sales",
        "SELECT * FROM customer a, customer b",
        "SELECT crm.visit.pages FROM crm.visit",
        "SELECT region, RANK() OVER (ORDER BY SUM(qty)) r FROM sales GROUP BY 1 QUALIFY r = 1",
        "SELECT qty + 1 AS a, a * 2 AS b FROM sales WHERE b > 3",
      })
  void resultsHaveDuckDbsNamesAndTypes(String query) throws SQLException {
    List<Column> expected = new ArrayList<>();
    try (Statement statement = duckdb.createStatement();
        ResultSet columns = statement.executeQuery("DESCRIBE " + query)) {
      while (columns.next()) {
        DataType type =
            SHOP.analyze("SELECT NULL::" + columns.getString(2)).columns().get(0).type();
        expected.add(new Column(columns.getString(1), type));
      }
    }
    assertThat(SHOP.analyze(query).columns()).isEqualTo(expected);
  }
}
