package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.halite.sample.Answer;
import io.halite.sample.LastQuery;
import io.halite.sample.SampleFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Imports into a new database for each test, beside one DuckDB for each class of tests. */
abstract class KylinImports {
  static final ObjectMapper JSON = new ObjectMapper();

  static Connection duckdb;
  @TempDir Path folder;

  @BeforeAll
  static void openDuckDb() throws SQLException {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duckdb.close();
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:halite:" + folder.resolve("db"));
  }

  Run run(Path metadata, String... options) {
    List<String> words =
        new ArrayList<>(
            List.of("import-kylin", metadata.toString(), folder.resolve("db").toString()));
    words.addAll(List.of(options));
    return Run.of(words.toArray(String[]::new));
  }

  Run succeeds(Path metadata, String... options) {
    Run run = run(metadata, options);
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
    return run;
  }

  static void buildAndVerify(Connection halite, String model) throws SQLException {
    SampleFiles.execute(halite, "BUILD MODEL " + model);
    assertThat(
            Answer.of(
                    halite, "SELECT MIN(row_count) FROM sys.layouts WHERE model = '" + model + "'")
                .number(0))
        .isPositive();
    assertThat(Answer.of(halite, "VERIFY MODEL " + model).rows())
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(List.of(row[1], row[2]))
                    .as("%s", row[0])
                    .containsExactly("same", "index"));
  }

  static void check(Connection halite, String... queries) throws SQLException {
    for (String query : queries) {
      Answer answer = Answer.of(halite, query);
      assertThat(LastQuery.of(halite).answeredBy()).as(query).isEqualTo("index");
      assertThat(answer.rows()).as(query).isNotEmpty();
      assertThat(answer.differenceInAnyOrder(Answer.of(duckdb, query))).as(query).isEmpty();
    }
  }
}
