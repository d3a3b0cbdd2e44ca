package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.server.testing.Served;
import java.sql.Connection;
import java.sql.PreparedStatement;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Words that would give other values if they had their meaning in Halite's own SQL. */
class PostgresMeaningsTest extends WithPostgres {
  /** Each expression, and its text. */
  private static final String CASTS =
      """
      16777217::float                                      | 16777217
      CAST((SELECT 16777217 AS float) AS FLOAT)            | 16777217
      float '16777217'                                     | 16777217
      '{16777217}'::float[]                                | {16777217}
      16777217::float(24) = 16777216                       | t
      1.23456::numeric                                     | 1.23456
      CAST(0.00001 AS decimal) * 2                         | 0.00002
      9223372036854775807::numeric + 1                     | 9223372036854775808
      2147483647::numeric * 2                              | 4294967294
      '12345678901234567890.12345'::numeric                | 12345678901234567890.12345
      numeric '1e-5'                                       | 0.00001
      ARRAY[0.0001]::numeric[]                             | {0.0001}
      '{0.0001,0.0002}'::numeric[]                         | {0.0001,0.0002}
      1.23456::numeric(5, 2)                               | 1.23
      0.00001::float8::numeric > 0                         | t
      round(1.0049::float8::numeric, 2)                    | 1.00
      round(1234.675::float8::numeric, 2)                  | 1234.68
      round(1.005::float8::numeric, 2)                     | 1.01
      round(0.00001::float8::numeric, 5)                   | 0.00001
      (SELECT round(avg(x / 7.0)::numeric, 6) FROM t)      | 71.357143
      (SELECT round(max(x::text)::numeric, 1) FROM t)      | 999.0
      (SELECT numeric FROM (SELECT 1 AS numeric) s)        | 1
      NULL::numeric IS NULL                                | t
      """;

  @Test
  void aCastToNumericOrFloatLosesNoDigit() throws Exception {
    start(new Served(folder));
    try (Connection admin = connect(Served.ADMIN, "stringtype=unspecified")) {
      SoftAssertions softly = new SoftAssertions();
      for (String line : CASTS.lines().toList()) {
        String[] cells = line.split(" *\\| ", -1);
        softly.check(
            () ->
                assertThat(
                        column(
                            admin.createStatement().executeQuery("SELECT " + cells[0] + " AS v"),
                            "v"))
                    .as(cells[0])
                    .containsExactly(cells[1]));
      }
      softly.assertAll();

      PreparedStatement query = admin.prepareStatement("SELECT ?::numeric AS v");
      query.setString(1, "1.23456");
      assertThat(column(query.executeQuery(), "v")).containsExactly("1.23456");
      refusal("0A000", () -> execute(admin, "SELECT x::text::numeric FROM t"));
      refusal("0A000", () -> execute(admin, "SELECT 'ab' SIMILAR TO 'a%'"));
      refusal("22003", () -> execute(admin, "SELECT '1e40'::numeric"));

      execute(admin, "CREATE VIEW v AS SELECT 1.23456::numeric AS n, 16777217::float::bigint AS f");
      assertThat(run("SELECT * FROM v")).containsExactly("1.23456, 16777217");
    }
  }

  @Test
  void anOffsetInTimeZoneCountsWestwardsUnlessItIsANumber() throws Exception {
    start(new Served(folder));
    String midnight = "SELECT TIMESTAMPTZ '2025-01-02 00:00Z'::text";
    try (Connection admin = connect(Served.ADMIN)) {
      execute(admin, "SET TIME ZONE '+02:00'; BEGIN; SET TIME ZONE 'UTC'; ROLLBACK");
      assertThat(lines(admin, midnight)).containsExactly("2025-01-01 22:00:00-02");
      assertThat(
              lines(
                  admin,
                  "SELECT (t AT TIME ZONE 'UTC+02:00')::text, timezone('-03', t)::text"
                      + " FROM (SELECT TIMESTAMPTZ '2025-01-02 00:00Z' AS t)"))
          .containsExactly("2025-01-01 22:00:00, 2025-01-02 03:00:00");
      execute(admin, "SET TIME ZONE +2");
      assertThat(lines(admin, midnight)).containsExactly("2025-01-02 02:00:00+02");
      execute(admin, "SET time_zone = '+03:00'");
      assertThat(lines(admin, midnight)).containsExactly("2025-01-02 03:00:00+03");
    }
  }
}
