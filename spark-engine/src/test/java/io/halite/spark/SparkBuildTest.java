package io.halite.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.build.BuildProgress;
import io.halite.cluster.Cluster;
import io.halite.engine.exec.Execution;
import io.halite.jdbc.HaliteDriver;
import io.halite.sample.SampleFiles;
import io.halite.session.Session;
import io.halite.testing.Warehouse;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds on real workers, whose cubes must answer as DuckDB does from the sources. */
@Tag("cluster")
class SparkBuildTest {
  private static final String MODEL =
      """
      {"name": "m", "fact": "f", "partition": {"column": "day", "segment": "month"},
       "joins": [{"table": "shop", "on": "f.shop_id = shop.id"}],
       "measures": {"total": "SUM(amount)", "buyers": "COUNT(DISTINCT buyer)",
         "pairs": "COUNT(DISTINCT buyer, item)", "middle": "MEDIAN(amount)",
         "big": "COUNT(DISTINCT buyer) FILTER (WHERE amount > 50)", "heaviest": "MAX(box.weight)",
         "few": "APPROX_COUNT_DISTINCT(shop_id)"},
       "indexes": [{"dimensions": ["city", "item"], "shard_by": ["item"]}, {"dimensions": ["city"]},
         {"columns": ["buyer", "day", "city", "amount"], "sort_by": ["buyer"], "bloom": ["buyer"]}]}
      """;
  private static final String MEASURES =
      "SUM(amount), COUNT(DISTINCT buyer), MEDIAN(amount), MAX(box.weight),"
          + " COUNT(DISTINCT buyer) FILTER (WHERE amount > 50)";
  private static final String FROM = " FROM f JOIN shop ON f.shop_id = shop.id";

  @TempDir Path folder;
  private TestCluster cluster;
  private Warehouse warehouse;

  @BeforeEach
  void open() throws Exception {
    cluster = TestCluster.get();
    warehouse = new Warehouse(folder);
    Files.createDirectory(folder.resolve("f"));
    writeFacts("a", 0, 4000);
    writeFacts("b", 4000, 8000);
    warehouse.declare("f", "parquet", "${dir}/f");
    writeShops("city 1");
    warehouse.declare("shop", "csv", "${dir}/shop.csv");
    Files.writeString(folder.resolve("m.json"), MODEL);
    warehouse.run("CREATE MODEL FROM '${dir}/m.json'");
    cluster.attach(warehouse);
    warehouse.run("SET spark.halite.task_rows = 2000");
  }

  @AfterEach
  void close() throws SQLException {
    warehouse.close();
  }

  /** Shop 20 sells only in January. */
  private void writeFacts(String name, int from, int to) throws SQLException {
    warehouse.duckdb(
        """
        COPY (SELECT DATE '2025-01-01' + (i %% 59)::INTEGER AS day,
          CASE WHEN i %% 59 = 0 THEN 20 ELSE i %% 20 END AS shop_id, 'item ' || i %% 37 AS item,
          CASE WHEN i %% 50 > 0 THEN 'é' || i * 7 %% (%d // 3) END AS buyer,
          (i %% 997 / 10)::DECIMAL(9, 2) AS amount, {'weight': i / 8, 'tags': [i %% 3]} AS box
        FROM range(%d, %d) t(i)) TO '${dir}/f/%s.parquet' (ROW_GROUP_SIZE 2048)
        """
            .formatted(to, from, to, name));
  }

  private void writeShops(String cityOf20) throws SQLException {
    warehouse.duckdb(
        "COPY (SELECT i AS id, if(i = 20, '%s', 'city ' || i %% 3) AS city FROM range(1, 21) t(i))"
                .formatted(cityOf20)
            + " TO '${dir}/shop.csv'");
  }

  /** The queries are this process's, so that only the cube is on trial. */
  private void checkCube(String answeredBy) throws SQLException {
    warehouse.run("SET engine = 'local'");
    warehouse.check(answeredBy, "SELECT city, item, " + MEASURES + FROM + " GROUP BY 1, 2");
    warehouse.check(answeredBy, "SELECT " + MEASURES + FROM);
    warehouse.check(answeredBy, "SELECT day, city, amount" + FROM + " WHERE buyer = 'é77'");
    warehouse.checkAgainst(
        warehouse.duckdb(
            "SELECT COUNT(DISTINCT (buyer, item)), COUNT(DISTINCT shop_id)"
                + FROM
                + " WHERE buyer IS NOT NULL"),
        answeredBy,
        "SELECT COUNT(DISTINCT buyer, item), APPROX_COUNT_DISTINCT(shop_id)" + FROM);
    warehouse.run("SET engine = 'spark'");
    assertThat(cluster.staging()).isEmptyDirectory();
  }

  private long segmentsBuilt(String statement) throws SQLException {
    return Long.parseLong(String.valueOf(warehouse.run(statement).values().get(0).get(1)));
  }

  @Test
  void aCubeFollowsItsSourcesWhicheverEngineBuildsIt() throws Exception {
    assertThat(segmentsBuilt("BUILD MODEL m")).isEqualTo(2);
    checkCube("index");
    assertThat(warehouse.run("SELECT engine FROM sys.jobs").only()).isEqualTo("spark");
    assertThat(warehouse.run("SELECT bytes > 0 FROM sys.job_steps WHERE step = 'staging'").only())
        .isEqualTo(true);

    writeShops("elsewhere");
    warehouse.run("SET engine = 'local'");
    assertThat(segmentsBuilt("BUILD MODEL m")).as("only January has that shop").isEqualTo(1);

    writeFacts("c", 8000, 9000);
    warehouse.run("SET engine = 'spark'");
    assertThat(segmentsBuilt("BUILD MODEL m")).isEqualTo(2);
    warehouse.run("MERGE SEGMENTS OF m");
    checkCube("index");
    assertThat(segmentsBuilt("BUILD MODEL m")).isZero();
  }

  @Test
  void aSegmentLargerThanATaskSurvivesTheLossOfAWorker() throws Exception {
    Map<String, String> settings = new HashMap<>(cluster.settings());
    settings.putAll(Map.of("engine", "spark", "spark.halite.task_bytes", "300000"));
    Session session = Session.open(folder.resolve("db"), settings);
    AtomicBoolean killed = new AtomicBoolean();
    session.setBuildListener(
        (model, stage, done, total) -> {
          if (stage.equals(BuildProgress.READING) && done > 0 && !killed.getAndSet(true)) {
            cluster.processes().killWorker(0);
          }
        });
    try (Connection connection = HaliteDriver.connect(session)) {
      SampleFiles.execute(connection, "BUILD MODEL m");
    } finally {
      assertThat(killed).isTrue();
      cluster.processes().startWorker(0);
    }
    checkCube("index");
  }

  @Test
  void aJobCanBeCancelledAndWaitsForAProcessThatHasTheCluster() throws Exception {
    String gate = folder.resolve("gate").toString();
    CompletableFuture<?> busy = occupyWorkersUntil(gate);
    try {
      warehouse.run("BUILD MODEL m ASYNC");
      await("SELECT step = 'global dictionary' FROM sys.jobs WHERE job_id = 1");
      warehouse.run("CANCEL JOB 1");
      assertThat(warehouse.run("SELECT state FROM sys.jobs").only()).isEqualTo("cancelled");
      assertThat(cluster.staging()).isEmptyDirectory();

      warehouse.run("BUILD MODEL m ASYNC");
      warehouse.reopen();
    } finally {
      Files.createFile(Path.of(gate));
      busy.join();
    }
    assertThat(warehouse.run("SELECT state FROM sys.jobs WHERE job_id = 2").only())
        .isEqualTo("queued");
    cluster.attach(warehouse);
    await("SELECT state = 'succeeded' FROM sys.jobs WHERE job_id = 2");
    checkCube("index");
  }

  private CompletableFuture<?> occupyWorkersUntil(String gate) throws InterruptedException {
    CompletableFuture<?> busy =
        CompletableFuture.runAsync(
            () -> {
              try (Cluster workers = cluster.open()) {
                workers.run(
                    "wait",
                    (input, execution) -> hold(gate, input),
                    List.of(0, 1),
                    (result, position) -> {},
                    Execution.singleThreaded());
              }
            });
    while (!busy.isDone()
        && !(Files.exists(Path.of(gate + 0)) && Files.exists(Path.of(gate + 1)))) {
      Thread.sleep(20);
    }
    return busy;
  }

  private static boolean hold(String gate, int task) {
    boolean announced = new File(gate + task).mkdir();
    while (!Files.exists(Path.of(gate))) {
      LockSupport.parkNanos(20_000_000);
    }
    return announced;
  }

  private void await(String condition) throws Exception {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(3));
    while (!Boolean.TRUE.equals(warehouse.run(condition).only())) {
      assertThat(Instant.now())
          .as("%s", warehouse.run("SELECT * FROM sys.jobs"))
          .isBefore(deadline);
      Thread.sleep(50);
    }
  }

  @Test
  void anErrorInTheRowsIsTheLocalBuildsOwn() throws Exception {
    warehouse.run(
        "CREATE MODEL bad AS SELECT SUM(shop_id * 9223372036854775807) FROM f GROUP BY item");
    String message = warehouse.fails("22003", "BUILD MODEL bad").getMessage();
    assertThat(cluster.staging()).isEmptyDirectory();
    warehouse.run("SET engine = 'local'");
    assertThat(warehouse.fails("22003", "BUILD MODEL bad").getMessage().replaceAll("\\d", ""))
        .isEqualTo(message.replaceAll("\\d", ""));
  }

  @Test
  void aStagingLocationThatCannotServeIsNamed() throws Exception {
    warehouse.run("SET spark.halite.staging = DEFAULT");
    assertThat(warehouse.fails("55000", "BUILD MODEL m").getMessage()).contains("SET spark.halite");
    warehouse.run("SET spark.halite.staging = '${dir}/absent'");
    assertThat(warehouse.fails("58030", "BUILD MODEL m").getMessage()).contains("absent");
    warehouse.run("SET spark.halite.staging = '${dir}/shop.csv'");
    assertThat(warehouse.fails("58030", "BUILD MODEL m").getMessage()).contains("shop.csv");
    warehouse.run("SET spark.halite.staging = '${dir}/db'");
    assertThat(warehouse.fails("22023", "BUILD MODEL m").getMessage()).contains("outside");
  }

  @Test
  void aSecondDatabaseCannotChangeTheRunningApplication() throws Exception {
    warehouse.run("SET spark.executor.memory = '1g'");
    assertThat(warehouse.fails("55000", "BUILD MODEL m").getMessage()).contains("other settings");
  }

  @Test
  void aConnectorsLibrariesReachTheWorkers() throws Exception {
    OrcFiles.write(folder.resolve("numbers.orc"), 1000);
    warehouse.run("CREATE EXTERNAL TABLE numbers STORED AS ORC LOCATION '${dir}/numbers.orc'");
    warehouse.run("CREATE MODEL n AS SELECT SUM(x) FROM numbers GROUP BY x % 2");
    warehouse.run("BUILD MODEL n");
    warehouse.checkAgainst(
        warehouse.duckdb("SELECT x % 2, SUM(x) FROM range(1000) t(x) GROUP BY 1"),
        "index",
        "SELECT x % 2, SUM(x) FROM numbers GROUP BY 1");
  }

  @Test
  void thePagesExamplesRun() throws Exception {
    warehouse.run("CREATE MODEL sales AS SELECT SUM(amount) FROM f GROUP BY item");
    String page =
        Files.readString(Path.of("../docs/spark.md"))
            .replace("spark://master:7077", cluster.processes().masterUrl())
            .replace("hdfs://namenode/tmp/halite", cluster.staging().toUri().toString())
            .replace("'8g'", "'" + cluster.settings().get("spark.executor.memory") + "'");
    for (MatchResult block :
        Pattern.compile("(?s)```sql\n(.*?)```").matcher(page).results().toList()) {
      for (String statement : block.group(1).strip().split(";", 0)) {
        warehouse.run(statement);
      }
    }
    warehouse.check("index", "SELECT item, SUM(amount) FROM f GROUP BY 1");
    assertThat(warehouse.run("SELECT DISTINCT engine FROM sys.jobs").only()).isEqualTo("spark");
  }
}
