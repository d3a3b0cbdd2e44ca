package io.halite.sql.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Simplifier;
import io.halite.engine.expr.TextForms;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.Shop;
import io.halite.sql.function.RexTranslator;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.type.CalciteTypes;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Filter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralLifterTest {
  private final Shop shop = new Shop();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      emptyValue = "",
      textBlock =
          """
          1 -2.50 it's | SELECT 9 FROM sales WHERE id=1 AND amt>=-2.50 OR NOT (region <> 'it''s') LIMIT 9
          1 2 3 4 | SELECT 9 FROM sales WHERE id NOT BETWEEN 1 AND 2 AND 3 < qty AND (4 = id);
          1 3 a% | SELECT 9 FROM sales WHERE id IN (1, 9 + 9, 3) AND region LIKE 'a%' ESCAPE '!'
          2025-01-30 2025-01-30 01:00:00 | SELECT 9 FROM sales WHERE day > DATE '2025-01-30' AND date < timestamp'2025-01-30 01:00:00'
          1 2 | WITH t AS (SELECT id FROM sales WHERE id = 1) SELECT 9 FROM t WHERE id IN (SELECT 9 FROM t WHERE id = 2)
          1 2 | SELECT 9 FROM sales WHERE id = 1 UNION SELECT 9 FROM sales s WHERE s.id = /* 9' */ 2 -- AND 9 = 9
          1 | SELECT 9 "where" FROM sales WHERE region = E'\\' = 9' AND id = 1
          1 | SELECT * EXCEPT (qty), (SELECT 9 FROM customer WHERE id = 9) FROM sales WHERE id = 1
          1 | SELECT MODE() WITHIN GROUP (ORDER BY qty) FROM sales WHERE id = 1
          ~~ | SELECT 9 FROM sales WHERE id = 9 + 9 AND id * 9 > qty - 9 AND region = '9'::TEXT AND id = ABS(9)
          ~~ | SELECT 9 FROM sales WHERE CASE WHEN id = 9 AND (qty IN (9)) THEN paid END AND IF(id = 9, paid, paid)
          ~~ | SELECT id = 9, (SELECT 9 FROM customer WHERE id = 9), id IS DISTINCT FROM (SELECT 9 WHERE 9 = 9) FROM sales
          ~~ | SELECT 9 FROM sales JOIN customer ON qty = 9 GROUP BY qty = 9 HAVING COUNT(*) FILTER (WHERE qty = 9) > 9 ORDER BY (SELECT 9 WHERE 9 = 9)
          """)
  void onlyWholeOperandsInWhereAreLifted(String expected, String query) {
    assertThat(
            LiteralLifter.lift(query).literals().stream()
                .map(literal -> TextForms.format(literal.value(), literal.type()))
                .collect(joining(" ")))
        .isEqualTo(expected);
    assertThat(shop.analyzeLifted(query).shareable()).isTrue();
  }

  private static String key(String literal) {
    return LiteralLifter.lift("SELECT 1 FROM t WHERE x = " + literal).key();
  }

  @Test
  void theKeyHoldsTypesButNoValues() {
    assertThat(key("3")).isEqualTo(key("-42"));
    assertThat(key("'a'")).isEqualTo(key("'abc'"));
    assertThat(
            List.of(
                    "3",
                    "3.5",
                    "3.55",
                    "3000000000",
                    "3e0",
                    "'3'",
                    "DATE '2025-01-01'",
                    "?",
                    "NULL")
                .stream()
                .map(LiteralLifterTest::key))
        .doesNotHaveDuplicates();
    assertThat(LiteralLifter.lift(key("3")).key()).isNotEqualTo(key("3"));
  }

  @Test
  void definitionsAndViewsKeepTheirLiterals() {
    assertThat(LiteralLifter.lift("CREATE VIEW v AS SELECT 1 WHERE 1 = 1").literals()).isEmpty();
    shop.withView("v AS SELECT id FROM sales WHERE qty = 7");
    assertThat(shop.analyzeLifted("SELECT id FROM v WHERE id = 7").rel().explain())
        .contains("=($2, 7)", "=($0, ?0)");
  }

  @Test
  void anInvalidLiteralFailsAtItsOwnPlace() {
    assertThatThrownBy(
            () ->
                shop.analyzeLifted("SELECT 1 FROM sales WHERE id = 1 AND day = DATE '2025-02-30'"))
        .hasMessageStartingWith("line 1, column 44");
  }

  @Test
  void liftedLiteralsFollowTheUsersParameters() {
    String sql = "SELECT '?' FROM sales WHERE id = 1 AND qty = ? AND year = 1";
    LiftedSql lifted = LiteralLifter.lift(sql);
    assertThat(lifted.parameterCount()).isEqualTo(1);
    AnalyzedQuery query =
        new QueryAnalyzer(shop)
            .analyze(StatementParser.parseQuery(sql), lifted, List.of(DataType.INTEGER));
    assertThat(query.rel().explain()).contains("=($0, ?1), =($2, ?0), =($6, CAST(?2):BIGINT)");
  }

  @Test
  void aSpanThatIsNoLiteralMakesThePlanPrivate() {
    String sql = "SELECT 1 FROM sales WHERE id = 12";
    LiftedSql right = LiteralLifter.lift(sql);
    LiftedSql wrong = new LiftedSql(sql, right.key(), right.literals(), new int[] {31, 32}, 0);
    AnalyzedQuery query =
        new QueryAnalyzer(shop).analyze(StatementParser.parseQuery(sql), wrong, List.of());
    assertThat(query.shareable()).isFalse();
    assertThat(query.rel().explain()).contains("=($0, 12)");
  }

  @Test
  void aCachedPlanWithOtherLiteralsIsTheFreshPlan() {
    Random random = new Random(1);
    Map<String, Expr> cache = new HashMap<>();
    int hits = 0;
    for (int i = 0; i < 1_500; i++) {
      String sql = "SELECT id FROM sales WHERE " + predicate(new Random(i % 40), random);
      LiftedSql lifted = LiteralLifter.lift(sql);
      hits += cache.containsKey(lifted.key()) ? 1 : 0;
      Expr cached = cache.computeIfAbsent(lifted.key(), key -> condition(shop.analyzeLifted(sql)));
      assertThat(Simplifier.bind(cached, lifted.literals()::get))
          .as(sql)
          .isEqualTo(condition(shop.analyze(sql)));
    }
    assertThat(hits).isGreaterThan(500);
  }

  private static Expr condition(AnalyzedQuery query) {
    assertThat(query.shareable()).isTrue();
    Filter filter = (Filter) query.rel().getInput(0);
    var columns = CalciteTypes.toColumns(filter.getRowType());
    return new RexTranslator(ZoneOffset.UTC, i -> new Expr.ColumnRef(i, columns.get(i).type()))
        .translate(filter.getCondition());
  }

  private static String predicate(Random shape, Random values) {
    String column = pick(shape, "qty", "amt", "year", "weight", "region", "day", "date");
    String form = pick(shape, "# = %s", "# <%s", "%s >= #", "# BETWEEN %s AND %s", "# IN (%s,%s)");
    return form.replace("#", column)
        .replace("%s,%s", literal(column, values) + "," + literal(column, values))
        .replaceFirst("%s", literal(column, values))
        .replace("%s", literal(column, values));
  }

  private static String literal(String column, Random random) {
    return switch (column) {
      case "region" -> pick(random, "''", "'a'", "'it''s'", "'東 --'");
      case "day", "date" ->
          pick(random, "DATE '2025-01-30'", "'2025-01-31'", "TIMESTAMP '2025-01-30 08:00:00.5'");
      default ->
          pick(random, "0", "3", "-2147483648", "2147483648", "3.5", "-0.5", ".5", "1e-2", "'7'");
    };
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Test
  void brokenTextIsLeftForTheParserToRefuse() {
    Random random = new Random(2);
    String[] parts = {
      "SELECT 1 WHERE ", "(", ")", "'", "\"", "/*", "--", "1e", "-", "=", "E'\\", " DATE ", "1", "."
    };
    for (int i = 0; i < 20_000; i++) {
      String text = IntStream.range(0, 7).mapToObj(j -> pick(random, parts)).collect(joining());
      LiftedSql lifted = LiteralLifter.lift(text);
      assertThat(lifted.spans()).hasSize(2 * lifted.literals().size()).isSorted();
    }
  }
}
