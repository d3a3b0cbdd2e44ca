package io.halite.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.differential.Tally.Event;
import io.halite.testing.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs seeds from {@code -Dseed} on, one to a core, until {@code -Dqueries} have been asked. */
class DifferentialTest {
  private static final long QUERIES = Long.getLong("queries", 1_300);
  private static final long FIRST_SEED = Long.getLong("seed", 1);

  /** Shares mean little over fewer queries than this. */
  private static final long ENOUGH = 1_200;

  /** One database may have no model that builds, so the stricter share needs many. */
  private static final long LONG_RUN = 20_000;

  private static final long SEEDS_PER_REPORT = 25;

  @Test
  void indexesChangeNoAnswerAndDuckdbAgrees(@TempDir Path scratch) throws Exception {
    Tally tally = new Tally();
    AtomicLong next = new AtomicLong(FIRST_SEED);
    long end = Size.endOfSeeds(FIRST_SEED, QUERIES);
    Callable<Void> worker =
        () -> {
          for (long seed = next.getAndIncrement(); seed < end; seed = next.getAndIncrement()) {
            Path folder = Files.createDirectory(scratch.resolve("seed-" + seed));
            try (Warehouse warehouse = new Warehouse(folder)) {
              new Trial(seed, warehouse, tally).run();
            }
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            if ((seed - FIRST_SEED + 1) % SEEDS_PER_REPORT == 0) {
              System.out.println("Up to about seed " + seed + "\n" + tally);
            }
          }
          return null;
        };
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    try {
      for (Future<Void> done : pool.invokeAll(Collections.nCopies(cores, worker))) {
        done.get();
      }
    } finally {
      pool.shutdown();
    }
    System.out.println("Seeds " + FIRST_SEED + " to " + (end - 1) + "\n" + tally);
    if (!tally.faults().isEmpty()) {
      fail("Each fault has a script in target/differential. The first:\n" + tally.faults().get(0));
    }
    if (QUERIES >= LONG_RUN) {
      assertThat(tally.share(Event.FROM_AN_INDEX))
          .as("the share that indexes alone answered")
          .isGreaterThanOrEqualTo(0.5);
    }
    if (QUERIES >= ENOUGH) {
      assertThat(tally.share(Event.ON_A_CACHED_ROUTE))
          .as("the share that took a cached route")
          .isGreaterThanOrEqualTo(0.05);
      assertThat(tally.share(Event.FROM_KNOWN_PHRASES))
          .as("the share that known phrases made up")
          .isGreaterThanOrEqualTo(0.02);
      assertThat(tally.share(Event.FROM_AN_INDEX) + tally.share(Event.PARTLY_FROM_AN_INDEX))
          .as("the share that an index answered")
          .isGreaterThanOrEqualTo(0.5);
      assertThat(
              tally.share(Event.FAILED_ONLY_ON_DUCKDB)
                  + tally.share(Event.FAILED_ONLY_ON_HALITE)
                  + tally.share(Event.ROUNDED_BY_DUCKDB)
                  + tally.share(Event.CUT_SHORT_BY_DUCKDB)
                  + tally.share(Event.DUCKDB_DISAGREED_WITH_ITSELF))
          .as("the share that DuckDB could not judge")
          .isLessThan(0.05);
    }
  }
}
