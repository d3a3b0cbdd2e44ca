package io.halite.session;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.halite.testing.Client;
import io.halite.testing.Shop;
import io.halite.testing.WatchedFileSystem;
import io.halite.testing.WatchedFileSystem.Operation;
import io.halite.testing.WithShop;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DurabilityTest extends WithShop {
  private static final Map<String, String> READ_ONLY = Map.of("read_only", "true");
  private static final String STATES = "SELECT state FROM sys.segments ORDER BY range_start";

  private final WatchedFileSystem files = new WatchedFileSystem();
  private final List<Path> changes = new CopyOnWriteArrayList<>();

  @Test
  void readOnlyWritesNothingAndFollowsAWriter() throws Exception {
    files.watch(
        (operation, path) -> {
          if (operation.changesTheDisk()) {
            changes.add(path);
          }
        });
    try (Client reader = new Client(files.wrap(database), READ_ONLY)) {
      assertThat(reader.connection().isReadOnly()).isTrue();
      assertThat(reader.connection().getMetaData().isReadOnly()).isTrue();
      shop.check(reader, "source");
      for (String change :
          List.of(
              "BUILD MODEL m",
              "BUILD MODEL m ASYNC",
              "DROP MODEL m",
              "CANCEL JOB 1",
              "THAW SEGMENTS OF m TO '2026-01-01'")) {
        assertState("25006", () -> reader.run(change));
      }
      assertState("55000", () -> reader.run("SET read_only = false"));
      assertThat(reader.line("SELECT COUNT(*) FROM sys.query_history")).isEqualTo("1");
    }
    assertState("58P01", () -> new Client(files.wrap(folder.resolve("absent")), READ_ONLY));
    assertThat(changes).isEmpty();

    try (Client reader = new Client(database, READ_ONLY)) {
      run("BUILD MODEL m");
      shop.check(reader, "index");
    }
  }

  @Test
  void aFolderThatCannotBeWrittenOpensForReadingEvenWithNoLockFile() throws Exception {
    run("BUILD MODEL m");
    files.watch(
        (operation, path) -> {
          if (operation.changesTheDisk() || operation == Operation.PERMISSION) {
            throw new AccessDeniedException(path.toString());
          }
        });
    for (int round = 0; round < 2; round++) {
      try (Client reader = new Client(files.wrap(database))) {
        shop.check(reader, "index");
        assertThat(reader.line("SELECT state FROM sys.jobs")).isEqualTo("succeeded");
        assertState("25006", () -> reader.run("CREATE SCHEMA s"));
      }
      Files.deleteIfExists(database.resolve("_catalog/lock"));
    }
  }

  @Test
  void anyDamagedOrMissingFileIsAnsweredAroundShownAndRepaired() throws Exception {
    run("BUILD MODEL m");
    List<Path> built = Shop.files(database.resolve("_cubes"));
    for (int i = 0; i < 2 * built.size(); i++) {
      Path copy = Shop.copy(database, folder.resolve("copy" + i));
      Path victim = copy.resolve(database.relativize(built.get(i / 2)));
      if (i % 2 == 0) {
        Files.delete(victim);
      } else {
        byte[] bytes = Files.readAllBytes(victim);
        bytes[bytes.length / 2] ^= 1;
        Files.write(victim, bytes);
      }
      try (Client client = new Client(copy)) {
        shop.check(client);
        if (victim.getFileName().toString().startsWith("layout")) {
          assertThat(client.answeredBy()).isIn("index+source", "source");
          assertThat(client.run(STATES).lines()).containsExactlyInAnyOrder("damaged", "fresh");
        }
        assertThat(client.run(STATES).lines()).as(victim.toString()).contains("damaged");
        client.run("BUILD MODEL m");
        shop.check(client, "index");
        assertThat(client.run(STATES).lines()).containsExactly("fresh", "fresh");
      }
    }
  }

  @Test
  void aQueryOutlivesTheLossOfEveryCubeFileAndUsesThemOnceTheyAreBack() throws Exception {
    run(Shop.WIDER_MODEL.replace("MONTH", "DAY"), "BUILD MODEL m");
    Path aside = Files.move(database.resolve("_cubes"), folder.resolve("aside"));
    try (Client client = new Client(database)) {
      shop.check(client, "source");
      assertThat(client.run(STATES).lines()).hasSize(12).containsOnly("damaged");
      Files.move(aside, database.resolve("_cubes"));
      client.run("BUILD MODEL m");
      shop.check(client, "index");
    }
  }

  @Test
  void aBackupIsOneVersionThoughTheDatabaseMovesOn() throws Exception {
    run("BUILD MODEL m");
    Path target = folder.resolve("copies/today");
    try (Client client = new Client(files.wrap(database))) {
      AtomicBoolean dropped = new AtomicBoolean();
      files.watch(
          (operation, path) -> {
            if (path.startsWith(target.resolve("_cubes")) && !dropped.getAndSet(true)) {
              try {
                client.run("DROP MODEL m");
              } catch (SQLException failure) {
                throw new IOException(failure);
              }
            }
          });
      assertThat(client.line("BACKUP TO '" + target + "'")).endsWith(", 0");
      shop.check(client, "source");
      assertState("58P02", () -> client.run("BACKUP TO '" + target + "'"));
      assertState("22023", () -> client.run("BACKUP TO '" + database.resolve("inside") + "'"));
    }
    try (Client copy = new Client(target)) {
      shop.check(copy, "index");
      assertThat(copy.run(STATES).lines()).containsExactly("fresh", "fresh");
    }
  }

  @Test
  void aBackupTakesTheSourcesInsideTheFolderAlong() throws Exception {
    Path whole = folder.resolve("shop");
    try (Client client = new Client(whole)) {
      shop.define(client);
      client.run("BUILD MODEL m");
      client.run("BACKUP TO '" + folder.resolve("copy") + "'");
    }
    MoreFiles.deleteRecursively(whole, RecursiveDeleteOption.ALLOW_INSECURE);
    try (Client copy = new Client(folder.resolve("copy"))) {
      shop.check(copy, "index");
    }
  }

  @Test
  void aBackupThatFailsLeavesNothingAndOneCutShortIsRefused() throws Exception {
    run("BUILD MODEL m");
    Path target = folder.resolve("copy");
    files.watch(
        (operation, path) -> {
          if (operation == Operation.WRITE && path.startsWith(target.resolve("_cubes"))) {
            if (Files.notExists(folder.resolve("cut"))) {
              Shop.copy(target, folder.resolve("cut"));
            }
            throw new IOException("No space left on device");
          }
        });
    try (Client client = new Client(files.wrap(database), READ_ONLY)) {
      assertState("53100", () -> client.run("BACKUP TO '" + target + "'"));
    }
    assertThat(target).isEmptyDirectory();
    assertState("XX001", () -> new Client(folder.resolve("cut")));
  }
}
