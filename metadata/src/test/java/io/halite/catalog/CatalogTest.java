package io.halite.catalog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.model.Models;
import io.halite.segment.Dataflow;
import io.halite.table.TableName;
import io.halite.table.View;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  private static final int COMMITS = 20;

  @TempDir Path work;

  @Test
  void everythingSurvivesAMove() throws IOException {
    CatalogVersion written;
    try (Catalog catalog = Catalog.open(work.resolve("new/db"))) {
      catalog.commit(Contents::define);
      Contents.build(catalog);
      written = catalog.current();
    }
    Path moved = Files.move(work.resolve("new/db"), work.resolve("moved"));
    try (Catalog catalog = Catalog.open(moved)) {
      assertSameContents(catalog.current(), written);
      assertThat(moved.resolve(written.dataflow("m").dataFiles().get(0).path())).hasContent("rows");
    }
  }

  /** These files stand for users' databases, so they are never regenerated. */
  @Test
  void opensADatabaseOfFormatOne() throws IOException, URISyntaxException {
    Path stored = Path.of(requireNonNull(getClass().getResource("/format-1")).toURI());
    for (Path file : files(stored)) {
      Path copy = work.resolve(stored.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    try (Catalog catalog = Catalog.open(work)) {
      assertSameContents(
          catalog.current(),
          Contents.define(CatalogVersion.EMPTY)
              .withDataflow("m", Contents.dataflow("_cubes/m-000000000000001/all/1.parquet")));
    }
  }

  @Test
  void unchangedObjectsKeepTheirIdentityAcrossAnotherWritersCommit() throws IOException {
    try (Catalog reader = Catalog.open(work);
        Catalog writer = Catalog.open(work)) {
      writer.commit(Contents::define);
      CatalogVersion defined = reader.current();
      Contents.build(writer);
      CatalogVersion built = reader.current();
      writer.commit(version -> version.withSchema("more"));
      CatalogVersion extended = reader.current();

      assertThat(built.definitionVersion()).isEqualTo(defined.definitionVersion());
      assertThat(extended.definitionVersion()).isEqualTo(defined.definitionVersion() + 1);
      assertThat(extended.requireModel("M")).isSameAs(defined.requireModel("m"));
      assertThat(extended.tables().get(0)).isSameAs(defined.tables().get(0));
      assertThat(extended.dataflow("m")).isSameAs(built.dataflow("m"));
      assertThat(reader.current()).isSameAs(extended);
    }
  }

  @Test
  void aFailedOrEmptyEditChangesNothing() {
    try (Catalog catalog = Catalog.open(work)) {
      CatalogVersion before = catalog.commit(Contents::define);
      View view = new View(new TableName("rwa", "v"), "SELECT 1");
      assertThatThrownBy(() -> catalog.commit(version -> version.withRelation(view)))
          .hasMessage("schema \"rwa\" does not exist; did you mean \"Raw\"?");
      assertThatThrownBy(() -> catalog.commit(version -> version.withoutSchema("raw")))
          .hasMessageContaining("holds Sales");
      assertThat(catalog.commit(version -> version.withSchema("Raw"))).isSameAs(before);
    }
  }

  @Test
  void aCommitThatCannotBeWrittenChangesNothing() throws IOException {
    try (Catalog catalog = Catalog.open(work)) {
      Path obstacle = Files.createDirectory(work.resolve("_catalog/versions/1.json.tmp"));
      assertThatThrownBy(() -> catalog.commit(Contents::define))
          .hasMessageContaining("cannot write to the database");
      assertThat(catalog.current().models()).isEmpty();
      assertThat(obstacle).as("what a failed commit leaves is removed").doesNotExist();
      assertThat(catalog.commit(Contents::define).number()).isEqualTo(1);
    }
  }

  @Test
  void writersInThreadsAndProcessesLoseNoCommit() throws IOException {
    try (Catalog first = Catalog.open(work);
        Catalog second = Catalog.open(work);
        OtherProcess other = new OtherProcess(work)) {
      assertThat(other.ask("lease")).isEqualTo("holding 1");
      other.send("schemas");
      CompletableFuture<Void> thread = CompletableFuture.runAsync(() -> addSchemas(second, "b"));
      addSchemas(first, "a");
      thread.join();
      assertThat(other.reply()).isEqualTo("holding 1");
      assertThat(first.current().schemas()).hasSize(1 + 3 * COMMITS);
    }
  }

  @Test
  void anInterruptedWriterLeavesTheDatabaseUsable() {
    try (Catalog catalog = Catalog.open(work)) {
      Thread.currentThread().interrupt();
      try {
        catalog.commit(Contents::define);
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      assertThat(catalog.commit(version -> version.withSchema("s")).number()).isEqualTo(2);
    }
  }

  @Test
  void aLeaseKeepsItsFilesAndNoOthers() throws IOException {
    try (Catalog catalog = Catalog.open(work)) {
      catalog.commit(Contents::define);
      Path leased = Contents.build(catalog);
      try (Lease lease = catalog.lease()) {
        Path between = Contents.build(catalog);
        Path latest = Contents.build(catalog);
        assertThat(files(work.resolve("_cubes"))).containsOnly(leased, latest);
        assertThat(between.getParent().getParent()).doesNotExist();
        assertThat(lease.version().number()).isEqualTo(2);
      }
      catalog.commit(version -> version.withoutModel("m"));
      assertThat(files(work))
          .containsOnly(work.resolve("_catalog/lock"), work.resolve("_catalog/versions/5.json"));
    }
  }

  @Test
  void anotherProcesssFilesAreSparedUntilItDies() throws IOException {
    try (Catalog catalog = Catalog.open(work);
        OtherProcess other = new OtherProcess(work)) {
      catalog.commit(Contents::define);
      Path leased = Contents.build(catalog);
      other.ask("lease");
      assertThat(other.ask("write")).isEqualTo("holding 2");
      Path latest = Contents.build(catalog);
      assertThat(files(work.resolve("_cubes"))).hasSize(3).contains(leased);

      other.kill();
      catalog.collectGarbage();
      assertThat(files(work.resolve("_cubes"))).containsOnly(latest);
    }
  }

  @Test
  void closingOneCatalogKeepsTheLocksOfAnother() throws IOException {
    try (Catalog catalog = Catalog.open(work);
        OtherProcess other = new OtherProcess(work);
        Workspace workspace = catalog.newWorkspace("../Dangerous/销售")) {
      Path file = Files.createFile(workspace.resolve(workspace.newFile(Contents.JANUARY, "f")));
      Catalog.open(work).close();
      assertThat(other.ask("schemas")).isEqualTo("holding 0");
      assertThat(files(work.resolve("_cubes"))).containsOnly(file);
    }
  }

  @Test
  void anEditKeepsOnlyTheFilesOfLayoutsThatRemain() throws IOException {
    try (Catalog catalog = Catalog.open(work)) {
      catalog.commit(Contents::define);
      Path file = Contents.build(catalog);
      Path users = Files.createFile(work.resolve("_cubes/notes.txt"));
      String kept = "'indexes': [{'dimensions': ['b']}, {'dimensions': ['a'], 'shard_by': ['a']}]";
      catalog.commit(version -> version.withModel(Models.edit(version.requireModel("m"), kept)));
      assertThat(file).exists();
      catalog.commit(version -> version.withModel(Models.edit(version.requireModel("m"), "")));
      assertThat(files(work.resolve("_cubes"))).containsOnly(users);
      assertThat(catalog.commit(version -> version.withModel(Models.compile(""))).dataflow("m"))
          .isEqualTo(Dataflow.EMPTY);
    }
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    Catalog.open(work).close();
    Files.writeString(work.resolve("_catalog/versions/1.json"), "{\"format\": 99, \"x\": 1}");
    assertThatThrownBy(() -> Catalog.open(work)).hasMessageContaining("has format 99");
  }

  @Test
  void aDamagedCatalogIsReportedAndLeftAlone() throws IOException {
    Path data;
    try (Catalog catalog = Catalog.open(work)) {
      catalog.commit(Contents::define);
      data = Contents.build(catalog);
    }
    Path object = files(work.resolve("_catalog/objects")).get(0);
    Files.writeString(object, "{}");
    assertThatThrownBy(() -> Catalog.open(work)).hasMessageContaining("damaged at " + object);
    Files.delete(work.resolve("_catalog/versions/2.json"));
    assertThatThrownBy(() -> Catalog.open(work)).hasMessageContaining("holds no version");
    assertThatThrownBy(() -> Catalog.open(data)).hasMessageContaining("a file, not a folder");
  }

  static void addSchemas(Catalog catalog, String prefix) {
    for (int i = 0; i < COMMITS; i++) {
      String name = prefix + i;
      catalog.commit(version -> version.withSchema(name));
    }
  }

  private static void assertSameContents(CatalogVersion actual, CatalogVersion expected) {
    assertThat(actual.schemas()).containsExactlyElementsOf(expected.schemas());
    assertThat(actual.relations()).containsExactlyElementsOf(expected.relations());
    assertThat(actual.requireModel("m"))
        .usingRecursiveComparison()
        .ignoringFields("id")
        .isEqualTo(expected.requireModel("m"));
    assertThat(actual.dataflow("m")).isEqualTo(expected.dataflow("m"));
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
