package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A build whose lookups do not fit makes what one with room to spare makes. */
class LargeLookupTest {
  @ParameterizedTest
  @CsvSource({
    "inner, buyer = c.id",
    "left, buyer = c.id AND qty >= least_qty",
    "left, '''n'' || buyer = c.name AND qty % 2 = c.id % 2'"
  })
  void givesTheSameRunsKeysAndDigests(String kind, String on, @TempDir Path folder)
      throws SQLException {
    try (Cubes cubes = new Cubes(folder)) {
      // In January each buyer is one customer, in February some are none, and in March some two.
      for (int file = 0; file < 2; file++) {
        cubes.write(
            "sales",
            "part" + file,
            """
            SELECT make_date(2025, 1 + (i % 3)::INT, 1) AS sold_on, (i % 5)::INT AS qty, i % 2 AS shop_id,
              CASE i % 3 WHEN 0 THEN 100 + i % 7000 WHEN 1 THEN NULLIF(7000 + i, 7001) ELSE i % 9000 END AS buyer
            FROM range(FIRST, FIRST + 9000) t(i)
            """
                .replace("FIRST", String.valueOf(9000 * file)));
      }
      cubes.write("shop", "all", "SELECT i AS id, 'shop ' || i AS name FROM range(2) t(i)");
      cubes.write(
          "customer",
          "all",
          "SELECT i % 12000 AS id, 'n' || i % 12000 AS name, i % 2 AS least_qty, i AS street_id"
              + " FROM range(12050) t(i)");
      cubes.write(
          "street",
          "all",
          "SELECT i AS id, NULLIF('town ' || i % 9, 'town 3') AS town FROM range(11000) t(i)");
      cubes.define(
          """
          `fact`: `sales`, `filter`: `qty <> 3`, `partition`: {`column`: `sold_on`, `segment`: `month`},
          `joins`: [
            {`table`: `customer`, `as`: `c`, `type`: `%s`, `on`: `%s`},
            {`table`: `shop`, `as`: `s`, `type`: `inner`, `on`: `shop_id = s.id`},
            {`table`: `street`, `as`: `t`, `type`: `left`, `on`: `t.id = c.street_id`}],
          `measures`: {`units`: `SUM(qty)`, `last`: `MAX(c.name)`},
          `indexes`: [{`dimensions`: [`town`, `s.name`]}]
          """
              .formatted(kind, on));
      cubes.build();
      List<Object> roomy = records(cubes);
      assertThat(cubes.runs().stream().map(run -> run.joins().get(0).withDigest(null)).distinct())
          .hasSizeGreaterThan(1);

      assertThat(cubes.runs()).flatMap(Run::joins).allMatch(join -> join.digest() != null);
      Execution tight = cubes.newExecution(200_000);
      cubes.build(new BuildRequest("m", null, null, true), tight, BuildProgress.NONE);
      assertThat(tight.counted(Counter.BYTES_SPILLED)).isPositive();
      assertThat(tight.pool().reservedBytes()).isZero();
      assertThat(records(cubes)).isEqualTo(roomy);
      cubes.assertLayoutsMatch(
          "sales %s JOIN customer c ON %s JOIN shop s ON shop_id = s.id LEFT JOIN street t ON t.id = c.street_id WHERE qty <> 3"
              .formatted(kind, on));
    }
  }

  /** All that a build records, but for the names of its files. */
  private static List<Object> records(Cubes cubes) {
    List<Object> records = new ArrayList<>();
    for (Run run : cubes.runs()) {
      DataFile keys = Objects.requireNonNull(run.keys());
      records.add(
          List.of(
              run.factFiles(),
              run.joins(),
              run.partitionTimes(),
              run.sumArguments(),
              keys.rows(),
              keys.checksum(),
              keys.bounds()));
    }
    records.add(cubes.dataflow().lookups());
    return records;
  }
}
