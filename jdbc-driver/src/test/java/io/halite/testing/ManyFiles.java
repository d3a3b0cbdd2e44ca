package io.halite.testing;

import java.sql.SQLException;
import java.util.List;

/** A fact table in files of equal size, a lookup, and queries of every kind of measure. */
public final class ManyFiles {
  /** With {@code sales} as the fact table. DuckDB gives the same rows. */
  public static final List<String> AGGREGATES =
      List.of(
          """
          SELECT shop, COUNT(*), COUNT(buyer), SUM(amount), AVG(n), MIN(buyer), MAX(day),
            SUM(wait) FILTER (WHERE n > 3), STDDEV(wait), CORR(wait, n), BOOL_OR(n = 6),
            ARG_MAX(buyer, id), ARG_MIN(id, -id), MEDIAN(n), QUANTILE_CONT(wait, 0.9),
            SUM(CAST(id AS DECIMAL(38, 0)) * 100000000000000000000)
          FROM sales GROUP BY shop""",
          """
          SELECT COUNT(DISTINCT buyer), COUNT(DISTINCT n), COUNT(DISTINCT (n, shop)),
            SUM(DISTINCT amount), STRING_AGG(buyer, ',' ORDER BY id) FILTER (WHERE id % 97 = 0),
            ARRAY_AGG(tags ORDER BY id DESC) FILTER (WHERE id % 501 = 0)
          FROM sales""",
          """
          SELECT city, n, SUM(amount), COUNT(DISTINCT buyer) FROM sales JOIN shops USING (shop)
          WHERE city <> 'city 1' AND id % 3 > 0 GROUP BY ROLLUP (city, n)""",
          """
          SELECT city, COUNT(*) FROM sales LEFT JOIN shops ON sales.shop = shops.shop AND size > n
          WHERE n NOT IN (SELECT size FROM shops WHERE shop = 2) GROUP BY city""",
          "SELECT tag, SUM(place.floor) FROM sales, UNNEST(tags) AS t (tag) GROUP BY tag",
          "SELECT id, SUM(n) AS total FROM sales GROUP BY id ORDER BY total DESC, id LIMIT 7",
          """
          SELECT k, COUNT(*) FROM (SELECT n AS k FROM sales UNION ALL SELECT size FROM shops
            UNION ALL SELECT 3) GROUP BY k""",
          "SELECT COUNT(*), SUM(n), COUNT(DISTINCT buyer) FROM sales WHERE buyer LIKE '%none%'");

  /** Each is exact for so few values, and so equals its answer from the local engine. */
  public static final String SKETCHES =
      """
      SELECT shop, APPROX_COUNT_DISTINCT(n), PERCENTILE_APPROX(wait, 0.5) FILTER (WHERE id % 11 = 0),
        APPROX_TOP_K(LEAST(n, 2), 1), COLLECT_SET(n), SUM_LC(amount, day), ANY_VALUE(buyer),
        INTERSECT_COUNT(buyer, n, ARRAY[1, 2])
      FROM sales GROUP BY shop""";

  public static final String MODEL =
      """
      CREATE MODEL m AS SELECT COUNT(DISTINCT buyer), COUNT(DISTINCT id), COUNT(DISTINCT n),
        COUNT(DISTINCT buyer, day), SUM(amount) FROM sales GROUP BY shop, n""";

  /** The model answers it, with bitmaps. */
  public static final String OF_MODEL =
      """
      SELECT shop, COUNT(DISTINCT buyer), COUNT(DISTINCT id), COUNT(DISTINCT n), SUM(amount),
        COUNT(DISTINCT buyer, day), INTERSECT_COUNT(buyer, n, ARRAY[1, 2])
      FROM sales GROUP BY shop""";

  public static final String SHOPS =
      "SELECT i::INT AS shop, 'city ' || i % 3 AS city, i::INT AS size FROM range(4) t (i)";

  public static final int ROWS_PER_FILE = 40;

  private ManyFiles() {}

  /** Writes {@code sales/part=N/} for N {@code from} up to {@code to}. Later ones add buyers. */
  public static void write(Warehouse warehouse, int from, int to) throws SQLException {
    warehouse.duckdb(
        """
        COPY (SELECT i AS id, i // %d AS part, (i %% 5)::INT AS shop, (i %% 7)::INT AS n,
            DATE '2025-01-01' + (i %% 30)::INT AS day, (i %% 113 * 1.25)::DECIMAL(9, 2) AS amount,
            CASE WHEN i %% 13 > 0 THEN 'buyer ' || (i * 31 %% 101 + i // 9) END AS buyer,
            sqrt(i) AS wait, ['t' || i %% 2, 'u' || i %% 3] AS tags, {'floor': i %% 4, 'x': i} AS place
          FROM range(%d, %d) t (i))
        TO '${dir}/sales' (FORMAT parquet, PARTITION_BY (part), OVERWRITE_OR_IGNORE)"""
            .formatted(ROWS_PER_FILE, from * ROWS_PER_FILE, to * ROWS_PER_FILE));
  }
}
