package io.halite.session;

import static io.halite.session.AccessMatrixTest.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An admin who has logged in names files only under the session's roots. */
class FileRootsTest {
  @TempDir static Path folder;
  private static Session owner;
  private static Session admin;

  @BeforeAll
  static void open() throws IOException {
    for (String name : List.of("root/plain", "root/linked", "root2", "outside")) {
      Files.writeString(Files.createDirectories(folder.resolve(name)).resolve("a.csv"), "n\n1\n");
    }
    Files.createSymbolicLink(folder.resolve("root/door"), folder.resolve("outside"));
    Files.createSymbolicLink(folder.resolve("root/linked/b.csv"), folder.resolve("outside/a.csv"));
    Files.createSymbolicLink(
        folder.resolve("root/dangling.csv"), folder.resolve("outside/new.csv"));
    Files.createSymbolicLink(folder.resolve("root/inner"), folder.resolve("root/plain"));
    owner = Session.open(folder.resolve("root/db"), Map.of());
    run(owner, "CREATE USER boss", folder);
    run(owner, "GRANT ADMIN ON DATABASE TO boss", folder);
    admin =
        owner.forkAs(owner.accounts().require("boss"), Map.of(), List.of(folder.resolve("root")));
  }

  @AfterAll
  static void close() {
    admin.close();
    owner.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"plain", "plain/a.csv", "pl*/*.csv", "inner", "linked/../plain", "linked/a*"})
  void aTableMayLieUnderARoot(String location) {
    run(admin, table("$/root/" + location), folder);
    assertThat(admin.columnsIfValid(TableName.of("t"))).hasSize(1);
    run(admin, "DROP TABLE t", folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "outside", "outside/missing.csv", "root2", "root*/a.csv", "{root,outside}/a.csv",
        "root/../outside", "root/door", "root/door/a.csv", "root/door/missing.csv",
            "root/doo?/a.csv",
        "root/linked", "root/linked/*.csv", "root/*/../../outside/a.csv", "root/db/_catalog"
      })
  void noTableLeadsOut(String location) {
    assertRefused(table("$/" + location));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "outside/new.csv", "root/../outside/new.csv", "root/door/new.csv", "root/door/../new.csv",
        "root/inner/../../new.csv", "root/dangling.csv", "root/linked/b.csv",
            "root/db/_catalog/new.csv"
      })
  void noOtherFileLeadsOut(String path) throws IOException {
    assertRefused("COPY (SELECT 2 AS n) TO '$/" + path + "'");
    assertRefused("BACKUP TO '$/" + path + "'");
    assertRefused("CREATE MODEL FROM '$/" + path + "'");
    assertThat(folder.resolve("outside/new.csv")).doesNotExist();
    assertThat(folder.resolve("outside/a.csv")).hasContent("n\n1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file://$/outside", "FILE://$/outside", "jdbc:duckdb:$/outside/a.db"})
  void noUrlLeadsToThisMachinesFiles(String url) {
    assertRefused(table(url));
  }

  @Test
  void aLinkThatComesLaterIsNotFollowed() throws IOException {
    Path files = Files.createDirectories(folder.resolve("root/later"));
    Files.writeString(files.resolve("a.csv"), "n\n1\n");
    run(admin, table("$/root/later"), folder);
    run(admin, "SELECT * FROM t", folder);
    Path link = Files.createSymbolicLink(files.resolve("b.csv"), folder.resolve("outside/a.csv"));
    run(admin, "REFRESH TABLE t", folder);
    assertRefused("SELECT * FROM t");
    Files.delete(link);
    run(admin, "SELECT * FROM t", folder);
    run(admin, "DROP TABLE t", folder);
  }

  @Test
  void aQueryNamesNoFile() {
    for (String from :
        List.of(
            "'$/root/plain/a.csv'", "read_csv('$/root/plain/a.csv')", "\"$/root/plain/a.csv\"")) {
      assertThatThrownBy(() -> run(admin, "SELECT * FROM " + from, folder))
          .isInstanceOf(HaliteException.class);
    }
  }

  private static String table(String location) {
    return "CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '" + location + "'";
  }

  private static void assertRefused(String sql) {
    assertThatThrownBy(() -> run(admin, sql, folder))
        .isInstanceOfSatisfying(
            HaliteException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.PERMISSION_DENIED));
  }
}
