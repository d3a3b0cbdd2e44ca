package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class ResultSetTest extends WithWarehouse {
  static final String EVERY_TYPE =
      """
      SELECT true AS flag, 1::TINYINT AS tiny, 2::SMALLINT AS small, 3 AS whole, 4::BIGINT AS big,
        1.5::FLOAT AS single, 2.5::DOUBLE AS twice, 12.34::DECIMAL(6,2) AS price,
        -1234567890123456789012345678.5::DECIMAL(38,1) AS wide, 'żółw 🐢' AS text, '\\x00\\xFF'::BLOB AS bytes,
        DATE '2025-03-09' AS day, TIME '02:30:00.123456' AS clock,
        TIMESTAMP '2025-03-09 02:30:00.123456' AS stamp, TIMESTAMPTZ '2025-03-09 23:30:00+00' AS moment
      UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
      """;

  @Test
  void everyTypeComesInTheClassThatItsMetadataNames() throws Exception {
    warehouse.table("t", EVERY_TYPE);
    warehouse.check("source", "SELECT * FROM t");
    ResultSet row = firstRow("SELECT * FROM t ORDER BY flag");
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      Class<?> named = Class.forName(columns.getColumnClassName(i));
      assertThat(row.getObject(i)).isInstanceOf(named).isEqualTo(row.getObject(i, named));
      assertThat(row.wasNull()).isFalse();
    }
    assertThat(columns.getColumnType(8)).isEqualTo(Types.DECIMAL);
    assertThat(List.of(columns.getPrecision(8), columns.getScale(8))).containsExactly(6, 2);
    assertThat(row.next()).isTrue();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      assertThat(row.getString(i)).isNull();
      assertThat(row.getLong(i)).isZero();
      assertThat(row.getDouble(i)).isZero();
      assertThat(row.wasNull()).isTrue();
    }
  }

  @Test
  void numbersConvertButNeverWrap() throws Exception {
    ResultSet row =
        firstRow("SELECT 3000000000 AS big, -7.9 AS part, ' 42 ' AS text, 'x' AS word, 1e300");
    assertThat(row.getLong("BIG")).isEqualTo(3_000_000_000L);
    assertThat(row.getObject(1, BigDecimal.class)).isEqualTo("3000000000");
    assertThat(row.getInt("part")).isEqualTo(-7);
    assertThat(row.getDouble("part")).isEqualTo(-7.9);
    assertThat(row.getObject("text", int.class)).isEqualTo(42);
    assertThat(assertState("22003", () -> row.getInt(1)).getMessage()).contains("big");
    assertState("22003", () -> row.getLong(5));
    assertState("22P02", () -> row.getInt("word"));
    assertState("22P02", () -> row.getBigDecimal("word"));
    assertState("42804", () -> row.getObject(1, Thread.class));
  }

  @Test
  void gettersAgreeOnTheSessionsZone() throws Exception {
    warehouse.table("t", EVERY_TYPE);
    warehouse.run("SET time_zone = 'Asia/Tokyo'");
    ResultSet row = firstRow("SELECT moment, stamp FROM t WHERE flag");
    OffsetDateTime moment = OffsetDateTime.parse("2025-03-10T08:30+09:00");
    assertThat(row.getObject(1)).isEqualTo(moment);
    assertThat(row.getString(1)).isEqualTo("2025-03-10 08:30:00+09");
    assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo(moment.toLocalDateTime());
    assertThat(row.getDate(1).toLocalDate()).isEqualTo(moment.toLocalDate());
    assertThat(row.getTime(1).toLocalTime()).isEqualTo(moment.toLocalTime());
    assertThat(row.getTimestamp(1).toInstant()).isEqualTo(moment.toInstant());

    Calendar paris = Calendar.getInstance(TimeZone.getTimeZone("Europe/Paris"), Locale.ROOT);
    assertThat(row.getTimestamp(1, paris).toInstant()).isEqualTo(moment.toInstant());
    assertThat(row.getTimestamp(2).toString())
        .isEqualTo("2025-03-09 02:30:00.123456")
        .isEqualTo(row.getString(2));
    assertThat(row.getTimestamp(2, paris).toInstant()).isEqualTo("2025-03-09T01:30:00.123456Z");
    assertThat(row.getObject(2, Instant.class)).isEqualTo("2025-03-08T17:30:00.123456Z");
  }

  @Test
  void getObjectNeverShiftsAValueThatTheOldClassesCannotHold() throws Exception {
    // The tests' zone, Kathmandu, skipped the first quarter of an hour of 1986.
    ResultSet row =
        firstRow("SELECT CAST('1582-10-10' AS DATE), CAST('1986-01-01 00:05:00' AS TIMESTAMP)");
    assertThat(row.getObject(1)).isEqualTo(LocalDate.of(1582, 10, 10));
    assertThat(row.getObject(2).toString()).contains("00:05");
  }

  @Test
  void arraysAndStructsOutliveTheirResult() throws Exception {
    Array array = connection.createArrayOf("bigint", new Object[] {1, null, 3L});
    Struct struct = connection.createStruct("pair", new Object[] {"a", array});
    assertThat((Long[]) array.getArray()).containsExactly(1L, null, 3L);
    assertThat((Long[]) array.getArray(3, 5)).containsExactly(3L);
    assertThat(struct.getAttributes()).containsExactly("a", array);
    ResultSet elements = array.getResultSet(3, 1);
    assertThat(elements.next()).isTrue();
    assertThat(List.of(elements.getInt("INDEX"), elements.getInt("VALUE"))).containsExactly(3, 3);

    PreparedStatement statement = connection.prepareStatement("SELECT ?");
    statement.setArray(1, array);
    ResultSet row = statement.executeQuery();
    assertThat(row.next()).isTrue();
    Array read = row.getArray(1);
    statement.close();
    assertThat(read.getBaseType()).isEqualTo(Types.BIGINT);
    assertThat(read).hasToString("[1, NULL, 3]");
  }

  @Test
  void theCursorKnowsWhereItIs() throws Exception {
    warehouse.table("t", "FROM range(5) r(x)");
    warehouse.run("SET batch_size = 2");
    ResultSet rows = connection.createStatement().executeQuery("SELECT x AS amount FROM t");
    assertThat(rows.isBeforeFirst()).isTrue();
    assertState("24000", () -> rows.getObject(1));
    for (int x = 0; x < 5; x++) {
      assertThat(rows.next()).isTrue();
      assertThat(List.of(rows.getInt(1), rows.getRow())).containsExactly(x, x + 1);
    }
    assertState("22023", () -> rows.getObject(2));
    assertThat(assertState("42703", () -> rows.getInt("amuont")).getMessage())
        .contains("\"amount\"");
    assertThat(List.of(rows.next(), rows.next(), rows.isAfterLast()))
        .containsExactly(false, false, true);
    rows.close();
    assertState("24000", rows::next);

    ResultSet none = connection.createStatement().executeQuery("SELECT x FROM t WHERE x < 0");
    assertThat(List.of(none.isBeforeFirst(), none.next(), none.isAfterLast())).containsOnly(false);
  }

  @Test
  void aGetterChangesNoMoreThanItsClassMakesIt() throws Exception {
    warehouse.run("SET time_zone = 'Europe/Paris'");
    ResultSet row =
        firstRow(
            "SELECT 4611686018427387904::DOUBLE, 123456792::FLOAT, '7.9', '1e999999999',"
                + " '24:00:00'::TIME, stamp, stamp::TIMESTAMPTZ"
                + " FROM (SELECT TIMESTAMP '2025-10-26 02:30:00' AS stamp)");
    assertThat(row.getLong(1)).isEqualTo(1L << 62);
    assertThat(row.getInt(2)).isEqualTo(123_456_792);
    assertThat(row.getInt(3)).isEqualTo(7);
    assertState("22003", () -> row.getObject(4, BigInteger.class));
    assertThat(row.getObject(5)).isEqualTo(LocalTime.MAX);
    assertThat(row.getObject(6, Instant.class)).isEqualTo(row.getObject(7, Instant.class));
  }

  @Test
  void batchesStartAtTheFirstRowAndStopAtTheLimit() throws Exception {
    warehouse.table("t", "FROM range(5) r(x)");
    Statement statement = connection.createStatement();
    statement.setMaxRows(3);
    ResultSet rows = statement.executeQuery("FROM t");
    assertThat(rows.isBeforeFirst()).isTrue();
    ResultBatches batches = rows.unwrap(ResultBatches.class);
    assertThat(batches.nextBatch().column(0).size()).isEqualTo(3);
    assertThat(batches.nextBatch()).isNull();
  }
}
