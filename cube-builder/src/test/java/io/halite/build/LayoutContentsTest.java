package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.storage.Sharding;
import io.halite.type.Bounds;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a build writes, as DuckDB reads it. */
class LayoutContentsTest {
  private Cubes cubes;

  @BeforeEach
  void open(@TempDir Path folder) throws SQLException {
    cubes = new Cubes(folder);
  }

  @AfterEach
  void close() throws SQLException {
    cubes.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"inner", "left"})
  void everyLayoutHasDuckDbsRowsDespiteNullsOrphansAndDuplicateKeys(String join) {
    for (int file = 0; file < 2; file++) {
      cubes.write(
          "sales",
          "part" + file,
          """
          SELECT CASE WHEN i % 17 > 0 THEN DATE '2024-12-20' + (hash(i) % 70)::INT END AS sold_on,
            NULLIF(hash(i, 1) % 14, 3)::INT AS shop_id, ['web', 'shop', NULL][1 + i % 3] AS channel,
            (NULLIF(hash(i, 2) % 50, 7)::INT / 4 - 3)::DECIMAL(19, 2) AS amount, (i % 5)::INT AS qty
          FROM range(FIRST, FIRST + 700) t(i)
          """
              .replace("FIRST", String.valueOf(700 * file)));
    }
    cubes.write(
        "shop",
        "all",
        """
        SELECT (i % 11)::INT AS id, NULLIF('city ' || i % 6, 'city 5') AS city, i % 4 AS region_id,
          (i % 3)::INT AS least_qty FROM range(14) t(i)
        """);
    cubes.write("region", "all", "SELECT i AS id, 'Ré ' || i % 2 AS name FROM range(3) t(i)");
    cubes.define(
        """
        `fact`: `sales`, `filter`: `qty <> 3`, `partition`: {`column`: `sold_on`},
        `joins`: [
          {`table`: `shop`, `as`: `s`, `type`: `JOIN`, `on`: `shop_id = s.id AND qty >= least_qty`},
          {`table`: `region`, `as`: `r`, `type`: `left`, `on`: `r.id = s.region_id`}],
        `measures`: {`mean`: `AVG(amount)`, `low`: `MIN(amount * qty)`, `last`: `MAX(city)`,
          `rest`: `SUM(qty) FILTER (WHERE channel = 'web')`},
        `aggregation_groups`: [
          {`includes`: [`r.name`, `city`, `channel`], `hierarchies`: [[`r.name`, `city`]]},
          {`includes`: [`qty + region_id`, `sold_on`], `measures`: [`mean`], `shard_by`: [`sold_on`]}],
        `indexes`: [{`dimensions`: []}, {`dimensions`: [`channel`, `r.name`]}]
        """
            .replace("JOIN", join));
    assertThat(cubes.build().segmentsBuilt()).isEqualTo(4);
    cubes.assertLayoutsMatch(
        "sales "
            + join
            + " JOIN shop s ON shop_id = s.id AND qty >= least_qty"
            + " LEFT JOIN region r ON r.id = s.region_id WHERE qty <> 3");
  }

  @Test
  void eachRunRecordsHowItsOwnRowsJoined() {
    cubes.write(
        "sales",
        "all",
        """
        FROM (VALUES (20250105, 1, 4), (20250109, 1, NULL), (20250201, 2, -6), (20250301, 9, 1),
          (20251301, 1, 2), (NULL, NULL, 3)) t(day_key, shop_id, qty)
        """);
    cubes.write("shop", "all", "FROM (VALUES (1), (2), (2)) t(id)");
    cubes.define(
        """
        `fact`: `sales`, `joins`: [{`table`: `shop`, `on`: `shop_id = id`}],
        `partition`: {`column`: `day_key`, `format`: `yyyyMMdd`}, `measures`: {`q`: `SUM(qty)`}
        """);
    cubes.build();

    List<Run> runs = cubes.runs();
    assertThat(cubes.dataflow().files().get(0).ranges())
        .hasToString("[2025-01-01_2025-02-01, 2025-02-01_2025-03-01, 2025-03-01_2025-04-01, null]");
    assertThat(runs)
        .extracting(run -> run.joins().get(0).unmatched())
        .containsExactly(false, false, true, true);
    assertThat(runs)
        .extracting(run -> run.joins().get(0).multiplied())
        .containsExactly(false, true, false, false);
    assertThat(runs.get(0).partitionValues())
        .isEqualTo(new Bounds(20250105L, 20250109L, false, true));
    assertThat(runs.get(0).sumArguments()).containsValue(new Bounds(4L, 4L, true, true));
    assertThat(runs.get(3).partitionValues())
        .isEqualTo(new Bounds(20251301L, 20251301L, true, true));
    assertThat(runs.get(3).partitionTimes()).isEqualTo(new Bounds(null, null, true, false));
    assertThat(runs.get(2).layouts().values()).singleElement().matches(l -> l.files().isEmpty());
    cubes.assertLayoutsMatch("sales JOIN shop ON shop_id = id");
  }

  @Test
  void aMeasureFailsTheBuildOnlyOnARowThatItAggregates() {
    cubes.write("sales", "all", "SELECT i - 1 AS qty FROM range(5) t(i)");
    cubes.define(
        """
        `fact`: `sales`, `filter`: `qty >= 0`,
        `measures`: {`a`: `SUM(10 % qty) FILTER (WHERE qty > 0)`, `b`: `MAX(10 % (qty + 1))`}
        """);
    cubes.build();
    assertThat(cubes.duckdb("FROM " + cubes.table(cubes.files(1)))).containsExactly("4 1 2");

    cubes.define("`fact`: `sales`, `measures`: {`a`: `SUM(10 % qty)`}");
    assertThatThrownBy(cubes::build).hasMessageContaining("by zero");
  }

  @Test
  void sumsAreExactWhereOnlySomeBatchesHaveNullsOrNearlyOverflow() {
    cubes.write(
        "sales",
        "all",
        """
        SELECT i % 50 AS k, CASE WHEN i % 9001 > 0 THEN i - 20000 END AS rare,
          CASE WHEN i % 2 = 0 THEN 1 ELSE -1 END * (1::BIGINT << (40 + i // 3000)::INT) AS large
        FROM range(66000) t(i)
        """);
    cubes.define(
        """
        `fact`: `sales`, `measures`: {`a`: `AVG(rare)`, `b`: `SUM(large)`},
        `indexes`: [{`dimensions`: [`k`], `measures`: [`a`]}, {`dimensions`: [`k`], `measures`: [`b`]}]
        """);
    cubes.build();
    cubes.assertLayoutsMatch("sales");
  }

  @Test
  void anEmptyLookupOrFactFileBuilds() {
    cubes.write("sales", "none", "SELECT 1 AS shop_id WHERE false");
    cubes.write("shop", "none", "SELECT 1 AS id, 'x' AS city WHERE false");
    cubes.define(
        """
        `fact`: `sales`, `joins`: [{`table`: `shop`, `type`: `left`, `on`: `shop_id = id`}],
        `indexes`: [{`dimensions`: [`city`]}]
        """);
    assertThat(cubes.build().segmentsBuilt()).isZero();
    cubes.write("sales", "one", "SELECT 1 AS shop_id");
    assertThat(cubes.build().sourceFiles()).isEqualTo(1);
    cubes.assertLayoutsMatch("sales LEFT JOIN shop ON shop_id = id");
  }

  @Test
  void filesAreSortedShardedCutAndPlainlyNamed() {
    cubes.write(
        "sales",
        "all",
        "SELECT NULLIF(i % 3, 0) AS a, (i * 7 % 40)::BIGINT AS b FROM range(500) t(i)");
    cubes.define(
        """
        `fact`: `sales`, `measures`: {`Total b`: `SUM(b)`},
        `indexes`: [{`dimensions`: [`b`, `sales.a`], `partition_by`: [`a`], `shard_by`: [`b`]}]
        """);
    cubes.build();

    assertThat(cubes.files(1)).hasSize(12);
    for (DataFile file : cubes.files(1)) {
      String table = cubes.table(List.of(file));
      assertThat(cubes.duckdb("SELECT sales_a, b, row_count, total_b FROM " + table))
          .hasSize((int) file.rows())
          .isEqualTo(cubes.duckdb("FROM " + table + " ORDER BY ALL"));
      assertThat(cubes.duckdb("SELECT DISTINCT sales_a FROM " + table)).hasSize(1);
      assertThat(cubes.duckdb("SELECT b FROM " + table))
          .allMatch(b -> Sharding.shard(List.of(Long.valueOf(b)), 4) == file.shard());
    }
    cubes.assertLayoutsMatch("sales");
  }

  @Test
  void aPartitionColumnWithTooManyValuesIsRefused() {
    cubes.write("sales", "all", "FROM range(10001) t(i)");
    cubes.define("`fact`: `sales`, `indexes`: [{`dimensions`: [`i`], `partition_by`: [`i`]}]");
    assertThatThrownBy(cubes::build).hasMessageContainingAll("10001 files", "sort_by");
  }

  @Test
  void anIndexThatOutgrowsOneFileKeepsEveryRow() {
    cubes.useBatchSize(4096);
    cubes.write(
        "sales", "all", "SELECT 'k' || i % 499 AS a, i % 2203 AS b, i FROM range(1300000) t(i)");
    cubes.define(
        "`fact`: `sales`, `measures`: {`s`: `SUM(i)`}, `indexes`: [{`dimensions`: [`a`, `b`]}]");
    assertThat(cubes.build().rows()).isEqualTo(499 * 2203);
    assertThat(cubes.files(1)).hasSize(2);
    String layout = cubes.table(cubes.files(1));
    assertThat(
            cubes.duckdb(
                "SELECT a, b, COUNT(*), SUM(i) FROM sales GROUP BY ALL EXCEPT FROM "
                    + layout
                    + " LIMIT 1"))
        .isEmpty();
  }
}
