package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files too large for a listing to hash whole. */
class LargeFilesTest extends WithWarehouse {
  private static final String QUERY = "SELECT w, SUM(v) FROM t JOIN l ON t.v = l.k GROUP BY w";
  private static final int ROWS = 50_000;

  @BeforeEach
  void build() throws Exception {
    Files.writeString(folder.resolve("t.csv"), "v,x\n" + "1,1\n".repeat(ROWS));
    String unused = "9,1\n".repeat(ROWS / 2);
    Files.writeString(folder.resolve("l.csv"), "k,w\n" + unused + "1,1\n2,1\n" + unused);
    warehouse.declare("t", "csv", "${dir}/t.csv");
    warehouse.declare("l", "csv", "${dir}/l.csv");
    warehouse.cube("AS " + QUERY);
  }

  @ParameterizedTest
  @CsvSource({"t.csv,0,false", "t.csv,0,true", "l.csv,2,true"})
  void anEditInTheMiddleThatRestoresTheTimeIsSeen(String name, int column, boolean reopens)
      throws Exception {
    warehouse.check("index", QUERY);
    Path file = folder.resolve(name);
    FileTime modified = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[4 + 4 * (ROWS / 2) + column] = '2';
    Files.setLastModifiedTime(Files.write(file, bytes), modified);
    if (reopens) {
      warehouse.reopen();
    }
    warehouse.check("source", QUERY);
    warehouse.run("BUILD MODEL m");
    warehouse.check("index", QUERY);
  }

  @Test
  void aPinnedFileMayBeTouchedButNotEditedUnderItsOldTime() throws Exception {
    warehouse.run(
        "CREATE EXTERNAL TABLE p STORED AS CSV LOCATION '${dir}/t.csv' OPTIONS (pinned 'true')");
    Path file = folder.resolve("t.csv");
    FileTime modified = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    Files.setLastModifiedTime(Files.write(file, bytes), modified);
    assertThat(warehouse.run("SELECT MAX(v) FROM p").lines()).containsExactly("1");
    bytes[4] = '2';
    Files.setLastModifiedTime(Files.write(file, bytes), modified);
    warehouse.fails("40001", "SELECT MAX(v) FROM p");
  }

  @Test
  void aCopyThatKeepsTheTimeIsNoChange() throws Exception {
    for (int round = 0; round < 2; round++) {
      for (Path file : List.of(folder.resolve("t.csv"), folder.resolve("l.csv"))) {
        Path copy = Files.copy(file, folder.resolve("copy"));
        Files.setLastModifiedTime(copy, Files.getLastModifiedTime(file));
        Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
      }
      warehouse.reopen();
      warehouse.check("index", QUERY);
      assertThat(warehouse.run("SELECT state FROM sys.segments").only()).isEqualTo("fresh");
      assertThat(warehouse.run("BUILD MODEL m").lines().get(0)).startsWith("m, 0, 1, 0, 0,");
    }
  }
}
