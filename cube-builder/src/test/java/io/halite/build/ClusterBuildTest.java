package io.halite.build;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.catalog.Workspace;
import io.halite.cluster.ClusterSettings;
import io.halite.engine.exec.Execution;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.segment.DataFile;
import io.halite.segment.KeptRows;
import io.halite.segment.Run;
import io.halite.storage.ingest.KeptStore;
import io.halite.storage.ingest.KeptWriter;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two databases on the same sources: one builds by itself, and the other by a cluster's tasks. */
class ClusterBuildTest {
  private static final String MODEL =
      """
      `fact`: `f`, `partition`: {`column`: `day`, `segment`: `month`},
      `joins`: [{`table`: `shop`, `type`: `left`, `on`: `f.shop_id = shop.id`}],
      `filter`: `amount <> 13`,
      `measures`: {`total`: `SUM(amount)`, `buyers`: `COUNT(DISTINCT buyer)`},
      `indexes`: [
        {`dimensions`: [`city`, `item`], `shard_by`: [`item`]},
        {`dimensions`: [`city`]},
        {`columns`: [`city`, `buyer`, `amount`], `sort_by`: [`city`]}%s]
      """;

  @TempDir Path folder;
  private Cubes local;
  private Cubes remote;
  private SerializingCluster cluster;

  @BeforeEach
  void open() throws SQLException {
    local = new Cubes(folder.resolve("local"));
    remote = new Cubes(folder.resolve("remote"));
    local.useBatchSize(Execution.DEFAULT_BATCH_SIZE);
    cluster = new SerializingCluster(folder.resolve("staging"), folder.resolve("remote"), 1 << 26);
    cluster.set(ClusterSettings.TASK_ROWS, 2000);
  }

  @AfterEach
  void close() throws SQLException {
    local.close();
    remote.close();
  }

  private static String facts(int from, int to) {
    return """
    SELECT CASE WHEN i %% 97 > 0 THEN DATE '2025-01-01' + (i %% 50)::INTEGER END AS day,
      i %% 23 AS shop_id, 'item ' || i %% 101 AS item, 'buyer ' || i * 7 %% (%d / 2)::INTEGER AS buyer,
      i %% 1000 - 100 AS amount
    FROM range(%d, %d) t(i)
    """
        .formatted(to, from, to);
  }

  /** Two shops are missing, and one comes twice. */
  private static String shops(String lastCity) {
    return "SELECT i AS id, 'city ' || i % 3 AS city FROM range(21) t(i) UNION ALL SELECT 5, "
        + lastCity;
  }

  private void write(Cubes owner, String table, String file, String query) {
    owner.write(table, file, query);
    (owner == local ? remote : local).share(table, owner);
  }

  private void define(String keys) {
    local.define(keys);
    remote.define(keys);
  }

  private BuildResult onCluster(BuildRequest request) {
    return remote.builder().on(cluster).build(request, remote.newExecution(), BuildProgress.NONE);
  }

  private void buildBoth(BuildRequest request) {
    BuildResult expected = local.build(request, local.newExecution(), BuildProgress.NONE);
    assertThat(onCluster(request))
        .usingRecursiveComparison()
        .ignoringFields("bytes")
        .isEqualTo(expected);
    assertSame();
  }

  private void assertSame() {
    assertThat(remote.dataflow())
        .usingRecursiveComparison()
        .withEqualsForType(
            (a, b) -> a.equals(b) && Objects.equals(a.seal(), b.seal()), FileVersion.class)
        .ignoringFieldsMatchingRegexes(".*\\.layouts", ".*\\.path", ".*fingerprint", "dictionaries")
        .isEqualTo(local.dataflow());
    assertThat(contents(remote)).isEqualTo(contents(local));
    remote.assertNoStrayFiles();
    assertThat(folder.resolve("staging")).isEmptyDirectory();
  }

  /** Each layout's rows in each run, less the bitmaps, whose ids differ; and the dictionaries. */
  private static List<String> contents(Cubes cubes) {
    DataModel model = cubes.catalog.current().requireModel("m");
    List<String> queries = new ArrayList<>();
    for (Run run : cubes.runs()) {
      for (LayoutEntity layout : model.indexPlan().layouts()) {
        List<DataFile> files = run.layouts().get(layout.id()).files();
        queries.add(
            "SELECT %d, COUNT(*), SUM(hash(t)) FROM (SELECT COLUMNS(lambda c: c <> 'buyers') FROM %s) t"
                .formatted(queries.size(), cubes.table(files)));
      }
    }
    for (List<DataFile> files : cubes.dataflow().dictionaries().values()) {
      queries.add(
          "SELECT COUNT(DISTINCT id), MAX(id), SUM(hash(value)) FROM " + cubes.table(files));
    }
    return cubes.duckdb(queries.stream().collect(joining(" UNION ALL ", "", " ORDER BY ALL")));
  }

  @ParameterizedTest
  @ValueSource(longs = {1 << 30, 60_000})
  void everyKindOfBuildLeavesWhatALocalOneDoes(long taskBytes) {
    cluster.set(ClusterSettings.TASK_BYTES, taskBytes);
    write(local, "f", "a", facts(0, 1500));
    write(local, "f", "b", facts(1500, 3000));
    write(local, "shop", "a", shops("NULL"));
    define(MODEL.formatted(""));
    long february = TimeUnit.DAYS.toMicros(LocalDate.parse("2025-02-01").toEpochDay());
    buildBoth(new BuildRequest("m", february, null, false));
    buildBoth(BuildRequest.of("m"));

    local.write("f", "c", facts(3000, 3500));
    define(MODEL.formatted(", {`dimensions`: [`item`], `partition_by`: []}"));
    buildBoth(BuildRequest.of("m"));

    local.builder().merge(BuildRequest.of("m"), local.newExecution(), BuildProgress.NONE);
    remote
        .builder()
        .on(cluster)
        .merge(BuildRequest.of("m"), remote.newExecution(), BuildProgress.NONE);
    assertSame();
    assertThat(cluster.jobs.stream().anyMatch(name -> name.contains("deal layout")))
        .isEqualTo(taskBytes < 1 << 30);
  }

  @Test
  void filesInTheDatabasesFolderTravelWithoutItsPath() {
    write(remote, "f", "a", facts(0, 1000));
    write(remote, "shop", "a", shops("'x'"));
    local.define(MODEL.formatted(""));
    remote.define(MODEL.formatted(""));
    local.build();
    onCluster(BuildRequest.of("m"));
    assertThat(contents(remote)).isEqualTo(contents(local));
  }

  @Test
  void soDoesAKeptTablesLog() {
    ExternalTable log =
        new ExternalTable(
            TableName.of("f"),
            FileFormat.KAFKA,
            "broker/topic",
            Map.of(),
            List.of(new Column("k", DataType.BIGINT)));
    remote.catalog.commit(
        version -> version.withRelation(log).withKept(log.name(), KeptRows.empty()));
    remote.define("`fact`: `f`, `indexes`: [{`dimensions`: [`k`]}]");
    append(log, 1, 2, 2);
    onCluster(BuildRequest.of("m"));
    append(log, 2, 3);
    assertThat(onCluster(BuildRequest.of("m")).sourceRows()).isEqualTo(2);
    assertThat(
            remote.duckdb(
                "SELECT k, SUM(#2) FROM " + remote.table(remote.files(1)) + " GROUP BY k"))
        .containsExactlyInAnyOrder("1 1", "2 3", "3 1");
  }

  private void append(ExternalTable log, long... keys) {
    KeptRows before = remote.catalog.current().requireKept(log.name());
    try (Workspace workspace = remote.catalog.newWorkspace("f");
        KeptWriter writer =
            new KeptStore(log, remote.storage, workspace, Execution.singleThreaded())
                .newWriter(before)) {
      writer.write(DistinctCodes.batch(keys));
      KeptRows after = before.appending(writer.finish());
      remote.catalog.commit(version -> version.withKept(log.name(), after));
    }
  }

  @Test
  @Tag("cluster") // For its time alone.
  void aLookupThatDoesNotFitAWorkerIsSpilledByEachTask() {
    cluster = new SerializingCluster(folder.resolve("staging"), folder.resolve("remote"), 200_000);
    cluster.set(ClusterSettings.TASK_ROWS, 1000);
    cluster.set(ClusterSettings.TASK_BYTES, 1 << 30);
    write(local, "f", "a", facts(0, 1000));
    write(local, "f", "b", facts(1000, 2000));
    write(
        local,
        "shop",
        "a",
        "SELECT 3 + i % 12000 AS id, 'city ' || i % 7 AS city FROM range(12005) t(i)");
    define(MODEL.formatted(""));
    buildBoth(BuildRequest.of("m"));
    assertThat(cluster.spilledBytes()).isPositive();
  }

  @Test
  void aLargeFileIsSlicedAndSealedAndItsDictionaryOutgrowsABucket() {
    cluster.set(ClusterSettings.TASK_ROWS, 70_000);
    String rows = "SELECT i %% 2 AS k, i * 1000003 AS v FROM range(%d, %d) t(i)";
    write(local, "f", "a", rows.formatted(0, 1000));
    define(
        "`fact`: `f`, `measures`: {`buyers`: `COUNT(DISTINCT v)`}, `indexes`: [{`dimensions`: [`k`]}]");
    buildBoth(BuildRequest.of("m"));
    List<String> first = remote.duckdb("FROM " + remote.table(dictionary()));

    local.write("f", "b", rows.formatted(500, 265_000));
    buildBoth(BuildRequest.of("m"));
    assertThat(remote.dataflow().files().get(1).version().seal()).isNotNull();
    assertThat(dictionary()).extracting(DataFile::shard).containsExactly(0, 1);
    assertThat(remote.duckdb("FROM " + remote.table(dictionary()) + " WHERE id < 1000"))
        .containsExactlyInAnyOrderElementsOf(first);
  }

  private List<DataFile> dictionary() {
    return remote.dataflow().dictionaries().values().iterator().next();
  }

  @Test
  void aSourceThatChangesBetweenTheScansIsReadAgain() {
    write(local, "f", "a", facts(0, 1000));
    write(local, "shop", "a", shops("'x'"));
    define(MODEL.formatted(""));
    cluster.afterJob(
        name -> {
          cluster.afterJob(later -> {});
          local.write("f", "a", facts(1000, 1700));
        });
    assertThat(onCluster(BuildRequest.of("m")).sourceRows()).isEqualTo(700);
    local.build();
    assertSame();
  }

  @Test
  void aStagedFileThatIsDamagedFailsTheBuild() {
    write(local, "f", "a", "SELECT i % 2 AS k FROM range(10) t(i)");
    define("`fact`: `f`, `indexes`: [{`dimensions`: [`k`]}]");
    cluster.afterJob(
        name -> {
          if (name.contains("layouts")) {
            damageStaging();
          }
        });
    assertThatThrownBy(() -> onCluster(BuildRequest.of("m")))
        .hasMessageContaining("fails its checksum");
    assertThat(remote.runs()).isEmpty();
    assertThat(folder.resolve("staging")).isEmptyDirectory();
  }

  private void damageStaging() {
    try (Stream<Path> paths = Files.walk(folder.resolve("staging"))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
