package io.halite;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded lookups on every type that can be indexed, against DuckDB and with indexes off. */
class BloomValuesTest extends WithWarehouse {
  private static final int VALUES = 120;

  /**
   * @param value one for each {@code n}
   * @param otherType what every second file stores it as
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          BOOLEAN        ; n < 6                                            ; BOOLEAN
          TINYINT        ; n - 60                                           ; BIGINT
          SMALLINT       ; n * 2                                            ; UTINYINT
          INTEGER        ; (n - 60) * 500                                   ; SMALLINT
          BIGINT         ; (n - 60) * 150000000000000000                    ; VARCHAR
          DECIMAL(20, 0) ; n::HUGEINT * 150000000000000000                  ; UBIGINT
          DECIMAL(9, 2)  ; (n - 60) / 2                                     ; DECIMAL(4, 1)
          DECIMAL(18, 2) ; (n - 60) / 4                                     ; DECIMAL(38, 2)
          DECIMAL(38, 2) ; (n - 60)::HUGEINT * 3000000000000000             ; DECIMAL(18, 0)
          FLOAT          ; ['-0.0', '0.0', 'NaN', '-inf', n || '.1'][least(n + 1, 5)] ; FLOAT
          DOUBLE         ; ['-0.0', '0.0', '-NaN', 'inf', n || '.5'][least(n + 1, 5)] ; FLOAT
          VARCHAR        ; repeat('é😀 ', n % 3) || repeat('x', n // 3)     ; VARCHAR
          VARBINARY      ; unhex(repeat('00', n % 3) || repeat('ff', n // 3)) ; VARBINARY
          DATE           ; DATE '1969-11-01' + n::INTEGER                   ; TIMESTAMP
          TIME           ; TIME '00:00:00' + to_microseconds(n)             ; TIME
          TIMESTAMP      ; TIMESTAMP '1969-12-31 23:59:59.95' + to_milliseconds(n) ; TIMESTAMP_NS
          TIMESTAMP WITH TIME ZONE ; TIMESTAMP '1969-12-31 23:59:00' + to_seconds(n) ; TIMESTAMP_MS
          """)
  void lookupsLoseNoRow(String type, String value, String otherType) throws SQLException {
    warehouse.duckdb("SET TimeZone = 'UTC'");
    warehouse.duckdb(
        "CREATE TABLE pool AS SELECT n, (%s)::%s AS v FROM range(%s) r(n) UNION ALL SELECT -1, NULL"
            .formatted(value, type, VALUES));
    for (int file = 0; file < 6; file++) {
      warehouse.duckdb(
          "COPY (SELECT n, v::%s AS v FROM pool WHERE hash(n, %s) %% 6 = 0) TO '${dir}/t%s.parquet'"
              .formatted(file % 2 == 0 ? type : otherType, file, file));
      warehouse.duckdb(
          (file == 0 ? "CREATE TABLE t AS" : "INSERT INTO t")
              + " SELECT n, v::%s AS v FROM '${dir}/t%s.parquet'".formatted(type, file));
    }
    warehouse.run(
        "CREATE EXTERNAL TABLE t (n BIGINT, v %s) STORED AS PARQUET LOCATION '${dir}/t?.parquet'"
            .formatted(type));
    warehouse.run("CREATE INDEX by_v ON t USING BLOOM (v)");
    warehouse.run("CREATE INDEX by_n ON t USING BLOOM (n)");
    warehouse.table("keys", "FROM pool");
    List<String> literals =
        warehouse.duckdb("SELECT v::VARCHAR FROM pool WHERE n >= 0 ORDER BY n").lines().stream()
            .map(text -> "CAST('" + text + "' AS " + type + ")")
            .toList();

    Random random = new Random(type.hashCode());
    long skipped = 0;
    for (int i = 0; i < 10; i++) {
      // The odd values come first.
      String one = literals.get(i < 5 ? i : random.nextInt(VALUES));
      String other = literals.get(random.nextInt(VALUES));
      String condition =
          switch (i < 5 ? 0 : i - 4) {
            case 0 -> "v = " + one;
            case 1 -> "v IN (" + one + ", NULL, " + other + ")";
            case 2 -> "v = " + one + " OR v IS NULL";
            case 3 -> "v = " + one + " OR n = " + random.nextInt(VALUES);
            case 4 -> "v <> " + one + " AND NOT v = " + other;
            default -> "v IN (SELECT v FROM keys WHERE n % 40 <= 0 OR n = 2)";
          };
      warehouse.check("source", "SELECT n FROM t WHERE " + condition);
      String plan =
          warehouse.run("EXPLAIN ANALYZE SELECT n FROM t WHERE " + condition).lines().toString();
      skipped += plan.contains("Skipped by Bloom index") ? 1 : 0;
    }
    assertThat(skipped).as("queries that the index helped").isGreaterThan(5);
  }
}
