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
    for (String sql :
        List.of(
            "SELECT mon, SUM(amount) FROM f JOIN days ON day = d GROUP BY mon",
            "SELECT mon, MAX(day) FROM f JOIN days ON day = d WHERE mon < 2 GROUP BY mon",
            "SELECT mon, city, COUNT(*) FROM f JOIN days ON day = d JOIN buyers ON buyer = b"
                + " WHERE city < 3 GROUP BY mon, city",
            "SELECT login, SUM(amount) FROM f JOIN users ON login = name WHERE plan = 1 GROUP BY 1",
            "SELECT login, COUNT(*) FROM f WHERE login <> 'user1' GROUP BY login",
            "SELECT COUNT(DISTINCT login), STDDEV(amount), CORR(amount, buyer) FROM f")) {
      assertThat(warehouse.run(sql).agreesWith(warehouse.duckdb(sql), false)).as(sql).isTrue();
    }
  }

  @Test
  void largeDictionariesOfTextAreSifted() throws SQLException {
    warehouse.table(
        "t",
        "SELECT CASE WHEN x % 50 > 0 THEN if(x % 1500 = 7, 'é', '/') || x % 1500 END AS path,"
            + " '/' || x % 1100 AS referrer, x FROM range(20000) r(x)");
    warehouse.table("paths", "SELECT '/' || x AS p, x % 5 AS kind FROM range(1400) r(x)");
    List<String> queries =
        List.of(
            "SELECT path, SUM(x) FROM t WHERE path = 'é7' GROUP BY path",
            "SELECT COUNT(*) FROM t WHERE path = '/none'",
            "SELECT path, referrer FROM t WHERE path IS NULL AND referrer LIKE '/1%'",
            "SELECT path, x FROM t WHERE path <> '/1' AND LENGTH(path) + x < 50",
            "SELECT path, SUM(x) FROM t JOIN paths ON path = p WHERE kind = 1 GROUP BY path",
            "SELECT kind, SUM(x) FROM t JOIN paths ON path = p WHERE path > '/2' GROUP BY kind");
    for (String sql : queries) {
      assertThat(warehouse.run(sql).agreesWith(warehouse.duckdb(sql), false)).as(sql).isTrue();
    }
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
