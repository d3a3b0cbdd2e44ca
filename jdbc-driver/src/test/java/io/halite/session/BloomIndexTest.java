package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.catalog.Catalog;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WatchedFileSystem;
import io.halite.testing.WatchedFileSystem.Operation;
import io.halite.testing.WithWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A Bloom index's life on disk. Its source files lie in the database's folder. */
class BloomIndexTest extends WithWarehouse {
  private static final int FILES = 8;
  private static final int FILE_ROWS = 4096;
  private static final String CREATE = "CREATE INDEX i ON t USING BLOOM (id) WITH (fpp = 0.00001)";

  private Path database;

  @BeforeEach
  void createTheTable() throws Exception {
    database = folder.resolve("indexed");
    Files.createDirectories(database.resolve("t"));
    for (int file = 0; file < FILES; file++) {
      write(file);
    }
    try (Client client = new Client(database)) {
      client.run("CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION '" + database + "/t'");
    }
  }

  private void write(int file) throws SQLException {
    warehouse.duckdb(
        "COPY (SELECT n * 7919 %% 1000003 AS id, n FROM range(%s, %s) r(n)) TO '%s' (ROW_GROUP_SIZE 2048)"
            .formatted(file * FILE_ROWS, (file + 1) * FILE_ROWS, source(file)));
  }

  private Path source(int file) {
    return database.resolve("t/" + file + ".parquet");
  }

  private static String lookup(long row) {
    return "SELECT n FROM t WHERE id = " + row * 7919 % 1_000_003;
  }

  /** Checks the answer, and gives the number of files read. */
  private static int find(Client client, long row) throws SQLException {
    assertThat(client.run(lookup(row)).lines()).containsExactly(Long.toString(row));
    return Integer.parseInt(client.line("SELECT files_read FROM sys.last_query"));
  }

  private List<Path> indexFiles() throws IOException {
    return Files.exists(database.resolve("_cubes"))
        ? Shop.files(database.resolve("_cubes"))
        : List.of();
  }

  @Test
  void explainSaysWhatWasSkippedAndWhatIsWaiting() throws Exception {
    try (Client client = new Client(database)) {
      client.run(CREATE);
      write(FILES);
      assertThat(client.run("EXPLAIN ANALYZE " + lookup(5000)).lines())
          .contains(
              "  Skipped by Bloom index: 7 files, 15 row groups",
              "  Waiting for BUILD INDEX: 1 file");
      assertThat(client.line("SHOW INDEXES")).startsWith("i, bloom, t, id, ");
    }
  }

  @Test
  void aBuildReadsOnlyWhatIsNewAndLeavesFewFiles() throws Exception {
    try (Client client = new Client(database)) {
      client.run(CREATE);
      Path first = indexFiles().get(0);
      assertThat(client.line("BUILD INDEX i")).startsWith("i, 0, 8, ");
      write(FILES);
      assertThat(client.line("BUILD INDEX i")).startsWith("i, 1, 8, ");
      assertThat(indexFiles()).hasSize(2).contains(first);
      for (int file = FILES + 1; file < 2 * FILES + 3; file++) {
        write(file);
        assertThat(client.line("BUILD INDEX i")).startsWith("i, 1, " + file + ", ");
        assertThat(indexFiles()).hasSizeLessThanOrEqualTo(4);
        assertThat(find(client, (long) file * FILE_ROWS / 2)).isEqualTo(1);
      }
      long bytes = Long.parseLong(client.line("SELECT bytes FROM sys.indexes"));
      for (int file = 1; file < 2 * FILES + 3; file++) {
        Files.delete(source(file));
      }
      assertThat(client.line("BUILD INDEX i")).startsWith("i, 0, 1, ");
      assertThat(Files.size(indexFiles().get(0))).isLessThan(bytes / 10);
      assertThat(find(client, 3000)).isEqualTo(1);
      client.run("DROP INDEX i");
      assertThat(indexFiles()).isEmpty();
    }
  }

  @Test
  void itIsBackedUpMovedAndReadWithoutWriting() throws Exception {
    try (Client client = new Client(database)) {
      client.run(CREATE);
      client.run("BACKUP TO '" + folder.resolve("copy") + "'");
    }
    Path moved = Files.move(folder.resolve("copy"), folder.resolve("moved"));
    try (Client client = new Client(moved, Map.of("read_only", "true"))) {
      assertThat(find(client, 5000)).isEqualTo(1);
      for (String change : List.of("BUILD INDEX i", "DROP INDEX i", "CREATE INDEX j ON t (n)")) {
        assertState("25006", () -> client.run(change));
      }
    }
  }

  /** If a value's hash or a filter's layout changed, an index on disk would lose rows. */
  @Test
  void aStoredIndexOfFormatOneStillHolds() throws Exception {
    Path stored = folder.resolve("stored");
    Shop.copy(Path.of(getClass().getResource("/bloom/format-1").toURI()), stored);
    for (Path source : Shop.files(stored.resolve("t"))) {
      Files.setLastModifiedTime(source, FileTime.from(Instant.parse("2025-03-01T00:00:00Z")));
    }
    try (Client client = new Client(stored, Map.of("read_only", "true"))) {
      for (String condition :
          List.of("id = -5", "name = 'Kraków'", "x = 0", "wide = -100000000000000000000.5")) {
        assertThat(client.line("SELECT id FROM t WHERE " + condition)).isEqualTo("-5");
        assertThat(client.line("SELECT files_skipped FROM sys.last_query")).isEqualTo("1");
      }
    }
  }

  @Test
  void aSmallCacheKeepsToItsLimitAndStillSkips() throws Exception {
    long limit = 96 << 10;
    try (Client client = new Client(database)) {
      client.run(CREATE);
    }
    try (Catalog catalog = Catalog.open(database);
        Storage storage = new Storage(database, limit)) {
      ExternalTable table = catalog.current().tables().get(0);
      Source source = storage.source(table, storage.list(table), catalog.current().indexes());
      for (long row = 0; row < 40; row++) {
        Map<Integer, ValueSet> wanted = Map.of(0, ValueSet.of(List.of(row * 7919)));
        assertThat(source.splits(List.of(0), wanted, Execution.singleThreaded())).hasSize(1);
        assertThat(storage.bloomIndexes().cachedBytes()).isBetween(1L, limit / 3);
      }
      assertThat(Files.size(indexFiles().get(0))).isGreaterThan(limit);
    }
  }

  @Test
  void anotherProcessSharesIt() throws Exception {
    try (Client client = new Client(database);
        Child other = new Child(database)) {
      other.run(CREATE);
      assertThat(find(client, 5000)).isEqualTo(1);
      write(FILES);
      client.run("BUILD INDEX i");
      assertThat(other.run("BUILD INDEX i")).startsWith("i, 0, 9, ");
      other.run("DROP INDEX i");
      assertThat(find(client, 5000)).isEqualTo(9);
    }
  }

  @Test
  void filtersOfAReplacedTableAreNotCommitted() throws Exception {
    WatchedFileSystem files = new WatchedFileSystem();
    try (Client client = new Client(files.wrap(database), Map.of("threads", "1"))) {
      AtomicBoolean replaced = new AtomicBoolean();
      files.watch(
          (operation, path) -> {
            if (path.endsWith("filters.bin") && !replaced.getAndSet(true)) {
              try (Client other = new Client(files.wrap(database))) {
                other.run(
                    "CREATE OR REPLACE EXTERNAL TABLE t (id DOUBLE, n BIGINT) STORED AS PARQUET"
                        + " LOCATION '"
                        + database
                        + "/t'");
              } catch (SQLException e) {
                throw new IOException(e);
              }
            }
          });
      client.run(CREATE);
      assertThat(replaced).isTrue();
      assertThat(find(client, 5000)).isEqualTo(1);
      assertThat(indexFiles()).hasSize(1);
    }
  }

  @Test
  void aFailedWriteLeavesAllOfItOrNone() throws Exception {
    WatchedFileSystem files = new WatchedFileSystem();
    try (Client client = new Client(files.wrap(database), Map.of("threads", "1"))) {
      AtomicInteger left = new AtomicInteger(-1);
      files.watch(
          (operation, path) -> {
            if (operation != Operation.READ
                && (path.toString().contains("_cubes") || path.toString().endsWith(".tmp"))
                && left.getAndDecrement() == 0) {
              throw new IOException("Input/output error");
            }
          });
      int failures = 0;
      for (int allowed = 0; left.get() < 0; allowed++) {
        left.set(allowed);
        boolean created = true;
        try {
          client.run(CREATE);
        } catch (SQLException failure) {
          created = false;
          failures++;
        }
        int unused = left.getAndSet(-1);
        assertThat(find(client, 5000)).isEqualTo(created ? 1 : FILES);
        client.run("DROP INDEX IF EXISTS i");
        left.set(unused);
      }
      assertThat(failures).isGreaterThan(5);
    }
  }

  @Test
  @Timeout(60)
  void damagedFilesNeverChangeAnAnswer() throws Exception {
    try (Client client = new Client(database)) {
      client.run(CREATE);
    }
    Random random = new Random(5);
    int noticed = 0;
    for (int trial = 0; trial < 24; trial++) {
      Path file = indexFiles().get(0);
      byte[] intact = Files.readAllBytes(file);
      damage(file, intact.clone(), trial, random);
      try (Client client = new Client(database, Map.of("memory_limit", "16MB"))) {
        int mostFiles = 0;
        for (int i = 0; i < 12; i++) {
          mostFiles = Math.max(mostFiles, find(client, random.nextInt(FILES * FILE_ROWS)));
        }
        noticed += mostFiles > 1 ? 1 : 0;
        assertThat(client.line("SELECT files_pending FROM sys.bloom_indexes")).isEqualTo("8");
        assertThat(client.line("BUILD INDEX i")).startsWith("i, 8, 0, ");
        assertThat(find(client, 5000)).isEqualTo(1);
      }
    }
    assertThat(noticed).isGreaterThan(16);
  }

  private static void damage(Path file, byte[] bytes, int trial, Random random) throws IOException {
    switch (trial % 6) {
      case 0 -> Files.write(file, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
      case 1 -> Files.delete(file);
      case 2 -> {
        Arrays.fill(bytes, random.nextInt(bytes.length / 2), bytes.length, (byte) 0);
        Files.write(file, bytes);
      }
      default -> {
        for (int flips = trial % 6 == 3 ? 1 : 20_001; flips > 0; flips--) {
          bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        Files.write(file, bytes);
      }
    }
  }
}
