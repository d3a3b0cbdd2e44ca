package io.halite.session;

import static io.halite.testing.Client.await;
import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.catalog.JobStore;
import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WatchedFileSystem;
import io.halite.testing.WithShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobsTest extends WithShop {
  private static final String STATES = "SELECT state FROM sys.jobs ORDER BY job_id";

  private final WatchedFileSystem files = new WatchedFileSystem();
  private final Semaphore arrivals = new Semaphore(0);
  private final CountDownLatch gate = new CountDownLatch(1);

  /** Its builds stop at their first data file until the gate opens. */
  private Client gated() throws SQLException {
    files.watch(
        (operation, path) -> {
          if (operation.changesTheDisk() && path.toString().endsWith(".parquet")) {
            arrivals.release();
            assertThat(Uninterruptibles.awaitUninterruptibly(gate, 1, TimeUnit.MINUTES)).isTrue();
          }
        });
    return new Client(files.wrap(database), Map.of("threads", "1"));
  }

  @Test
  void aBuildIsRecordedWithItsSteps() throws Exception {
    run("BUILD MODEL m FROM '2025-01-01' TO '2025-02-01'");
    try (Client client = new Client(database)) {
      assertThat(
              client.line(
                  "SELECT job_id, kind, model, state, progress, origin, range_end, attempts, error"
                      + " FROM sys.jobs"))
          .isEqualTo("1, build, m, succeeded, 1.0, sync, 2025-02-01T00:00, 1, null");
      assertThat(client.line("SELECT row_count, bytes FROM sys.jobs"))
          .isEqualTo(client.line("SELECT row_count, bytes FROM sys.segments"));
      assertThat(client.run("SELECT step, state FROM sys.job_steps ORDER BY step_number").lines())
          .startsWith("detect resources, succeeded")
          .contains("reading rows, succeeded", "layers, succeeded")
          .endsWith("commit, succeeded");
    }
  }

  @Test
  void twoJobsRunAtOnceButNeverOnOneModelAndQueriesGoOn() throws Exception {
    run(Shop.MODEL.replace(" m ", " m2 "), Shop.MODEL.replace(" m ", " m3 "));
    try (Client client = gated()) {
      for (String model : List.of("m", "m", "m2", "m3")) {
        client.run("BUILD MODEL " + model + " ASYNC");
      }
      FutureTask<?> waiting = inThread(() -> client.run("MERGE SEGMENTS OF m3"));
      await(
          () ->
              client
                  .run(STATES)
                  .lines()
                  .equals(List.of("running", "queued", "running", "queued", "queued")));
      shop.check(client, "source");
      assertThat(client.line("CANCEL JOB 2")).startsWith("2, build, m, cancelled");

      gate.countDown();
      waiting.get();
      client.awaitJobs();
      assertThat(client.run(STATES).lines())
          .containsExactly("succeeded", "cancelled", "succeeded", "succeeded", "succeeded");
      shop.check(client, "index");
    }
  }

  @Test
  void anotherProcessSeesAJobCancelsItAndRetriesIt() throws Exception {
    try (Client client = gated();
        Child other = new Child(database)) {
      FutureTask<?> build = inThread(() -> client.run("BUILD MODEL m"));
      arrivals.acquire();
      await(
          () -> other.run("SELECT state, step IS NOT NULL FROM sys.jobs").equals("running, true"));
      FutureTask<String> cancel = inThread(() -> other.run("CANCEL JOB 1"));
      awaitCancellation();
      gate.countDown();

      assertThat(cancel.get()).startsWith("1, build, m, cancelled");
      assertThatThrownBy(build::get).hasMessageContaining("job 1 was cancelled");
      assertThat(other.run("RETRY JOB 1")).startsWith("1, build, m, succeeded");
      shop.check(client, "index");
      assertThat(client.line("SELECT attempts FROM sys.jobs")).isEqualTo("2");
      assertState("55000", () -> client.run("RETRY JOB 1"));
      assertThat(client.line("CANCEL JOB 1")).startsWith("1, build, m, succeeded");
      assertState("42704", () -> client.run("CANCEL JOB 2"));
    }
  }

  /** Two looks that miss the ticket: the second shows that the first has taken effect. */
  private void awaitCancellation() throws Exception {
    CountDownLatch looks = new CountDownLatch(2);
    files.watch(
        (operation, path) -> {
          if (path.endsWith("queue/1") && Files.notExists(path)) {
            looks.countDown();
          }
        });
    assertThat(looks.await(1, TimeUnit.MINUTES)).isTrue();
  }

  @Test
  void aFailedJobKeepsItsErrorAndAMistakeMakesNoJob() throws Exception {
    Path broken = Files.writeString(folder.resolve("shop/sales/broken.parquet"), "PAR1");
    try (Client client = new Client(database)) {
      assertState(
          "22023", () -> client.run("BUILD MODEL m FROM '2025-02-01' TO '2025-01-01' ASYNC"));
      assertState("42704", () -> client.run("BUILD MODEL n ASYNC"));
      client.run("BUILD MODEL m ASYNC");
      client.awaitJobs();
      assertThat(client.line("SELECT job_id, state, error FROM sys.jobs"))
          .startsWith("1, failed")
          .contains("broken.parquet");
      Files.delete(broken);
      client.run("RETRY JOB 1 ASYNC");
      client.awaitJobs();
      shop.check(client, "index");
    }
  }

  @Test
  void closingLeavesJobsQueuedForTheNextToOpen() throws Exception {
    Client client = gated();
    client.run("BUILD MODEL m ASYNC");
    client.run("MERGE SEGMENTS OF m ASYNC");
    arrivals.acquire();
    Thread closing =
        new Thread(
            new FutureTask<>(
                () -> {
                  client.close();
                  return true;
                }));
    closing.start();
    await(() -> closing.getState() == Thread.State.WAITING);
    gate.countDown();
    closing.join();

    try (Client reader = new Client(database, Map.of("read_only", "true"))) {
      assertThat(reader.run(STATES).lines()).containsExactly("queued", "queued");
    }
    try (Client next = new Client(database)) {
      next.awaitJobs();
      assertThat(next.run(STATES).lines()).containsExactly("succeeded", "succeeded");
      assertThat(next.run("SELECT runs FROM sys.segments").only()).isEqualTo(1L);
      shop.check(next, "index");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIdleProcessResumesAKilledJobWithoutRedoingItsFinishedSegment(boolean dictionaries)
      throws Exception {
    run(
        dictionaries ? Shop.MODEL : Shop.MODEL.replace(", COUNT(DISTINCT buyer)", ""),
        "BUILD MODEL m");
    List<Path> old = Shop.files(database.resolve("_cubes"));
    try (Client survivor = new Client(database)) {
      List<Path> atDeath;
      try (Child child = new Child(database)) {
        child.run("SET threads = 1");
        child.stallAtSecond("layout-", "BUILD MODEL m FORCE");
        atDeath = layoutFiles();
        assertThat(survivor.run(STATES).lines()).containsExactly("succeeded", "running");
        shop.check(survivor, dictionaries ? "index" : "source");
      }
      await(() -> old.stream().noneMatch(Files::exists));
      survivor.awaitJobs();
      assertThat(survivor.line("SELECT state, attempts FROM sys.jobs WHERE job_id = 2"))
          .isEqualTo("succeeded, 2");
      assertThat(layoutFiles())
          .hasSize(2)
          .doesNotContainAnyElementsOf(old)
          .filteredOn(atDeath::contains)
          .hasSize(1);
      shop.check(survivor);
    }
  }

  private List<Path> layoutFiles() throws IOException {
    return Shop.files(database.resolve("_cubes")).stream()
        .filter(file -> file.getFileName().toString().startsWith("layout"))
        .toList();
  }

  @Test
  void aJobThatKeepsKillingItsProcessIsGivenUp() throws Exception {
    run("BUILD MODEL m");
    Path record = database.resolve("_catalog/jobs/1.json");
    Files.writeString(
        record,
        Files.readString(record)
            .replace("SUCCEEDED", "RUNNING")
            .replace("\"crashes\":0", "\"crashes\":2"));
    Files.createFile(database.resolve("_catalog/queue/1"));
    try (Client client = new Client(database)) {
      client.awaitJobs();
      assertThat(client.line("SELECT state, error FROM sys.jobs"))
          .startsWith("failed, 3 processes died");
    }
  }

  @Test
  void onlyTheLatestJobsAreKept() throws Exception {
    run("BUILD MODEL m");
    String first = Files.readString(database.resolve("_catalog/jobs/1.json"));
    for (int id = 2; id <= JobStore.RETAINED; id++) {
      Files.writeString(
          database.resolve("_catalog/jobs/" + id + ".json"),
          first.replace("{\"id\":1,", "{\"id\":" + id + ","));
    }
    try (Client client = new Client(database)) {
      client.run("BUILD MODEL m");
      assertThat(client.line("SELECT COUNT(*), MIN(job_id), MAX(job_id) FROM sys.jobs"))
          .isEqualTo("500, 2, 501");
    }
  }

  @Test
  void oneProcessRunsATimerAndAnotherTakesOver() throws Exception {
    Path model = folder.resolve("timed.json");
    Files.writeString(
        model,
        """
        {"name": "timed", "fact": "sales", "indexes": [{"dimensions": ["region"]}],
         "policies": {"refresh_every": "1 second"}}
        """);
    String builds = "SELECT COUNT(*) FROM sys.jobs WHERE origin = 'timer'";
    Client client = new Client(database);
    try (Child first = new Child(database)) {
      first.run("CREATE MODEL FROM '" + model + "'");
      await(() -> Long.parseLong(first.run(builds)) >= 3);
    }
    try (client) {
      shop.writeSales("late", 1);
      // It has run no statement since the model was made.
      await(() -> Files.exists(database.resolve("_catalog/jobs/5.json")));
      await(
          () ->
              client.line("SELECT COUNT(*) FROM sales").equals("24")
                  && client.answeredBy().equals("index"));
      // Two timers would each keep their own time.
      assertThat(
              client.line(
                  "SELECT COUNT(*) FROM sys.jobs a JOIN sys.jobs b ON b.job_id = a.job_id + 1"
                      + " WHERE b.created_at < a.created_at + INTERVAL '900 milliseconds'"))
          .isEqualTo("0");
    }
  }

  @Test
  void threadsStartWhenNeededAndEndWithTheDatabase() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Callable<List<String>> started =
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("halite"))
                .map(Thread::getName)
                .toList();
    try (Client client = new Client(database)) {
      client.run("CREATE SCHEMA s");
      client.run("SELECT * FROM sys.jobs");
      assertThat(started.call()).singleElement().asString().startsWith("halite-chores");
      client.run("BUILD MODEL m ASYNC");
      assertThat(started.call()).hasSizeGreaterThan(1);
    }
    assertThat(started.call()).isEmpty();
  }

  private static <T> FutureTask<T> inThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
