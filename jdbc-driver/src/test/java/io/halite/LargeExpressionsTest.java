package io.halite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements that would not end if their work grew faster than their text. */
class LargeExpressionsTest {
  @TempDir Path folder;

  private String only(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:halite:" + folder);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          NULLIF(%s, 7) | range | 3
          PMOD(%s, 5) | range | 3
          (%s IN (range - 2, range + 1))::INT | 1 | 1
          ((%s, 0) IN ((range - 2, 0), (range, 0), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (7, 1)))::INT | 1 | 1
          TRY_DIVIDE(9, %s) | range | 3.0
          (%s BETWEEN TRUE AND TRUE) | (range > 0) | true
          (%s = ANY (LIST_VALUE(TRUE))) | (range > 0) | true
          %s::TIMESTAMPTZ::VARCHAR | CONCAT(2000 + range, '-01-01') | 2003-01-01 00:00:00+00
          CEIL(%s TO DAY) | MAKE_TIMESTAMP(range) | 1970-01-02 00:00:00
          """)
  void anArgumentThatIsUsedTwiceNestsDeeply(String level, String innermost, String expected)
      throws SQLException {
    String expression = innermost;
    for (int depth = 0; depth < 50; depth++) {
      expression = level.formatted(expression);
    }
    assertThat(only("SELECT " + expression + " FROM range(3, 4)")).isEqualTo(expected);
  }

  @Test
  void tenThousandTuplesFilterAMillionRows() throws SQLException {
    String tuples =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "(" + i * 7 % 1000 + ", " + i * 7 / 1000 + ")")
            .collect(joining(", "));
    String test = "SELECT COUNT(*) FROM range(1000000) WHERE (range % 1000, range // 1000) ";
    assertThat(only(test + "IN (" + tuples + ")")).isEqualTo("10000");
    assertThat(only(test + "NOT IN (" + tuples + ")")).isEqualTo("990000");
  }
}
