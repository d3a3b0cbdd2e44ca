package io.halite.sql.function;

import static io.halite.sql.function.EdgeTable.translate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.JavaValues;
import io.halite.engine.expr.Simplifier;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RexTranslatorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          YEAR(d)                  | EXTRACT(YEAR FROM d)
          YEAR(tz)                 | DATE_PART('Yrs', CAST(tz AS TIMESTAMP))
          FLOOR(ts TO MONTH)       | DATE_TRUNC('MONTHS', ts)
          CAST(i AS INTEGER) + 1   | 1 + i
          i BETWEEN 1 AND 3        | 3 >= i AND NOT i < 1
          i = 2 OR i = 1           | i IN (1, 2, 1)
          CAST(i AS BIGINT) < 3.5  | i < 4
          SUBSTRING(s FROM 2)      | SUBSTR(s, 2)
          IFNULL(s, t)             | COALESCE(s, NULL, t)
          ROUND(x)                 | ROUND(x, 0)
          DATE(ts)                 | CAST(ts AS DATE)
          ts + INTERVAL 1 YEAR     | DATE_ADD(ts, INTERVAL '12 months')
          tz AT TIME ZONE 'utc'    | TIMEZONE('Etc/UTC', tz)
          """)
  void spellingsOfOneThingAreEqual(String one, String other) {
    assertThat(translate(one)).isEqualTo(translate(other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          7 / 0                             | 22012 | NULLIF
          2147483647 + 1                    | 22003 | 2147483648 is out of range for INTEGER
          1e308 * 10                        | 22003 | DOUBLE
          CAST('1e999999999' AS INTEGER)    | 22003 | INTEGER
          CAST('x' AS INTEGER)              | 22P02 | 'x' as INTEGER
          DATE '2023-02-29'                 | 22007 | YYYY-MM-DD
          UPPER(i)                          | 42883 | no function UPPER(INTEGER); it takes (text)
          ROUND()                           | 42883 | (number, [integer])
          AVG(d)                            | 42883 | AVG(DATE)
          DATE_TRUNC('fortnight', d)        | 22023 | MONTH
          YEAR(clock)                       | 22023 | a TIME has no year
          ts AT TIME ZONE 'Mars/Olympus'    | 22023 | unknown time zone
          DATE_FORMAT(d, '%Y')              | 22023 | STRFTIME
          STRFTIME(DATE '2020-01-01', '%Q') | 22023 | %Q is not a field
          REPEAT('ab', 9000000000)          | 54000 | limited to
          RLIKE('', '((a{999}){999}){999}') | 54000 | repeats written out
          100.00 * '0.075'                  | 22P02 | add a CAST
          GREATEST(numeral, 1)              | 42804 | add a CAST
          [numeral, 1]                      | 42804 | add a CAST
          ARRAY_APPEND([numeral], 1)        | 42804 | add a CAST
          DATE_DIFF(LOWER('X'), NULL, NULL) | 22023 | unknown time unit
          DATE_PART(s, clock)               | 0A000 | written out
          TO_CHAR(DATE '2020-01-01', 'RM')  | 22023 | RM is not supported
          """)
  void errorsNameTheirCause(String expression, String state, String message) {
    assertThatThrownBy(() -> Evaluators.evaluate(translate(expression)))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code().sqlState()).isEqualTo(state));
  }

  /** The texts are PostgreSQL's. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          FMMM/FMDD/YYYY            | 3/2/2024
          HH12:MI am A.M. p.m.      | 03:04 pm P.M. p.m.
          FMDDth DDTH Mon           | 2nd 02ND Mar
          SS.FF1 FF3 FF6            | 05.0 067 067891
          W J YYY Y IYY IY I        | 1 2460372 024 4 024 24 4
          TZH:TZM FXYYYY TMMonth DD | -05:00 2024 March 02
          "a\\"b SUMMM" DD          | a"b SUMMM 02
          """)
  void writesByPostgresPatterns(String pattern, String text) {
    assertThat(translate("TO_CHAR(TIMESTAMPTZ '2024-03-02 15:04:05.067891', '" + pattern + "')"))
        .isEqualTo(Exprs.literal(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          2nd  3 69 01:30 p.m.    | DDth FMMM YY HH24:MI A.M. | 2069-03-02 13:30:00
          2024-03-02T12:04:05.5   | YYYY-MM-DDTHH:MI:SS.FF3   | 2024-03-02 00:04:05.5
          2024-03-02 15:04 -03:30 | YYYY-MM-DD HH24:MI TZH:TZM | 2024-03-02 13:34:00-05
          ~ 2024-03-02 15:04 ~    | yyyy-MM-dd HH:mm          | 2024-03-02 15:04:00
          """)
  void readsAlikeWithAndWithoutTry(String text, String pattern, String time) {
    for (String function : List.of("TO_TIMESTAMP", "TRY_TO_TIMESTAMP")) {
      assertThat(translate("%s('%s', '%s') || ''".formatted(function, text, pattern)))
          .isEqualTo(Exprs.literal(time));
    }
  }

  @Test
  void everyOverloadTakesNullInEveryPosition() {
    for (Overload overload : HaliteOperators.overloads()) {
      for (String name : overload.signature().names()) {
        String nulls =
            String.join(", ", Collections.nCopies(overload.signature().arguments().size(), "NULL"));
        if (!nulls.isEmpty() && !name.contains(":") && !name.equals("named_struct")) {
          Object value = Evaluators.evaluate(translate(name + "(" + nulls + ")"));
          assertThat(value == null)
              .as(name)
              .isEqualTo(
                  !name.matches("concat|typeof|list_(value|pack)|.*_(append|prepend|c.*at|zip)"));
        }
      }
    }
  }

  @Test
  void searchIsExpanded() {
    RelNode scan = EdgeTable.analyze("i").getInput(0);
    RexBuilder builder = scan.getCluster().getRexBuilder();
    RexNode search =
        builder.makeBetween(
            builder.makeInputRef(scan, 1),
            builder.makeExactLiteral(BigDecimal.ONE),
            builder.makeExactLiteral(BigDecimal.TEN));
    assertThat(search.getKind()).isEqualTo(SqlKind.SEARCH);
    assertThat(EdgeTable.over(scan).translate(search)).isEqualTo(translate("i BETWEEN 1 AND 10"));
  }

  @Test
  void theClockIsReadAtBindingInTheSessionsZone() {
    Expr expr = translate("CURRENT_DATE || ' ' || LOCALTIME || ' ' || NOW()");
    Expr bound =
        Simplifier.bind(expr, index -> JavaValues.literal(Instant.parse("2025-01-01T03:00:00Z")));
    assertThat(bound).isEqualTo(Exprs.literal("2024-12-31 22:00:00 2024-12-31 22:00:00-05"));
  }

  @Test
  void randomIsNeitherFoldedNorShared() {
    assertThat(Exprs.isDeterministic(translate("RANDOM() + 1"))).isFalse();
    assertThat(HaliteOperators.INSTANCE.find("random").isDeterministic()).isFalse();
    assertThat(HaliteOperators.INSTANCE.find("pi").isDeterministic()).isTrue();
  }

  @Test
  void everyFunctionIsDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/functions.md")).toLowerCase(Locale.ROOT);
    List<String> words = Arrays.asList(page.split("\\W+", -1));
    assertThat(HaliteOperators.INSTANCE.names())
        .filteredOn(name -> !words.contains(name.replace(HaliteOperators.ESCAPED, "")))
        .isEmpty();
  }
}
