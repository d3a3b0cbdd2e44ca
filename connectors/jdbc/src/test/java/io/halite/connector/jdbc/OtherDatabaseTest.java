package io.halite.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Warehouse;
import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second Halite is a source that is not PostgreSQL. */
class OtherDatabaseTest extends WithWarehouse {
  @ParameterizedTest
  @ValueSource(strings = {"DATE '2025-01-01' + n", "TIMESTAMP '2025-01-01' + INTERVAL (n) SECOND"})
  void aTimeWatermarkFindsAChangeThatCommitsLate(String mark) throws Exception {
    String rows = "SELECT id, amount, " + mark + " AS mark FROM (VALUES %s) v(id, amount, n)";
    String rewrite = "COPY (" + rows + ") TO '${dir}/t.parquet'";
    try (Warehouse source = new Warehouse(Files.createDirectory(folder.resolve("source")))) {
      source.table("t", rows.formatted("(1, 10, 1), (2, 20, 5)"));
      warehouse.run(
          "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION '%s' OPTIONS (table 't', watermark 'mark', key 'id')"
              .formatted(source.url()));
      warehouse.cube("AS SELECT SUM(amount) FROM t");

      source.duckdb(rewrite.formatted("(1, 10, 1), (2, 20, 5), (3, 40, 6)"));
      warehouse.run("REFRESH TABLE t");
      assertThat(firstRow("BUILD MODEL m").getLong("source_rows")).isOne();

      source.duckdb(rewrite.formatted("(1, 11, 4), (2, 20, 5), (3, 40, 6)"));
      warehouse.run("REFRESH TABLE t");
      assertThat(warehouse.run("SELECT SUM(amount) FROM t").lines()).containsExactly("71");
    }
  }
}
