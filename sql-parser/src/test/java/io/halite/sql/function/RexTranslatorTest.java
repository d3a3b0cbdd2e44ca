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
          """)
  void errorsNameTheirCause(String expression, String state, String message) {
    assertThatThrownBy(() -> Evaluators.evaluate(translate(expression)))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code().sqlState()).isEqualTo(state));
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
