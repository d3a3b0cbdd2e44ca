package io.halite.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryAnalyzerTest {
  private final Shop shop = new Shop();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT qty + 1 q FROM sales GROUP BY 1 | SELECT qty + 1 q FROM sales GROUP BY qty + 1
          SELECT qty + 1 q FROM sales GROUP BY q | SELECT qty + 1 q FROM sales GROUP BY qty + 1
          SELECT qty % 2 qty FROM sales GROUP BY qty | SELECT qty % 2 qty FROM sales GROUP BY sales.qty
          SELECT id k, 5 f, SUM(qty) s FROM sales GROUP BY ROLLUP(k, 2) | SELECT id k, 5 f, SUM(qty) s FROM sales GROUP BY ROLLUP(1, f)
          SELECT id, 1 o, SUM(qty) s, -qty n FROM sales GROUP BY ALL | SELECT id, 1 o, SUM(qty) s, -qty n FROM sales GROUP BY id, -qty
          SELECT SUM(qty) qty FROM sales HAVING qty > 1 | SELECT SUM(qty) qty FROM sales HAVING SUM(qty) > 1
          SELECT MAX(id) qty FROM sales GROUP BY qty HAVING qty > 1 | SELECT MAX(id) qty FROM sales GROUP BY qty HAVING sales.qty > 1
          SELECT -qty qty FROM sales ORDER BY qty DESC | SELECT -qty qty FROM sales ORDER BY 1 DESC
          SELECT -qty qty FROM sales ORDER BY qty + 1 | SELECT -qty qty FROM sales ORDER BY sales.qty + 1
          SELECT -id qty FROM sales WHERE qty > 1 | SELECT -id qty FROM sales WHERE sales.qty > 1
          SELECT * FROM customer ORDER BY 2 | SELECT * FROM customer ORDER BY tier
          SELECT c.id FROM customer c, sales ORDER BY id | SELECT c.id FROM customer c, sales ORDER BY c.id
          SELECT id FROM customer c JOIN sales USING (id) WHERE id > 1 | SELECT c.id FROM customer c JOIN sales ON c.id = sales.id WHERE c.id > 1
          SELECT id FROM customer c RIGHT JOIN sales USING (id) GROUP BY id | SELECT s.id FROM customer c RIGHT JOIN sales s ON c.id = s.id GROUP BY s.id
          SELECT halite.crm.visit.id FROM HALITE.crm.visit | SELECT id FROM crm.visit
          SELECT id FROM main.sales FETCH FIRST 2 ROWS ONLY | SELECT id FROM sales LIMIT 2
          SELECT {fn upper(region)} u, {d '2025-01-01'} d FROM sales | SELECT UPPER(region) u, DATE '2025-01-01' d FROM sales
          """)
  void twoSpellingsGiveOnePlan(String first, String second) {
    assertThat(shop.plan(first)).isEqualTo(shop.plan(second));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT regon FROM sales | 42703 line 1, column 8: there is no column "regon"; did you mean "Region"?
          SELECT s.regon FROM sales s | 42703 line 1, column 10: there is no column "regon" in "s"; did you mean "Region"?
          SELECT id FROM sales, customer | 42702 line 1, column 8: column "id" is ambiguous
          SELECT * FROM sale | 42P01 line 1, column 15: there is no table or view "sale"; did you mean "sales"?
          SELECT * FROM visit | 42P01 line 1, column 15: there is no table or view "visit"; did you mean "crm.visit"?
          SELECT * FROM cmr.visit | 42P01 line 1, column 15: there is no table or view "cmr.visit"; did you mean "crm.visit"?
          SELECT x.id FROM sales | 42P01 line 1, column 8: FROM has no table or alias "x"
          SELECT qty FROM sales GROUP BY id | 42803 line 1, column 8: column "qty" must be in GROUP BY
          SELECT 1 FROM sales WHERE SUM(qty) > 1 | 42803 line 1, column 27
          SELECT summ(qty) FROM sales GROUP BY id | 42883 line 1, column 8: there is no function "summ"; did you mean "sum"?
          SELECT SUM(region) FROM sales | 42883 line 1, column 8
          SELECT day * 2 FROM sales | 42883 line 1, column 8: there is no operator DATE * INTEGER
          SELECT 1, day = 1 FROM sales | 42804 line 1, column 11: cannot compare DATE and INTEGER
          SELECT CAST(day AS INT) FROM sales | 42804 line 1, column 8: cannot cast DATE to INTEGER
          SELECT 1 FROM sales WHERE qty | 42804 line 1, column 27
          SELECT 1 UNION SELECT day FROM sales | 42804 line 1
          SELECT 1 FROM sales LIMIT 1.5 | 42804 line 1, column 27
          SELECT qty FROM sales ORDER BY 2 | 42P10 line 1, column 32: position 2 is not in the select list
          SELECT 1 FROM sales JOIN customer USING (tier) | 42703 line 1, column 42: the left side of the join has no column "tier"
          SELECT CAST(1 AS tex) | 42704 line 1, column 18: there is no type "tex"; did you mean "TEXT"?
          SELECT DATE '2025-13-01' | 22007 line 1, column 8
          SELECT (SELECT 1, 2) | 42601 line 1, column 9: a subquery that is used as a value must have one column
          SELECT * FORM sales | 42601 line 1, column 10: syntax error at 'FORM'; did you mean "FROM"?
          SELECT * FROM sales WHER qty = 1 | 42601 line 1, column 21: syntax error at 'WHER'; did you mean "WHERE"?
          SELECT (1 | 42601 line 1, column 10: syntax error at the end of the statement
          SELECT 1 /* x | 42601 line 1, column 9: syntax error at '/* x': the comment is not closed
          SELECT 1; SELECT 2 | 42601 line 1, column 11: syntax error at 'SELECT': send one statement at a time
          SELECT 0x1F | 42601 line 1, column 8: '0x1F' is not a number
          """)
  void errorsNameTheirCauseAndPlace(String query, String expected) {
    assertThat(shop.failure(query)).startsWith(expected).doesNotContain("\n");
  }

  @Test
  void placesCountLinesOfAnyEnding() {
    assertThat(shop.failure("SELECT 1,\r\n\t2,\r -- c\n  nope FROM sales"))
        .startsWith("42703 line 4, column 3");
  }

  @Test
  void anExpressionIsNamedByItsText() {
    assertThat(shop.analyze("SELECT count( * ),\n (SUM(qty) + 1)*2 FROM sales").columns())
        .extracting(Column::name)
        .containsExactly("count( * )", "(SUM(qty) + 1)*2");
  }

  @Test
  void aStarSelectsASubquerysRepeatedNames() {
    assertThat(shop.analyze("SELECT * FROM (SELECT s.id, c.id FROM sales s, customer c)").columns())
        .containsExactly(new Column("id", DataType.INTEGER), new Column("id_2", DataType.BIGINT));
  }

  @Test
  void aSumOfIntegersWidens() {
    assertThat(shop.analyze("SELECT SUM(count), SUM(qty), SUM(year) FROM sales").columns())
        .extracting(Column::type)
        .containsExactly(DataType.BIGINT, DataType.BIGINT, DataType.decimal(38, 0));
  }

  @Test
  void nullsSortLastInBothDirections() {
    Sort sort = (Sort) shop.analyze("SELECT * FROM sales ORDER BY 1, 2 DESC, 3 NULLS FIRST").rel();
    assertThat(sort.getCollation().getFieldCollations())
        .extracting(key -> key.nullDirection)
        .containsExactly(
            RelFieldCollation.NullDirection.LAST,
            RelFieldCollation.NullDirection.LAST,
            RelFieldCollation.NullDirection.FIRST);
    assertThat(shop.plan("SELECT SUM(qty) OVER (ORDER BY id DESC) s FROM sales"))
        .contains("s=[SUM($2) OVER (ORDER BY $0 DESC NULLS LAST)]");
  }

  @Test
  void nothingIsFoldedOrSimplified() {
    assertThat(shop.plan("SELECT 2147483647 + 1 a, qty - qty b FROM sales WHERE id = id"))
        .contains("+(2147483647, 1)", "-($2, $2)", "=($0, $0)");
    assertThat(shop.plan("SELECT CAST(300 AS TINYINT) a, AVG(qty) b FROM sales"))
        .contains("CAST(300):TINYINT", "AVG($0)");
  }

  @Test
  void everyTableColumnAllowsNull() {
    assertThat(shop.analyze("SELECT * FROM sales").rel().getRowType().getFieldList())
        .allMatch(field -> field.getType().isNullable());
  }

  @Test
  void calcitesOwnCharsetIsUntouched() {
    assertThat(shop.plan("SELECT '東' a")).contains("東");
    assertThat(Util.getDefaultCharset().name()).isEqualTo("ISO-8859-1");
  }

  @Test
  void viewsAreExpandedInTheirOwnScope() {
    shop.withView("crm.busy (who) AS SELECT id FROM visit WHERE pages > 9")
        .withView("vip AS SELECT tier FROM customer JOIN crm.busy ON id = who");
    AnalyzedQuery query = shop.analyze("WITH customer AS (SELECT 1) SELECT * FROM vip");
    assertThat(query.tables())
        .extracting(TableName::toString)
        .containsExactlyInAnyOrder("vip", "customer", "crm.busy", "crm.visit");
    assertThat(RelOptUtil.findAllTables(query.rel()))
        .extracting(table -> table.unwrap(TableLookup.Table.class).name().name())
        .containsExactly("customer", "visit");
  }

  @Test
  void aViewThatDependsOnItselfIsRefused() {
    shop.withView("a AS SELECT * FROM b").withView("b AS SELECT 1 one");
    TableLookup.View replacement = new TableLookup.View(TableName.of("B"), "SELECT * FROM a");
    assertThatThrownBy(() -> new QueryAnalyzer(shop).viewColumns(replacement))
        .hasMessageEndingWith("a view depends on itself: B uses a uses b");
    assertThat(shop.withView("b AS SELECT * FROM a").failure("SELECT * FROM a"))
        .startsWith("42P17");
  }

  @Test
  void anErrorInAViewNamesTheView() {
    assertThat(shop.withView("v AS SELECT gone FROM sales").failure("SELECT 1 FROM v"))
        .startsWith("42703 in view v: line 1, column 8");
  }

  @Test
  void hintsAreHandedOn() {
    assertThat(shop.analyze("SELECT /*+ model(Cube1) */ qty FROM sales").hints())
        .containsExactly(new AnalyzedQuery.Hint("MODEL", List.of("Cube1")));
  }

  @Test
  void aParameterKeepsTheTypeOfItsValue() {
    Statement.Query query =
        StatementParser.parseQuery("SELECT id FROM sales WHERE qty < ? OR region = ? LIMIT ?");
    QueryAnalyzer analyzer = new QueryAnalyzer(shop);
    List<DataType> bound = Arrays.asList(DataType.decimal(2, 1), null, DataType.INTEGER);
    assertThat(RelOptUtil.toString(analyzer.analyze(query, LiftedSql.NONE, bound).rel()))
        .contains("<(CAST($2):DECIMAL(11, 1), CAST(?0):DECIMAL(11, 1))", "=($1, null)")
        .contains("fetch=[?2]");
    assertThat(analyzer.analyze(query).parameterTypes())
        .containsExactly(DataType.INTEGER, DataType.VARCHAR, DataType.BIGINT);
    assertThat(shop.analyze("SELECT id FROM sales WHERE ?").parameterTypes())
        .containsExactly(DataType.BOOLEAN);
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  private RexCall condition(String where) {
    Filter filter =
        (Filter) shop.analyzeLifted("SELECT id FROM sales WHERE " + where).rel().getInput(0);
    return (RexCall) filter.getCondition();
  }

  @Test
  void longListsStayFlat() {
    assertThat(condition("id IN (" + repeat(100_000, ",", i -> "" + i) + ")").getOperands())
        .hasSize(100_001);
    assertThat(condition(repeat(5_000, " OR ", i -> "region LIKE '" + i + "'")).getOperands())
        .hasSize(5_000);
    assertThat(shop.analyze(repeat(1_000, " UNION ALL ", i -> "SELECT " + i)).columns()).hasSize(1);
  }

  @Test
  void depthWithinTheLimitsIsAnalyzed() {
    assertThat(shop.analyze("SELECT " + repeat(500, "+", i -> "qty") + " FROM sales").columns())
        .hasSize(1);
    assertThat(shop.analyze("SELECT * FROM (".repeat(120) + "SELECT 1" + ")".repeat(120)).columns())
        .hasSize(1);
  }

  @Test
  void depthAndSizePastTheLimitsAreRefused() {
    String doubling =
        repeat(40, ",", i -> "t" + (i + 1) + " AS (SELECT 1 FROM t" + i + " a, t" + i + " b)");
    for (String query :
        List.of(
            "SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000),
            "SELECT " + "NOT ".repeat(50_000) + "TRUE",
            "SELECT * FROM " + "(".repeat(50_000),
            "SELECT " + repeat(50_000, "+", i -> "1"),
            "SELECT 1 a0, " + repeat(60, ",", i -> "a" + i + " + a" + i + " a" + (i + 1)),
            "WITH t0 AS (SELECT 1), " + doubling + " SELECT * FROM t40",
            "SELECT 1" + " ".repeat(16_000_000))) {
      assertThat(shop.failure(query)).startsWith("54000").contains("more than");
    }
  }
}
