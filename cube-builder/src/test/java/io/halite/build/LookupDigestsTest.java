package io.halite.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ModelResolver;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LookupVersion;
import io.halite.segment.Run;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run is stale if, and only if, the lookup rows of one of its keys have changed. */
class LookupDigestsTest {
  @TempDir Path folder;
  private Cubes cubes;

  @BeforeEach
  void open() throws SQLException {
    cubes = new Cubes(folder);
  }

  @AfterEach
  void close() throws SQLException {
    cubes.close();
  }

  @Test
  void aDigestIsWhatTheFormatSays() {
    cubes.write("sales", "a", "FROM (VALUES (1), (2), (2), (9), (NULL)) t(buyer)");
    cubes.write(
        "customer",
        "all",
        """
        FROM (VALUES (2, '', -0.5::DOUBLE, 1e20::DECIMAL(38), []::INT[]), (3, 'x', 0, 0, NULL),
          (NULL, 'y', 0, 0, NULL), (1, 'é', NULL, -7, [4, NULL])) t(id, name, score, big, tags)
        """);
    cubes.define(
        """
        `fact`: `sales`, `joins`: [{`table`: `customer`, `on`: `buyer = id`}],
        `measures`: {`a`: `MAX(name)`, `b`: `MAX(score)`, `c`: `MAX(big)`, `d`: `MAX(CARDINALITY(tags))`}
        """);
    cubes.build();
    long[] absent = {0, 2};
    long[] one = hash(number(1), hash("é"), absent, number(-7), hash(number(4), absent));
    long[] two =
        hash(
            number(2),
            hash(""),
            number(Double.doubleToLongBits(-0.5)),
            hash("100000000000000000000"),
            hash());
    assertThat(cubes.runs().get(0).joins().get(0).digest())
        .isEqualTo("%016x%016x".formatted(one[0] + two[0], one[1] + two[1]));
  }

  /** In the smaller pool, the hashed rows go to disk and come back in several parts. */
  @ParameterizedTest
  @CsvSource({
    "id, buyer, 64000000",
    "id, buyer, 100000",
    "'''n'' || id', '''n'' || buyer', 100000"
  })
  void exactlyTheRunsOfChangedKeysAreStale(String key, String sought, long memory) {
    Random random = new Random(memory + key.length());
    // Months share some keys, skip others, and look up some that have no row.
    cubes.write(
        "sales",
        "a",
        """
        SELECT make_date(2025, m::INT, 1) AS sold_on, 700 * m + i AS buyer, i % 3 AS qty
        FROM range(1, 5) t(m), range(1000) u(i) WHERE hash(m, i) % 3 > 0
        """);
    cubes.duckdb(
        "CREATE TABLE c AS SELECT i // 2 AS id, i % 5 AS tier FROM range(7000) t(i) WHERE i % 14 > 2");
    writeCustomers("id");
    cubes.define(
        """
        `fact`: `sales`, `partition`: {`column`: `sold_on`, `segment`: `month`},
        `joins`: [{`table`: `customer`, `on`: `%s = %s AND qty <= tier`}]
        """
            .formatted(sought, key));
    cubes.storage.setMemoryLimit(memory);
    cubes.build(BuildRequest.of("m"), cubes.newExecution(memory), BuildProgress.NONE);
    cubes.duckdb("CREATE TABLE built AS FROM c");
    List<String> changes =
        List.of(
            "UPDATE c SET tier = tier + 1 WHERE id = ?",
            "DELETE FROM c WHERE id = ?",
            "INSERT INTO c FROM c WHERE id = ?",
            "INSERT INTO c VALUES (3500 + ? % 400, 1)",
            "UPDATE c SET id = id + 1 WHERE id = ?");
    int stale = 0;
    for (int round = 0; round < 10; round++) {
      cubes.duckdb("CREATE OR REPLACE TABLE c AS FROM built");
      cubes.duckdb(changes.get(round % changes.size()).replace("?", "" + random.nextInt(3800)));
      writeCustomers(random.nextBoolean() ? "id" : "hash(id, tier)");
      List<String> expected =
          cubes.duckdb(
              """
              SELECT NOT bool_or(buyer IN (SELECT id FROM (
                (FROM c EXCEPT ALL FROM built) UNION ALL (FROM built EXCEPT ALL FROM c))))
              FROM sales GROUP BY sold_on ORDER BY sold_on
              """);
      assertThat(Lists.map(fresh(), String::valueOf)).as("round %d", round).isEqualTo(expected);
      stale += Lists.filter(expected, "false"::equals).size();
    }
    assertThat(stale).isPositive();
    assertThat(cubes.storage.pool().reservedBytes()).isZero();
  }

  @Test
  void digestsFollowTheColumnsThatTheModelUses() {
    cubes.write(
        "sales",
        "a",
        "SELECT make_date(2025, i::INT, 1) AS sold_on, i AS buyer FROM range(1, 3) t(i)");
    cubes.duckdb("CREATE TABLE c AS SELECT i AS id, 0 AS tier, 0 AS zone FROM range(1, 3) t(i)");
    writeCustomers("id");
    String model =
        """
        `fact`: `sales`, `partition`: {`column`: `sold_on`, `segment`: `month`},
        `joins`: [{`table`: `customer`, `on`: `buyer = id`}], `indexes`: [{`dimensions`: [%s]}]
        """;
    cubes.define(model.formatted("`tier`"));
    cubes.build();
    cubes.define(model.formatted("`tier`]}, {`dimensions`: [`zone`"));
    cubes.build();
    change("zone = 1 WHERE id = 1");
    assertThat(fresh()).containsExactly(false, true);
    cubes.build();

    cubes.define(model.formatted("`zone`"));
    assertThat(cubes.build().sourceFiles()).isZero();
    change("tier = 1");
    change("zone = 5 WHERE id = 2");
    assertThat(fresh()).containsExactly(true, false);
  }

  /** Its row groups are far larger than a batch. */
  @ParameterizedTest
  @CsvSource({"id, buyer, 64000000", "'''n'' || id', '''n'' || buyer', 2000000"})
  void aLargeCopyFromFormatTwoStandsInForDigests(String key, String sought, long memory) {
    cubes.write(
        "sales",
        "a",
        "SELECT make_date(2025, (1 + i // 15000)::INT, 1) AS sold_on, i AS buyer FROM range(30000) t(i)");
    cubes.duckdb("CREATE TABLE c AS SELECT i AS id, 't' || i % 5 AS tier FROM range(30000) t(i)");
    writeCustomers("hash(id)");
    cubes.define(
        """
        `fact`: `sales`, `partition`: {`column`: `sold_on`, `segment`: `month`},
        `joins`: [{`table`: `customer`, `on`: `%s = %s`}], `indexes`: [{`dimensions`: [`tier`]}]
        """
            .formatted(sought, key));
    cubes.build();
    replaceDigestsByCopy();
    cubes.storage.setMemoryLimit(memory);
    change("tier = 'new' WHERE id = 29000");
    assertThat(fresh()).containsExactly(true, false);
  }

  private void replaceDigestsByCopy() {
    ExternalTable table = cubes.catalog.current().table(TableName.of("customer")).orElseThrow();
    Dataflow built = cubes.dataflow();
    LookupVersion lookup = built.lookups().get(0);
    Source source = cubes.storage.source(table, cubes.storage.list(table));
    DataFile copy;
    try (ParquetWriter writer =
        new ParquetWriter(folder.resolve("copy.parquet"), table.columns(), List.of())) {
      PlanRunner.forEach(
          new Plan.Scan(source, lookup.columns(), List.of()),
          Execution.singleThreaded(),
          writer::write);
      ParquetWriter.WrittenFile file = writer.finish();
      copy =
          new DataFile("copy.parquet", file.rows(), file.bytes(), file.checksum(), 0, 1, List.of());
    }
    Function<Run, Run> bare = run -> run.withJoins(List.of(run.joins().get(0).withDigest(null)));
    Dataflow earlier =
        new Dataflow(
            built.fingerprint(),
            built.files(),
            Lists.map(built.segments(), s -> s.withRuns(Lists.map(s.runs(), bare))),
            List.of(new LookupVersion(lookup.files(), lookup.columns(), null, copy)),
            built.dictionaries());
    cubes.catalog.commit(version -> version.withDataflow("m", earlier));
  }

  private void change(String assignments) {
    cubes.duckdb("UPDATE c SET " + assignments);
    writeCustomers("id");
  }

  private void writeCustomers(String order) {
    cubes.write("customer", "all", "FROM c ORDER BY " + order);
  }

  private List<Boolean> fresh() {
    CatalogVersion version = cubes.catalog.current();
    Freshness freshness =
        new Freshness(
            ModelResolver.resolve(version.requireModel("m"), version),
            cubes.dataflow(),
            cubes.storage::list,
            cubes.storage);
    return Lists.map(cubes.runs(), freshness::isFresh);
  }

  private static long[] number(long value) {
    return new long[] {value, 1};
  }

  private static long[] hash(String text) {
    return halves(Hashing.murmur3_128().newHasher().putString(text, UTF_8));
  }

  private static long[] hash(long[]... values) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (long[] words : values) {
      hasher.putLong(words[0]).putLong(words[1]);
    }
    return halves(hasher);
  }

  private static long[] halves(Hasher hasher) {
    ByteBuffer bytes = ByteBuffer.wrap(hasher.hash().asBytes()).order(ByteOrder.LITTLE_ENDIAN);
    return new long[] {bytes.getLong(), bytes.getLong()};
  }
}
