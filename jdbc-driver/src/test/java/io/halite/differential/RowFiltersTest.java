package io.halite.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code -DfilteredSeeds} short trials, from {@code -Dseed} on, as a user with row filters.
 */
class RowFiltersTest {
  private static final long FIRST_SEED = Long.getLong("seed", 1);
  private static final long SEEDS = Long.getLong("filteredSeeds", 2);
  private static final int QUERIES = 100;

  @Test
  void aFilteredUserGetsWhatDuckdbMakesOfTheRowsThatPass(@TempDir Path scratch) throws Exception {
    Tally tally = new Tally();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      try (Warehouse warehouse = new Warehouse(Files.createTempDirectory(scratch, "seed"))) {
        new Trial(seed, warehouse, tally).runFiltered(QUERIES);
      }
    }
    System.out.println(tally);
    assertThat(tally.faults()).as("faults, each with a script in target/differential").isEmpty();
    assertThat(
            tally.share(Tally.Event.FROM_AN_INDEX) + tally.share(Tally.Event.PARTLY_FROM_AN_INDEX))
        .isGreaterThan(0.1);
    assertThat(tally.share(Tally.Event.WITH_ROWS)).isGreaterThan(0.3);
  }
}
