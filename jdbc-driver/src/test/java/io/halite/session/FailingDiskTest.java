package io.halite.session;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WatchedFileSystem;
import io.halite.testing.WatchedFileSystem.Operation;
import io.halite.testing.WithShop;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Fails the Nth file operation of some work, for every N. With {@code -Dfaults=lasting}, every
 * later one fails too, so that nothing can be tidied up.
 */
class FailingDiskTest extends WithShop {
  private static final boolean LASTING = "lasting".equals(System.getProperty("faults"));

  private final WatchedFileSystem files = new WatchedFileSystem();

  @Test
  void aBuild() throws Exception {
    failEachOperation("m, 2, 1, 2", "BUILD MODEL m");
  }

  @Test
  void aMerge() throws Exception {
    run("BUILD MODEL m");
    shop.writeSales("late", 1);
    run("BUILD MODEL m");
    failEachOperation("m, 1, 1, 1", "MERGE SEGMENTS OF m");
  }

  @Test
  void anEditOfAModel() throws Exception {
    run("BUILD MODEL m");
    failEachOperation("m, 2, 2, 2", Shop.WIDER_MODEL, "BUILD MODEL m");
  }

  @Test
  void aFullDiskFailsTheStatementAndNothingElse() throws Exception {
    run("BUILD MODEL m");
    shop.writeSales("late", 1);
    List<Path> built = Shop.files(database.resolve("_cubes"));
    try (Client client = new Client(files.wrap(database))) {
      // There is room for the job's record, but not for its files.
      fill("_cubes");
      assertThat((Throwable) assertState("53100", () -> client.run("BUILD MODEL m")))
          .hasMessageContaining("No space left");
      assertThat(client.line("SELECT state, sql_state FROM sys.jobs WHERE job_id = 2"))
          .isEqualTo("failed, 53100");
      fill("");
      for (String statement : List.of("BUILD MODEL m ASYNC", "RETRY JOB 2", Shop.WIDER_MODEL)) {
        assertState("53100", () -> client.run(statement));
      }
      shop.check(client, "index+source");
      assertThat(Shop.files(database.resolve("_cubes"))).isEqualTo(built);

      files.watch(WatchedFileSystem.Watcher.NONE);
      client.run("RETRY JOB 2");
      shop.check(client, "index");
      fill("");
    }
    try (Client client = new Client(files.wrap(database))) {
      shop.check(client, "index");
    }
  }

  private void fill(String pathPart) {
    files.watch(
        (operation, path) -> {
          if (operation == Operation.WRITE && path.toString().contains(pathPart)) {
            throw new FileSystemException(path.toString(), null, "No space left on device");
          }
        });
  }

  /**
   * @param outcome the model, and its segments, layouts and runs once the work is done
   */
  private void failEachOperation(String outcome, String... work) throws Exception {
    int failures = 0;
    for (int n = 0; ; n++) {
      Path copy = files.wrap(Shop.copy(database, folder.resolve("trial" + n)));
      AtomicInteger left = new AtomicInteger(n);
      try {
        failures += attempt(copy, left, work) ? 0 : 1;
        try (Client client = new Client(copy)) {
          shop.check(client);
          for (String statement : work) {
            client.run(statement);
          }
          shop.check(client, "index");
          assertThat(
                  client.line(
                      "SELECT model, segments, layouts, (SELECT SUM(runs) FROM sys.segments WHERE state = 'fresh') FROM sys.models"))
              .isEqualTo(outcome);
        }
      } catch (AssertionError | SQLException fault) {
        throw new AssertionError("after failing operation " + n, fault);
      }
      if (left.get() >= 0) {
        break;
      }
    }
    assertThat(failures).isGreaterThan(20);
  }

  /** Returns whether the work succeeded in spite of the failure. */
  private boolean attempt(Path copy, AtomicInteger left, String... work) throws SQLException {
    Thread tester = Thread.currentThread();
    try (Client client = new Client(copy, Map.of("threads", "1"))) {
      files.watch(
          (operation, path) -> {
            if (Thread.currentThread().equals(tester)) {
              int before = left.getAndDecrement();
              if (before == 0 || (LASTING && before < 0)) {
                throw new IOException("Input/output error");
              }
            }
          });
      try {
        for (String statement : work) {
          client.run(statement);
        }
        return true;
      } catch (SQLException failure) {
        if (failure.getSQLState().equals("XX000")) {
          throw failure;
        }
        return false;
      } finally {
        files.watch(WatchedFileSystem.Watcher.NONE);
        shop.check(client);
      }
    }
  }
}
