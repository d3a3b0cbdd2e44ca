package io.halite.session;

import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.error.ErrorCode;
import io.halite.testing.Client;
import io.halite.testing.WatchedFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A lookup that cannot be read for a while leaves no mark. It is pinned, so listing it works. */
class UnreadableLookupTest {
  /** Only the lookup has the note, so it is joined to the layout. */
  private static final String BY_NOTE =
      "SELECT note, COUNT(*) FROM visits JOIN places ON place = id GROUP BY note ORDER BY note";

  private enum Fault {
    DISK("58030"),
    OUTAGE("HV00N"),
    ABSENCE("40001");

    final String state;

    Fault(String state) {
      this.state = state;
    }

    void strike(Path path) throws IOException {
      switch (this) {
        case DISK -> throw new IOException("Input/output error");
        case OUTAGE -> throw ErrorCode.SOURCE_UNAVAILABLE.error("the store does not answer");
        case ABSENCE -> throw new NoSuchFileException(path.toString());
      }
    }
  }

  @TempDir Path folder;
  private final WatchedFileSystem files = new WatchedFileSystem();
  private Client client;

  @BeforeEach
  void build() throws Exception {
    Files.writeString(folder.resolve("visits.csv"), "seen,place\n2025-01-05,p\n2025-02-05,q\n");
    Files.writeString(folder.resolve("places.csv"), "id,kind,note\np,a,x\nq,a,y\n");
    client = new Client(files.wrap(folder.resolve("db")));
    String table = "CREATE EXTERNAL TABLE %s STORED AS CSV LOCATION '%s' OPTIONS (%s)";
    client.run(table.formatted("visits", folder.resolve("visits.csv"), "header 'true'"));
    client.run(
        table.formatted("places", folder.resolve("places.csv"), "header 'true', pinned 'true'"));
    client.run(
        """
        CREATE MODEL m PARTITION BY seen EVERY MONTH AS
        SELECT COUNT(*) FROM visits JOIN places ON place = id GROUP BY kind, place""");
    client.run("BUILD MODEL m");
  }

  @AfterEach
  void close() throws SQLException {
    client.close();
  }

  @ParameterizedTest
  @EnumSource
  void aMergeGoesAheadAndTheNextBuildAddsItsDigest(Fault fault) throws Exception {
    failReads(fault, Integer.MAX_VALUE);
    client.run("MERGE SEGMENTS OF m");
    assertThat(segments()).containsExactly("fresh");
    failReads(fault, 0);
    assertThat(client.line("BUILD MODEL m")).as("no fact file is read").startsWith("m, 0, 1, 0,");
    addUnusedPlaces();
    assertThat(segments()).containsExactly("fresh");
  }

  @ParameterizedTest
  @EnumSource
  void frozenSegmentsKeepTheirDigestsInsteadOfMerging(Fault fault) throws Exception {
    client.run("FREEZE SEGMENTS OF m TO '2025-03-01'");
    failReads(fault, Integer.MAX_VALUE);
    client.run("MERGE SEGMENTS OF m");
    failReads(fault, 0);
    Files.delete(folder.resolve("visits.csv"));
    addUnusedPlaces();
    assertThat(client.run(BY_NOTE).lines()).containsExactly("x, 1", "y, 1");
  }

  @ParameterizedTest
  @EnumSource
  void aBuildDoesNotTakeAFailedReadingForAChange(Fault fault) throws Exception {
    client.run("FREEZE SEGMENTS OF m TO '2025-03-01'");
    Files.delete(folder.resolve("visits.csv"));
    addUnusedPlaces();
    failReads(fault, 1);
    assertState(fault.state, () -> client.run("BUILD MODEL m"));
    client.run("BUILD MODEL m");
    assertThat(client.run(BY_NOTE).lines()).containsExactly("x, 1", "y, 1");
  }

  @ParameterizedTest
  @EnumSource(names = {"DISK", "OUTAGE"})
  void norDoesAQuery(Fault fault) throws Exception {
    addUnusedPlaces();
    failReads(fault, Integer.MAX_VALUE);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    failReads(fault, 0);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    assertThat(client.answeredBy()).isEqualTo("index");
  }

  @ParameterizedTest
  @EnumSource
  void frozenSegmentsAnswerWhileAChangedLookupCannotBeRead(Fault fault) throws Exception {
    client.run("FREEZE SEGMENTS OF m TO '2025-02-01'");
    addUnusedPlaces();
    failReads(fault, Integer.MAX_VALUE);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    for (int run = 0; run < 3; run++) {
      assertThat(client.line("SELECT MAX(seen) FROM visits")).isEqualTo("2025-02-05");
      assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    }
    assertState(fault.state, () -> client.run("VERIFY MODEL m"));
    failReads(fault, 0);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    assertThat(client.answeredBy()).isEqualTo("index");
    assertThat(client.run(BY_NOTE).lines()).containsExactly("x, 1", "y, 1");
    assertThat(client.answeredBy()).startsWith("index");
  }

  @ParameterizedTest
  @EnumSource(names = {"DISK", "OUTAGE"})
  void orListed(Fault fault) throws Exception {
    client.run(
        "CREATE OR REPLACE EXTERNAL TABLE places STORED AS CSV LOCATION '%s' OPTIONS (header 'true')"
            .formatted(folder.resolve("places.csv")));
    client.run("FREEZE SEGMENTS OF m TO '2025-02-01'");
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    failReads(fault, Integer.MAX_VALUE);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    assertThat(client.line("SELECT MAX(seen) FROM visits")).isEqualTo("2025-02-05");
    assertThatThrownBy(() -> client.run("BUILD MODEL m")).isInstanceOf(SQLException.class);
    failReads(fault, 0);
    assertThat(client.line("SELECT COUNT(*) FROM visits")).isEqualTo("2");
    assertThat(client.answeredBy()).isEqualTo("index");
  }

  @Test
  void aFolderThatCannotBeLookedAtIsNotLeftOutOfAGlob() throws Exception {
    for (String id : List.of("p", "q")) {
      Path part = Files.createDirectories(folder.resolve("parts").resolve(id));
      Files.writeString(part.resolve("a.csv"), "id,kind\n" + id + ",a\n");
    }
    client.run(
        "CREATE EXTERNAL TABLE parts STORED AS CSV LOCATION '%s/*/a.csv' OPTIONS (header 'true')"
            .formatted(folder.resolve("parts")));
    client.run(
        """
        CREATE MODEL n PARTITION BY seen EVERY MONTH AS
        SELECT COUNT(*) FROM visits JOIN parts ON place = id GROUP BY kind""");
    Files.createFile(folder.resolve("parts/_SUCCESS"));
    files.watch(
        (operation, path) -> {
          if (path.endsWith("parts/q")) {
            Fault.DISK.strike(path);
          }
        });
    assertState(Fault.DISK.state, () -> client.run("FREEZE SEGMENTS OF n TO '2025-03-01'"));
  }

  private void failReads(Fault fault, int times) {
    AtomicInteger left = new AtomicInteger(times);
    files.watch(
        (operation, path) -> {
          if (path.endsWith("places.csv") && left.getAndDecrement() > 0) {
            fault.strike(path);
          }
        });
  }

  /** Enough that their codes lie among the others', where only a run's own digest can tell. */
  private void addUnusedPlaces() throws Exception {
    StringBuilder rows = new StringBuilder(Files.readString(folder.resolve("places.csv")));
    for (int i = 0; i < 50; i++) {
      rows.append("new").append(i).append(",b,z\n");
    }
    Files.writeString(folder.resolve("places.csv"), rows);
    client.run("REFRESH TABLE places");
  }

  private List<String> segments() throws SQLException {
    return client.run("SELECT state FROM sys.segments").lines();
  }
}
