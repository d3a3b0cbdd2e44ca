package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Source;
import io.halite.error.HaliteException;
import io.halite.storage.file.Listing;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest extends StorageFixture {
  private static ExternalTable at(String location) {
    return declare(FileFormat.CSV, location, Map.of(), List.of(new Column("a", DataType.VARCHAR)));
  }

  private List<String> paths(String location) {
    return storage.list(at(location)).stream().map(file -> file.version().path()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t            | _k=1/e.csv a.csv b.csv part-0 x/c.csv x/y/d.csv
          t/a.csv      | a.csv
          t/*.csv      | a.csv b.csv
          t/**/*.csv   | _k=1/e.csv a.csv b.csv x/c.csv x/y/d.csv
          t/x/**       | c.csv y/d.csv
          t/?/*.csv    | x/c.csv
          t/{a,x}*     | a.csv x/c.csv x/y/d.csv
          u [1]        | f.csv
          u [1]/*.csv  | f.csv
          """)
  void listsDataFilesInOrder(String location, String expected) throws IOException {
    for (String name :
        "b.csv a.csv x/y/d.csv x/c.csv part-0 _k=1/e.csv _SUCCESS .a.csv _temporary/z.csv README.md"
            .split(" ", -1)) {
      write("t/" + name, "a\n");
    }
    write("u [1]/f.csv", "a\n");
    assertThat(String.join(" ", paths(location))).isEqualTo(expected);
  }

  @Test
  void missingLocationSuggestsTheNearMiss() throws IOException {
    write("sales.csv", "a\n");
    assertFails(() -> paths("sale.csv"), "58P01", "sale.csv", "did you mean \"sales.csv\"");
    assertFails(() -> paths("absent/*.csv"), "58P01", "absent");
    assertFails(() -> parquetTable("*.parquet"), "58P01", "no PARQUET file");
  }

  @ParameterizedTest
  @CsvSource({"_delta_log/0.json,Delta", ".hoodie/x,Hudi", "metadata/v1.metadata.json,Iceberg"})
  void refusesTableFormats(String marker, String name) throws IOException {
    write("lake/t/" + marker, "{}");
    assertFails(() -> paths("lake"), "0A000", name);
    assertFails(() -> paths("lake/t/**/*.csv"), "0A000", name);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 200_000})
  void untouchedFileKeepsItsVersionAndItsList(int size) throws Exception {
    write("t/a.csv", "a".repeat(size));
    List<SourceFile> fresh = storage.list(at("t"));
    Thread.sleep(50);
    assertThat(storage.list(at("t"))).isSameAs(fresh);
    assertThat(storage.list(at("t"))).isSameAs(fresh);
    try (Storage other = new Storage(folder, 0)) {
      assertThat(other.list(at("t"))).isEqualTo(fresh);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100_000})
  void seesEveryRewriteOfTheSameSizeHoweverQuick(int padding) throws IOException {
    List<SourceFile> before = List.of();
    for (int i = 0; i < 10; i++) {
      write("t/a.csv", "x".repeat(padding) + i + "x".repeat(padding));
      List<SourceFile> after = storage.list(at("t"));
      assertThat(after).isNotEqualTo(before);
      before = after;
    }
  }

  @Test
  void seesARewriteThatRestoresTheTime() throws Exception {
    FileTime old = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));
    Files.setLastModifiedTime(write("a.csv", "a\n1\n"), old);
    Thread.sleep(50);
    List<SourceFile> before = storage.list(at("a.csv"));
    Files.setLastModifiedTime(write("a.csv", "a\n2\n"), old);
    assertThat(storage.list(at("a.csv"))).isNotEqualTo(before);
  }

  /** The helper runs before the caller does, or never. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void seesARewriteAmongManyFilesWhoeverLooksAtIt(boolean helps) throws Exception {
    for (int i = 0; i < 250; i++) {
      write("t/" + i + ".csv", "a");
    }
    Execution helpers = new Execution(helps ? Runnable::run : task -> {}, 2, 1);
    Listing listing =
        new Listing(folder.getFileSystem(), folder.resolve("t").toString(), name -> false);
    for (int changed : List.of(0, 99, 170, 249)) {
      Thread.sleep(30);
      List<SourceFile> before = listing.files(helpers);
      assertThat(listing.files(helpers)).isSameAs(before);
      write("t/" + changed + ".csv", "b");
      assertThat(listing.files(helpers)).isNotEqualTo(before);
    }
  }

  @Test
  void listsALargeFileFromTheFuture() throws IOException {
    Path file = write("a.csv", "a".repeat(200_000));
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(Duration.ofDays(1))));
    assertThat(storage.list(at("a.csv"))).hasSize(1).isSameAs(storage.list(at("a.csv")));
  }

  @Test
  void seesFilesComeAndGoInAnyFolder() throws Exception {
    write("t/x/a.csv", "a\n");
    Thread.sleep(50);
    assertThat(paths("t")).containsExactly("x/a.csv");
    write("t/x/b.csv", "a\n");
    assertThat(paths("t")).containsExactly("x/a.csv", "x/b.csv");
    Files.delete(folder.resolve("t/x/a.csv"));
    assertThat(paths("t")).containsExactly("x/b.csv");
  }

  /** Each change puts back the modification time that it alters. */
  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "b.csv"})
  void quickCheckFailsFromTheFirstChangeOn(String written) throws Exception {
    FileTime old = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));
    Files.setLastModifiedTime(write("t/a.csv", "a\n1\n"), old);
    Files.setLastModifiedTime(folder.resolve("t"), old);
    List<SourceFile> before = storage.list(at("t"));
    BooleanSupplier unchanged = storage.quickCheck(at("t"), before);
    // It holds only once a listing has found the files' times settled.
    for (int tries = 0; tries < 100 && !unchanged.getAsBoolean(); tries++) {
      Thread.sleep(25);
      assertThat(storage.list(at("t"))).isSameAs(before);
    }
    assertThat(unchanged.getAsBoolean()).isTrue();
    Files.setLastModifiedTime(write("t/" + written, "a\n2\n"), old);
    Files.setLastModifiedTime(folder.resolve("t"), old);
    assertThat(unchanged.getAsBoolean()).isFalse();
    Thread.sleep(25);
    assertThat(storage.list(at("t"))).isNotEqualTo(before);
    assertThat(unchanged.getAsBoolean()).as("after a new listing").isFalse();
  }

  /** The folders are made within a moment, so that some neighbours share all their times. */
  @Test
  void seesALinkTurnToATwin() throws Exception {
    for (int i = 0; i < 10; i++) {
      write("v" + i + "/a.csv", "a\n" + i + "\n");
    }
    Thread.sleep(50);
    Path link = folder.resolve("current");
    List<SourceFile> before = List.of();
    for (int i = 0; i < 10; i++) {
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, folder.resolve("v" + i));
      List<SourceFile> after = storage.list(at("current"));
      assertThat(after).isNotEqualTo(before);
      before = after;
    }
  }

  @Test
  void followsLinksButNotInCircles() throws IOException {
    write("t/a.csv", "a\n");
    Files.createSymbolicLink(folder.resolve("t/loop"), folder.resolve("t"));
    Files.createSymbolicLink(folder.resolve("t/b.csv"), write("elsewhere.csv", "a\n"));
    assertThat(paths("t")).containsExactly("a.csv", "b.csv");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 100_000})
  void fileThatChangesAfterListingIsNotRead(int lines) throws IOException {
    Path file = write("a.csv", "a\n".repeat(lines));
    Source listed = source(at("a.csv"));
    write("a.csv", "b\n".repeat(lines));
    assertFails(() -> rows(listed, Map.of()), "40001", "a.csv changed");
    Files.delete(file);
    assertFails(() -> rows(listed, Map.of()), "40001", "a.csv changed");
  }

  @Test
  void interruptFailsOnlyItsOwnScan() throws IOException {
    write("a.csv", "a\n1\n");
    Source listed = source(at("a.csv"));
    Thread.currentThread().interrupt();
    try {
      // Whether a read notices an interrupt is up to the JDK.
      assertThat(rows(listed, Map.of())).hasSize(1);
    } catch (HaliteException e) {
      assertThat(e.code().sqlState()).isEqualTo("57014");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(rows(listed, Map.of())).containsExactly(List.of("1"));
  }

  @Test
  void readsThroughAnyFileSystem() throws IOException {
    try (FileSystem zip =
            FileSystems.newFileSystem(folder.resolve("z.zip"), Map.of("create", true));
        Storage zipped = new Storage(zip.getPath("/"), 0)) {
      Files.writeString(zip.getPath("/a.csv"), "a\n1\n");
      Source source = zipped.source(at("a.csv"), zipped.list(at("a.csv")));
      assertThat(rows(source, Map.of())).containsExactly(List.of("1"));
    }
  }
}
