package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.testing.WithWarehouse;
import io.halite.type.Interval;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import javax.sql.rowset.serial.SerialBlob;
import org.junit.jupiter.api.Test;

class PreparedStatementTest extends WithWarehouse {
  private static <T> T only(PreparedStatement statement, Class<T> type) throws SQLException {
    try (ResultSet row = statement.executeQuery()) {
      assertThat(row.next()).isTrue();
      return row.getObject(1, type);
    }
  }

  @Test
  void valuesComeBackAsTheyWereBound() throws Exception {
    PreparedStatement echo = connection.prepareStatement("SELECT ?");
    for (Object value :
        List.of(
            true,
            (byte) 1,
            (short) 2,
            3,
            4L,
            1.5f,
            2.5,
            new BigDecimal("12345678901234567890.125"),
            "it's -- ? 🐢",
            new byte[] {0, -1},
            LocalDate.of(1, 1, 1),
            LocalTime.of(1, 2, 3, 456_789_000),
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            Instant.parse("2025-01-01T00:00:00.000001Z"),
            OffsetDateTime.parse("2025-01-01T00:00Z"),
            Period.of(1, 2, 3),
            new Interval(1, -2, 3),
            Duration.ofMillis(1500),
            Date.valueOf("2025-01-31"),
            Time.valueOf("23:59:59"),
            Timestamp.valueOf("2025-01-31 01:02:03.000004"))) {
      echo.setObject(1, value);
      assertThat((Object) only(echo, value.getClass())).isEqualTo(value);
    }
    echo.setNull(1, Types.INTEGER);
    assertThat(only(echo, Object.class)).isNull();
  }

  @Test
  void streamsAndLargeObjectsAreReadWhenTheyAreBound() throws Exception {
    PreparedStatement echo = connection.prepareStatement("SELECT ?");
    echo.setCharacterStream(1, new StringReader("é🐢".repeat(5000)));
    assertThat(only(echo, String.class)).isEqualTo("é🐢".repeat(5000));
    echo.setClob(1, new StringReader("ab".repeat(9000)), 9001);
    assertThat(only(echo, String.class)).isEqualTo("ab".repeat(4500) + "a");
    echo.setAsciiStream(1, new ByteArrayInputStream(new byte[] {'a', 'b'}), 1);
    assertThat(only(echo, Object.class)).isEqualTo("a");
    echo.setBinaryStream(1, new ByteArrayInputStream(new byte[] {0, -1, 2}), 2L);
    assertThat(only(echo, Object.class)).isEqualTo(new byte[] {0, -1});
    echo.setBlob(1, new SerialBlob(new byte[] {7}));
    assertThat(only(echo, Object.class)).isEqualTo(new byte[] {7});
    echo.setBinaryStream(1, null, 3);
    assertThat(only(echo, Object.class)).isNull();
    assertThatThrownBy(() -> echo.setCharacterStream(1, new StringReader("a"), 2))
        .hasMessageContaining("ends after 1");
    assertThatThrownBy(() -> echo.setAsciiStream(1, new ByteArrayInputStream(new byte[] {-1})))
        .hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> echo.executeQuery("SELECT 1")).hasMessageContaining("its own text");
  }

  @Test
  void aParameterKeepsItsOwnTypeInsteadOfTheColumns() throws Exception {
    warehouse.table(
        "t", "SELECT x::INTEGER AS x, DATE '2025-01-01' + x::INTEGER AS day FROM range(5) r(x)");
    warehouse.cube("AS SELECT COUNT(*) FROM t GROUP BY x, day");
    for (Object bound : new Object[] {2, new BigDecimal("1.5"), 2.5, 5_000_000_000L, null}) {
      warehouse.check("index", "SELECT COUNT(*) FROM t WHERE x < ?", new Object[] {bound});
    }
    warehouse.check(
        "index", "SELECT COUNT(*) FROM t WHERE day < ?", LocalDateTime.parse("2025-01-02T12:00"));
    warehouse.check(
        "index",
        "SELECT x FROM t WHERE day > ? AND x <> 3 GROUP BY x ORDER BY x LIMIT ?",
        LocalDate.parse("2025-01-01"),
        3);
  }

  @Test
  void aTargetTypeOrCalendarConvertsTheValue() throws Exception {
    PreparedStatement echo = connection.prepareStatement("SELECT ?");
    echo.setObject(1, "2025-02-03", Types.DATE);
    assertThat(only(echo, Object.class)).isEqualTo(Date.valueOf("2025-02-03"));
    echo.setObject(1, 1.255, JDBCType.DECIMAL, 1);
    assertThat(only(echo, Object.class)).isEqualTo(new BigDecimal("1.3"));
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.ROOT);
    echo.setTimestamp(1, Timestamp.from(Instant.EPOCH), tokyo);
    assertThat(only(echo, String.class)).isEqualTo("1970-01-01 09:00:00");
    assertState("22007", () -> echo.setObject(1, "soon", Types.DATE));
    assertState("42804", () -> echo.setObject(1, new Object()));
  }

  @Test
  void everyParameterNeedsAValue() throws Exception {
    PreparedStatement statement = connection.prepareStatement("SELECT ? + ?, '?' /* ? */");
    statement.setInt(1, 1);
    assertState("42P02", statement::executeQuery);
    assertState("22023", () -> statement.setInt(3, 1));
    statement.setInt(2, 2);
    assertThat(only(statement, Integer.class)).isEqualTo(3);
    statement.clearParameters();
    assertState("42P02", statement::executeQuery);
    assertState("42P02", () -> warehouse.run("SELECT ?"));
  }

  @Test
  void describesItselfBeforeItRunsAndFollowsItsTable() throws Exception {
    warehouse.table("t", "SELECT DATE '2025-01-01' AS day, 1 AS x");
    PreparedStatement statement = connection.prepareStatement("SELECT x FROM t WHERE day = ?");
    assertThat(statement.getMetaData().getColumnType(1)).isEqualTo(Types.INTEGER);
    assertThat(statement.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
    statement.setString(1, "2025-01-01");
    assertThat(only(statement, Object.class)).isEqualTo(1);
    warehouse.table("t", "SELECT 'one' AS x, DATE '2025-01-01' AS day");
    assertThat(only(statement, Object.class)).isEqualTo("one");
    assertThat(connection.prepareStatement("CREATE SCHEMA s").getMetaData()).isNull();
  }

  @Test
  void aReportIsDescribedWithoutBeingMade() throws SQLException {
    warehouse.table("t", "SELECT 1 AS k, 1 AS x");
    String query = "SELECT SUM(x) FROM t GROUP BY k";
    for (String report :
        List.of("EXPLAIN ANALYZE ", "EXPLAIN BUILD MODEL m AS ", "VERIFY ", "ADVISE FOR ")) {
      // It would fail if it ran.
      ResultSetMetaData told =
          connection
              .prepareStatement(report + query.replace("FROM t", "FROM absent"))
              .getMetaData();
      ResultSetMetaData given =
          connection.prepareStatement(report + query).executeQuery().getMetaData();
      assertThat(told.getColumnCount()).isEqualTo(given.getColumnCount());
      assertThat(told.getColumnLabel(1)).isEqualTo(given.getColumnLabel(1));
    }
  }

  /** The tests' JVM is in Kathmandu, and the connection in UTC. */
  @Test
  void aTimestampFindsTheRowThatItWasReadFrom() throws Exception {
    warehouse.table(
        "t",
        "SELECT TIMESTAMPTZ '2025-01-01 00:00:00+00' AS moment, TIMESTAMP '2025-01-01' AS stamp");
    ResultSet row = firstRow("FROM t");
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.ROOT);
    PreparedStatement query =
        connection.prepareStatement("SELECT COUNT(*) FROM t WHERE moment IN (?, ?) AND stamp = ?");
    query.setNull(2, Types.TIMESTAMP);
    query.setTimestamp(1, row.getTimestamp(1));
    query.setTimestamp(3, row.getTimestamp(2));
    assertThat(only(query, Long.class)).isOne();
    query.setTimestamp(1, row.getTimestamp(1, tokyo), tokyo);
    query.setTimestamp(3, row.getTimestamp(2, tokyo), tokyo);
    assertThat(only(query, Long.class)).isOne();
    for (int code : new int[] {Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE}) {
      query.setObject(1, row.getTimestamp(1), code);
      assertThat(only(query, Long.class)).isOne();
    }
    PreparedStatement copy =
        connection.prepareStatement(
            "COPY (FROM t WHERE moment = ?) TO '" + folder.resolve("copy.csv") + "'");
    copy.setTimestamp(1, row.getTimestamp(1));
    assertThat(only(copy, Long.class)).isOne();
    PreparedStatement any = connection.prepareStatement("SELECT moment = ANY (?) FROM t");
    any.setArray(
        1,
        connection.createArrayOf("TIMESTAMP WITH TIME ZONE", new Object[] {row.getTimestamp(1)}));
    assertThat(only(any, Boolean.class)).isTrue();

    query.setTimestamp(1, row.getTimestamp(2));
    warehouse.table("t", "SELECT TIMESTAMP '2025-01-01' AS moment, moment AS stamp");
    assertThat(only(query, Long.class)).isOne();
  }

  @Test
  void anOldDayIsTheSameWithACalendarAsWithNone() throws Exception {
    PreparedStatement echo = connection.prepareStatement("SELECT ?, ?");
    Calendar own = Calendar.getInstance();
    for (LocalDate day :
        List.of(LocalDate.of(-43, 3, 15), LocalDate.of(1, 1, 1), LocalDate.of(1850, 1, 1))) {
      for (Calendar calendar : new Calendar[] {own, null}) {
        echo.setDate(1, Date.valueOf(day), calendar);
        echo.setTimestamp(2, Timestamp.valueOf(day.atStartOfDay()), calendar);
        ResultSet row = echo.executeQuery();
        assertThat(row.next()).isTrue();
        assertThat(row.getObject(1, LocalDate.class)).isEqualTo(day);
        assertThat(row.getObject(2, LocalDateTime.class)).isEqualTo(day.atStartOfDay());
        assertThat(row.getDate(1, calendar)).isEqualTo(Date.valueOf(day));
        assertThat(row.getTimestamp(2, calendar)).isEqualTo(Timestamp.valueOf(day.atStartOfDay()));
      }
    }
  }

  @Test
  void aNumberOfMoreThan38DigitsIsADouble() throws Exception {
    PreparedStatement echo = connection.prepareStatement("SELECT ?");
    for (String number : List.of("1e-50", "-1e300")) {
      echo.setBigDecimal(1, new BigDecimal(number));
      assertThat(only(echo, Object.class)).isEqualTo(Double.valueOf(number));
    }
    echo.setBigDecimal(1, BigDecimal.TEN.setScale(60));
    assertThat(only(echo, Object.class)).isEqualTo(BigDecimal.TEN.setScale(36));
    assertState("22003", () -> echo.setBigDecimal(1, new BigDecimal("1e400")));
    assertState("22003", () -> echo.setObject(1, new BigDecimal("1e40"), Types.DECIMAL));
  }
}
