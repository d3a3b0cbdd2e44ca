package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.halite.server.testing.Served;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PGInterval;

/** Values, literals and parameters, as they pass through PostgreSQL's JDBC driver. */
class DriverValuesTest extends WithAdmin {
  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", ALWAYS_BINARY})
  void valuesComeBackAsTheyWereSent(String mode) throws SQLException {
    List<Object> values =
        List.of(
            true,
            7,
            Long.MIN_VALUE,
            1.5f,
            1e-300,
            Double.NEGATIVE_INFINITY,
            "żółw 🐢",
            new BigDecimal("-12345678901234567890123456.789012"),
            new BigDecimal("0.00001"),
            new BigDecimal("0.00"),
            new BigDecimal("10000"),
            LocalDate.of(2025, 1, 31),
            LocalDate.of(-43, 3, 15),
            LocalTime.of(1, 2, 3, 4000),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_000),
            LocalDateTime.of(-43, 3, 15, 12, 0),
            OffsetDateTime.of(2025, 6, 1, 0, 0, 0, 0, ZoneOffset.UTC),
            new PGInterval(1, 2, -3, 4, 5, 6.5));
    try (Connection connection = connect("ann", mode)) {
      PreparedStatement all =
          connection.prepareStatement("SELECT ?" + ", ?".repeat(values.size() + 3));
      List<Object> arrays =
          List.of(
              new byte[] {0, -1, '\\'},
              new long[] {1, -2},
              new String[] {"", "NULL", null, "a,\"b\\ {'}"},
              connection.createArrayOf(
                  "numeric", new Object[] {new BigDecimal("1.25"), BigDecimal.TEN}));
      int index = 0;
      for (Object value : Iterables.concat(values, arrays)) {
        all.setObject(++index, value);
      }
      ResultSet row = all.executeQuery();
      assertThat(row.next()).isTrue();
      index = 0;
      for (Object value : values) {
        assertThat((Object) row.getObject(++index, value.getClass())).isEqualTo(value);
      }
      assertThat(row.getBytes(++index)).isEqualTo(arrays.get(0));
      assertThat((Object[]) row.getArray(++index).getArray()).containsExactly(1L, -2L);
      assertThat(row.getArray(++index).getArray()).isEqualTo(arrays.get(2));
      assertThat((Object[]) row.getArray(++index).getArray())
          .containsExactly(new BigDecimal("1.25"), new BigDecimal("10.00"));
    }
  }

  /** The texts are what PostgreSQL 15 gives for the same values. */
  @Test
  void textHasPostgresForms() throws SQLException {
    ResultSet row =
        admin
            .createStatement()
            .executeQuery(
                "SELECT 2::DOUBLE, 'nan'::DOUBLE, INTERVAL '-14 months 3 days -1 second', INTERVAL 0 DAY, [true, NULL],"
                    + " [TIMESTAMP '2025-01-01'], TIMESTAMPTZ '2025-01-01 00:00Z' AT TIME ZONE 'UTC', {'a': [[1]], 'b': MAP {'k': 1.5}}");
    assertThat(row.next()).isTrue();
    List<String> texts = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      texts.add(row.getString(i));
    }
    assertThat(texts)
        .containsExactly(
            "2",
            "NaN",
            "-1 years -2 mons +3 days -00:00:01",
            "00:00:00",
            "{t,NULL}",
            "{\"2025-01-01 00:00:00\"}",
            "2025-01-01 00:00:00",
            "{\"a\":[[1]],\"b\":{\"k\":1.5}}");
  }

  @Test
  void backslashesMeanWhatTheyDoInPostgres() throws SQLException {
    assertThat(lines(admin, "SELECT hex('\\x00ff'::bytea), length('\\x00ff')"))
        .containsExactly("00FF, 6");
    for (String bytes :
        List.of("bytea '\\x00 ff'", "E'\\\\x00ff'::bytea", "CAST($$\\000\\377$$ AS bytea)")) {
      assertThat(lines(admin, "SELECT hex(" + bytes + ")")).as(bytes).containsExactly("00FF");
    }
    String hashes =
        " FROM (VALUES (unhex('00ff'), '\\x00ff'), (unhex('006666'), '')) t(hash, note)";
    for (String test :
        List.of(
            "hash = '\\x00ff'",
            "hash IN ('\\x0102', E'\\\\x00FF')",
            "hash = ('\\x00ff')::bytea",
            "hash = COALESCE(NULLIF(hash, hash), '\\x00ff')",
            "hash = ANY('{\"\\\\x00ff\", NULL}'::bytea[])",
            "note = '\\x00ff'")) {
      assertThat(lines(admin, "SELECT hex(hash)" + hashes + " WHERE " + test))
          .as(test)
          .containsExactly("00FF");
    }
    assertThat(
            lines(
                admin,
                "SELECT 'a_'~~'a\\_', 'A_' !~~* ('a' || '\\_'), 'a_' OPERATOR(pg_catalog.~~) 'a\\_'"))
        .containsExactly("true, false, true");
    assertThat(
            lines(
                admin,
                "SELECT 'a_' LIKE 'a\\_', 'ab' LIKE 'a' || ('\\') || '_' AS b, 'a\\b' LIKE 'a\\_' ESCAPE '!',"
                    + " CASE WHEN 'A%' ILIKE CASE WHEN 'x' LIKE 'x' THEN lower('A\\%') END THEN 1 END,"
                    + " '%' NOT LIKE '\\%'::character varying"))
        .containsExactly("true, false, true, 1, false");
  }

  @Test
  void parametersWithNoTypeTakeThatOfTheirPlace() throws SQLException {
    try (Connection connection = connect(Served.ADMIN, "stringtype=unspecified")) {
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT x FROM t WHERE x < ? AND k = ANY (?) AND DATE '2025-01-01' + x >= ? AND TIMESTAMP '2025-01-01 10:00' = ? ORDER BY x LIMIT ?");
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= 5; i++) {
        types.add(query.getParameterMetaData().getParameterTypeName(i));
      }
      assertThat(types).containsExactly("int8", "_int8", "date", "timestamp", "int8");
      query.setString(1, "10");
      query.setString(2, "{0,1}");
      query.setDate(3, Date.valueOf("2025-01-03"));
      query.setTimestamp(4, Timestamp.valueOf("2025-01-01 10:00:00"));
      query.setString(5, "3");
      assertThat(column(query.executeQuery(), "x")).containsExactly("3", "4", "6");
      query.setString(1, "3.5");
      assertThat(refusal("22P02", query::execute).getMessage()).contains("$1");
    }
  }
}
