package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The paths of a scan that need several row groups, plain pages or many keys. */
class SourceScanTest extends WithWarehouse {
  /**
   * Row groups of one month, of two, and with a NULL day; runs of one buyer; text that is plain.
   */
  private static final String FACTS =
      """
      SELECT CASE WHEN x <> 35000 THEN (x // 10240 % 2 * 30 + hash(x) % (30 + x // 20480))::INTEGER END AS day,
        (hash(x // 3) % 90000)::INTEGER AS buyer, (x % 1000)::BIGINT AS amount,
        CASE WHEN x % 97 > 0 THEN repeat('user', x % 11) || x % 9000 || if(x = 20000, 'é', '') END AS login
      FROM range(40960) r(x)
      """;

  private static final Pattern BYTES = Pattern.compile("pages: ([\\d,]+) bytes");

  @BeforeEach
  void write() throws SQLException {
    warehouse.duckdb("COPY (" + FACTS + ") TO '${dir}/f.parquet' (ROW_GROUP_SIZE 10240)");
    warehouse.declare("f", "parquet", "${dir}/f.parquet");
    warehouse.table("days", "SELECT x::INTEGER AS d, x // 30 AS mon FROM range(90) r(x)");
  }

  @Test
  void joinsAndMeasuresAgreeWithDuckDb() throws SQLException {
    warehouse.table("buyers", "SELECT x::INTEGER AS b, x % 100 AS city FROM range(80000) r(x)");
    warehouse.table(
        "users", "SELECT repeat('user', x % 11) || x AS name, x % 5 AS plan FROM range(9000) r(x)");
    assertAgree(
        "SELECT mon, SUM(amount) FROM f JOIN days ON day = d GROUP BY mon",
        "SELECT mon, MAX(day) FROM f JOIN days ON day = d WHERE mon < 2 GROUP BY mon",
        "SELECT mon, city, COUNT(*) FROM f JOIN days ON day = d JOIN buyers ON buyer = b"
            + " WHERE city < 3 GROUP BY mon, city",
        "SELECT login, SUM(amount) FROM f JOIN users ON login = name WHERE plan = 1 GROUP BY 1",
        "SELECT login, COUNT(*) FROM f WHERE login <> 'user1' GROUP BY login",
        "SELECT COUNT(DISTINCT login), STDDEV(amount), CORR(amount, buyer) FROM f");
  }

  @Test
  void largeDictionariesOfTextAreSifted() throws SQLException {
    warehouse.table(
        "t",
        "SELECT CASE WHEN x % 50 > 0 THEN if(x % 1500 = 7, 'é', '/') || x % 1500 END AS path,"
            + " '/' || x % 1100 AS referrer, x FROM range(20000) r(x)");
    warehouse.table("paths", "SELECT '/' || x AS p, x % 5 AS kind FROM range(1400) r(x)");
    assertAgree(
        "SELECT path, SUM(x) FROM t WHERE path = 'é7' GROUP BY path",
        "SELECT COUNT(*) FROM t WHERE path = '/none'",
        "SELECT path, referrer FROM t WHERE x % 25 = 0 OR x % 1500 = 7",
        "SELECT path, COUNT(*) FROM t WHERE x % 25 = 0 OR x > 15000 GROUP BY path",
        "SELECT path, kind FROM t JOIN paths ON path = p WHERE x % 40 = 1",
        "SELECT path, referrer FROM t WHERE path IS NULL AND referrer LIKE '/1%'",
        "SELECT path, x FROM t WHERE path <> '/1' AND LENGTH(path) + x < 50",
        "SELECT path, SUM(x) FROM t JOIN paths ON path = p WHERE kind = 1 GROUP BY path",
        "SELECT kind, SUM(x) FROM t JOIN paths ON path = p WHERE path > '/2' GROUP BY kind");
  }

  /** Keys of one length, of two, and so long that their lengths' bytes are not ASCII. */
  @Test
  void plainTextIsSiftedWhereItLies() throws SQLException {
    String key = "repeat('k', [3, 20, 20 + x % 2, 150][1 + x // 5000]) || 100000 + x";
    warehouse.table("t", "SELECT " + key + " AS k, x FROM range(20000) r(x)");
    warehouse.table("picks", "SELECT " + key + " AS s, x % 3 AS m FROM range(0, 20000, 7) r(x)");
    assertAgree(
        "SELECT k, x FROM t JOIN picks ON k = s",
        "SELECT m, COUNT(*) FROM t JOIN picks ON k = s WHERE x % 9 = 0 GROUP BY m",
        "SELECT x, m FROM t LEFT JOIN picks ON k = s WHERE k IN ('kkk100007', 'kkk100008')",
        "SELECT x FROM t WHERE k = repeat('k', 150) || '119999'",
        "SELECT k FROM t WHERE k <> 'kkk100007' AND k LIKE '%77'");
  }

  /** Twenty row groups in order of time, of which one has a NULL, and one has nothing else. */
  private void writeEvents() throws SQLException {
    warehouse.duckdb(
        """
        COPY (
          SELECT ts, ts::DATE AS day, strftime(ts, '%Y-%m-%d') AS name, x % 7 AS kind,
            CASE WHEN x % 5 > 0 THEN x END AS amount
          FROM (
            SELECT x, CASE WHEN x <> 9000 AND x // 2048 <> 7
              THEN TIMESTAMP '1969-12-20' + to_minutes(x) END AS ts
            FROM range(40960) r(x))
        ) TO '${dir}/e.parquet' (ROW_GROUP_SIZE 2048)
        """);
    warehouse.declare("e", "parquet", "${dir}/e.parquet");
  }

  @Test
  void aFilterIsNotTestedWhereTheBoundsProveIt() throws SQLException {
    writeEvents();
    for (String filter :
        List.of(
            "CAST(ts AS DATE) BETWEEN DATE '1969-12-22' AND DATE '1970-01-09'",
            "CAST(ts AS DATE) IN (DATE '1969-12-31', DATE '1970-01-01') OR ts IS NULL",
            "CAST(ts AS DATE) <> DATE '1970-01-02'",
            "YEAR(ts) = 1969",
            "YEAR(day) > 1969 AND kind < 7",
            "DATE_TRUNC('week', ts) <= TIMESTAMP '1969-12-29 00:00:01'",
            "amount >= 3000",
            "ts IS NOT NULL")) {
      assertAgree("SELECT COUNT(*), SUM(amount) FROM e WHERE " + filter);
    }
    String count = "SELECT COUNT(*) FROM e WHERE ";
    assertThat(bytesRead(count + "YEAR(ts) = 1970"))
        .isLessThan(bytesRead(count + "MINUTE(ts) < 59") / 4);
  }

  @Test
  void theEndOfAnOrderIsFoundInFewRowGroups() throws SQLException {
    writeEvents();
    String latest = "SELECT SUM(amount) FROM e WHERE day = (SELECT MAX(day) FROM e)";
    assertThat(warehouse.run("SELECT SUM_LC(amount, day) FROM e").lines())
        .isEqualTo(warehouse.duckdb(latest).lines());
    assertThat(rowsScanned()).isLessThan(10_000);
    for (String sql :
        List.of(
            "SELECT MAX(ts) FROM e",
            "SELECT MIN(name) FROM e WHERE kind = 3",
            "SELECT MAX(amount) FROM e JOIN days ON kind = d WHERE d = 2",
            "SELECT ts, amount FROM e ORDER BY ts DESC NULLS LAST LIMIT 5")) {
      assertAgree(sql);
      assertThat(rowsScanned()).as(sql).isLessThan(10_000);
    }
    assertAgree(
        "SELECT MIN(ts), MAX(ts) FROM e",
        "SELECT MAX(ts), COUNT(*) FROM e",
        "SELECT MAX(ts) FILTER (WHERE amount < 99) FROM e",
        "SELECT MAX(ts) FROM e WHERE amount % 40000 = 11",
        "SELECT MIN(ts) FROM e WHERE amount BETWEEN 15000 AND 16000",
        "SELECT day, amount FROM e ORDER BY day NULLS FIRST, amount NULLS LAST LIMIT 3000");
  }

  /** The last day comes twice, and each time spans row groups. */
  @Test
  void aLatestSumKeepsEveryTie() throws SQLException {
    warehouse.duckdb(
        "COPY (SELECT DATE '2025-01-01' + (x // 7000 % 3)::INTEGER AS day, x FROM range(42000) r(x))"
            + " TO '${dir}/l.parquet' (ROW_GROUP_SIZE 2048)");
    warehouse.declare("l", "parquet", "${dir}/l.parquet");
    assertThat(warehouse.run("SELECT SUM_LC(x, day) FROM l").lines())
        .isEqualTo(warehouse.duckdb("SELECT SUM(x) FROM l WHERE day = '2025-01-03'").lines());
  }

  @Test
  void distinctValuesKeepTheirGroupWhenASecondComes() throws SQLException {
    assertAgree(
        "SELECT day < 30, COUNT(DISTINCT buyer), SUM(DISTINCT amount) FROM f GROUP BY 1",
        "SELECT COUNT(DISTINCT buyer), SUM(DISTINCT amount) FROM f");
    String both = "SELECT day // 30 AS m, buyer FROM f WHERE amount % 3 = ";
    assertThat(
            warehouse
                .run(
                    "SELECT CASE WHEN day < 30 THEN 0 ELSE 1 END, INTERSECT_COUNT(buyer, amount % 3,"
                        + " ARRAY[0, 1]) FROM f WHERE day < 60 GROUP BY 1 ORDER BY 1")
                .lines())
        .isEqualTo(
            warehouse
                .duckdb(
                    "SELECT m, COUNT(*) FROM (%s0 INTERSECT %s1) WHERE m < 2 GROUP BY 1 ORDER BY 1"
                        .formatted(both, both))
                .lines());
  }

  private void assertAgree(String... queries) throws SQLException {
    for (String sql : queries) {
      assertThat(warehouse.run(sql).agreesWith(warehouse.duckdb(sql), false)).as(sql).isTrue();
    }
  }

  private long rowsScanned() throws SQLException {
    return Long.parseLong(warehouse.run("SELECT rows_scanned FROM sys.last_query").lines().get(0));
  }

  @Test
  void theDaysOfOneMonthAreNotFetchedForTheirMonth() throws SQLException {
    warehouse.duckdb(
        "COPY (SELECT (hash(x) % 30)::INTEGER AS day FROM range(100000) r(x)) TO '${dir}/g.parquet'");
    warehouse.declare("g", "parquet", "${dir}/g.parquet");
    String byMonth = "SELECT mon, COUNT(*) FROM g JOIN days ON day = d GROUP BY mon";
    assertThat(bytesRead(byMonth)).isLessThan(bytesRead(byMonth + ", d") / 4);
  }

  private long bytesRead(String sql) throws SQLException {
    Matcher pages = BYTES.matcher(warehouse.run("EXPLAIN ANALYZE " + sql).lines().toString());
    assertThat(pages.find()).isTrue();
    return Long.parseLong(pages.group(1).replace(",", ""));
  }
}
