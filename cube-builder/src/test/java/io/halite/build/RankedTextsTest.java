package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.model.LayoutEntity;
import io.halite.segment.DataFile;
import io.halite.storage.Sharding;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Layouts of lookups' texts, which a build holds as ranks, against DuckDB's. */
class RankedTextsTest {
  @Test
  void layoutsAreRightAndSortedInMemoryAndOnDisk(@TempDir Path folder) throws SQLException {
    try (Cubes cubes = new Cubes(folder)) {
      cubes.write(
          "calls",
          "all",
          """
          SELECT 'é' || md5((hash(i) % 420)::VARCHAR) AS caller, '/p/' || hash(i, 1) % 300 AS path,
            NULLIF(i // 140, 3) AS hour, 's' || i % 3 AS status, i AS size
          FROM range(4000) t(i)
          """);
      cubes.write(
          "account",
          "all",
          """
          SELECT 'é' || md5(i::VARCHAR) AS name, NULLIF('firm ' || i // 4, 'firm 9') AS firm,
            'land ' || i // 40 AS land FROM range(400) t(i)
          """);
      cubes.write(
          "land", "all", "SELECT 'land ' || i AS id, 'z' || i % 2 AS zone FROM range(9) t(i)");
      cubes.write(
          "page", "all", "SELECT '/p/' || i AS url, 'a' || i % 7 AS app FROM range(280) t(i)");
      cubes.define(
          """
          `fact`: `calls`, `measures`: {`bytes`: `SUM(size)`, `most`: `MAX(size)`, `last`: `MAX(firm)`},
          `joins`: [{`table`: `account`, `on`: `caller = name`}, {`table`: `land`, `on`: `account.land = id`},
            {`table`: `page`, `type`: `left`, `on`: `path = url`}],
          `indexes`: [
            {`dimensions`: [`zone`, `account.land`, `firm`, `caller`, `hour`], `measures`: [`bytes`, `most`]},
            {`dimensions`: [`hour`, `firm`], `measures`: [`most`]},
            {`dimensions`: [`firm`, `hour`], `measures`: [`most`], `shard_by`: [`firm`]},
            {`dimensions`: [`caller`, `app`, `url`, `path`, `status`], `measures`: [`bytes`]},
            {`dimensions`: [`status`, `url`], `measures`: [`bytes`]},
            {`dimensions`: [`app`, `firm`], `measures`: [`last`]}]
          """);
      for (boolean tight : new boolean[] {false, true}) {
        Execution execution = tight ? cubes.newExecution(300_000) : cubes.newExecution();
        cubes.build(new BuildRequest("m", null, null, true), execution, BuildProgress.NONE);
        assertThat(execution.counted(Counter.BYTES_SPILLED) > 0).isEqualTo(tight);
        cubes.assertLayoutsMatch(
            "calls JOIN account ON caller = name JOIN land ON account.land = id LEFT JOIN page ON path = url");
        assertSorted(cubes);
      }
    }
  }

  private static void assertSorted(Cubes cubes) {
    for (LayoutEntity layout : cubes.catalog.current().requireModel("m").indexPlan().layouts()) {
      for (DataFile file : cubes.files(layout.id())) {
        String table = cubes.table(List.of(file));
        assertThat(cubes.duckdb("FROM " + table))
            .isEqualTo(cubes.duckdb("FROM " + table + " ORDER BY ALL"));
        if (!layout.shardBy().isEmpty()) {
          assertThat(cubes.duckdb("SELECT DISTINCT #1 FROM " + table + " WHERE #1 IS NOT NULL"))
              .allMatch(firm -> Sharding.shard(List.of(firm), 4) == file.shard());
        }
      }
    }
  }
}
