package io.halite.session;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.segment.Segment;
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
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Fails the Nth file operation of some work, for every N. With {@code -Dfaults=lasting}, every
 * later one fails too, so that nothing can be tidied up.
 */
class FailingDiskTest extends WithShop {
  private static final boolean LASTING = "lasting".equals(System.getProperty("faults"));

  private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");

  private static final Logger CLEAN_UP = Logger.getLogger(Catalog.class.getName());

  private final WatchedFileSystem files = new WatchedFileSystem();

  @BeforeAll
  static void hideWarningsOfFilesLeft() {
    CLEAN_UP.setUseParentHandlers(false);
  }

  @AfterAll
  static void showWarnings() {
    CLEAN_UP.setUseParentHandlers(true);
  }

  @Test
  void aBuild() throws Exception {
    failEachOperation(List.of(1, 1), "BUILD MODEL m");
  }

  @Test
  void aMerge() throws Exception {
    run("BUILD MODEL m");
    shop.writeSales("late", 1);
    run("BUILD MODEL m");
    failEachOperation(List.of(1), "MERGE SEGMENTS OF m");
  }

  @Test
  void anEditOfAModel() throws Exception {
    run("BUILD MODEL m");
    failEachOperation(List.of(2, 2), Shop.WIDER_MODEL, "BUILD MODEL m");
  }

  @Test
  void aForcedBuildOfRegionsThatStartsNewDictionaries() throws Exception {
    run(shop.modelByRegion(), "BUILD MODEL m FROM '2025-02-01' WHERE region = 'N'");
    failEachOperation(List.of(1, 1, 1, 1), "BUILD MODEL m FORCE");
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
   * @param layoutsByRun how many layouts each run has once the work is done
   */
  private void failEachOperation(List<Integer> layoutsByRun, String... work) throws Exception {
    AtomicInteger next = new AtomicInteger();
    AtomicInteger failures = new AtomicInteger();
    Callable<Boolean> trials =
        () -> {
          Trial trial;
          do {
            trial = new Trial(next.getAndIncrement());
            failures.addAndGet(trial.run(layoutsByRun, work) ? 0 : 1);
          } while (trial.left < 0);
          return true;
        };
    FutureTask<Boolean> helper = new FutureTask<>(trials);
    new Thread(helper).start();
    try {
      trials.call();
    } finally {
      helper.get();
    }
    assertThat(failures.get()).isGreaterThan(20);
  }

  /** The work on a copy of the database, with one operation of this thread's failing. */
  private final class Trial implements WatchedFileSystem.Watcher {
    private final WatchedFileSystem disk = new WatchedFileSystem();
    private final Thread tester = Thread.currentThread();
    private final int failing;
    private int left;

    Trial(int failing) {
      this.failing = failing;
      left = failing;
    }

    @Override
    public void before(Operation operation, Path path) throws IOException {
      if (Thread.currentThread().equals(tester) && (left-- == 0 || (LASTING && left < 0))) {
        throw new IOException("Input/output error");
      }
    }

    /** Returns whether the work succeeded in spite of the failure. */
    boolean run(List<Integer> layoutsByRun, String... work) throws IOException {
      Path copy = disk.wrap(Shop.copy(database, folder.resolve("trial" + failing)));
      try {
        boolean succeeded = attempt(copy, work);
        disk.watch(WatchedFileSystem.Watcher.NONE);
        try (Client client = new Client(copy, ONE_THREAD)) {
          shop.check(client);
          for (String statement : work) {
            client.run(statement);
          }
          shop.check(client, "index");
        }
        try (Catalog catalog = Catalog.open(copy)) {
          assertThat(catalog.current().dataflow("m").segments())
              .flatMap(Segment::runs)
              .map(run -> run.layouts().size())
              .isEqualTo(layoutsByRun);
        }
        return succeeded;
      } catch (AssertionError | SQLException fault) {
        throw new AssertionError("after failing operation " + failing, fault);
      }
    }

    private boolean attempt(Path copy, String... work) throws SQLException {
      try (Client client = new Client(copy, ONE_THREAD)) {
        boolean succeeded = true;
        disk.watch(this);
        try {
          for (String statement : work) {
            client.run(statement);
          }
        } catch (SQLException failure) {
          if (failure.getSQLState().equals("XX000")) {
            throw failure;
          }
          succeeded = false;
        }
        if (LASTING && failing % 2 == 0) {
          return succeeded; // It closes with the disk still failing.
        }
        disk.watch(WatchedFileSystem.Watcher.NONE);
        shop.check(client);
        if (LASTING) {
          for (String statement : work) {
            client.run(statement);
          }
          shop.check(client, "index");
        }
        return succeeded;
      }
    }
  }
}
