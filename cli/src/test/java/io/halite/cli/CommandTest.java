package io.halite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
  @TempDir Path folder;

  private String database() {
    return folder.resolve("it's a database").toString();
  }

  @Test
  void printsOnlyTheTable() {
    Run run =
        Run.of(
            "sql",
            database(),
            "-e",
            "SELECT 1.50 AS price, '日本' AS name, 'a\nbc' AS note, CAST(NULL AS DATE) AS day");
    assertThat(run)
        .isEqualTo(
            new Run(
                0,
                """
                ┌───────┬──────┬──────┬──────┐
                │ price │ name │ note │ day  │
                ├───────┼──────┼──────┼──────┤
                │  1.50 │ 日本 │ a    │ NULL │
                │       │      │ bc   │      │
                └───────┴──────┴──────┴──────┘
                """,
                ""));
  }

  @Test
  void runsTextAndFilesInTheOrderGiven() throws IOException {
    Path script =
        Files.writeString(folder.resolve("b.sql"), "CREATE VIEW b AS SELECT n + 1 AS n FROM a");
    Run run =
        Run.of(
            "sql",
            database(),
            "--format",
            "csv",
            "-e",
            "CREATE VIEW a AS SELECT 1 AS n",
            "-f",
            script.toString(),
            "-e",
            "SELECT n FROM b");
    assertThat(run).isEqualTo(new Run(0, "\"n\"\n\"2\"\n", ""));
  }

  @Test
  void stopsAtTheFirstErrorWithItsStateAndLine() {
    Run run =
        Run.withInput(
            "SELECT 'before';\n\nSELECT * FROM absent; SELECT 'after';", "sql", database());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("before").doesNotContain("after");
    assertThat(run.err())
        .startsWith("Error 42P01: ")
        .contains("absent", "line 3 of standard input")
        .doesNotContain("Exception");
  }

  @Test
  void warnsOfAPartialResultApartFromItsRows() {
    Run run =
        Run.withInput(
            """
            CREATE EXTERNAL TABLE v STORED AS CSV LOCATION 'cli/src/test/examples/large-scans/visits';
            SET min_scanned_percent = 75; SELECT COUNT(*) AS n FROM v;""",
            "sql",
            database(),
            "--format",
            "csv");
    assertThat(run.out()).isEqualTo("\"n\"\n\"9\"\n");
    assertThat(run.err()).startsWith("Warning 01000: Partial result: it covers at least 75%");
  }

  @Test
  void anUnfinishedStatementIsAnError() {
    Run run = Run.of("sql", database(), "-e", "SELECT (1");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("Error 42601: ");
  }

  @Test
  void aMissingScriptRunsNothing() {
    Run run = Run.of("sql", database(), "-e", "SELECT 1", "-f", "absent.sql");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("Error 58P01: ");
    assertThat(Path.of(database())).doesNotExist();
  }

  @Test
  void aWrongCommandLineShowsTheUsage() {
    assertThat(Run.of().status()).isEqualTo(2);
    assertThat(Run.of("sql").err()).contains("Usage: halite sql");
  }

  @Test
  void theShopTourRunsTwice() {
    for (int time = 0; time < 2; time++) {
      Run run = Run.of("sql", database(), "--format", "csv", "-f", "sample-models/shop/tour.sql");
      assertThat(run.err()).isEmpty();
      assertThat(run.out())
          .containsSubsequence(
              "\"France\",\"372.40\"",
              "\"index\"",
              "by_product",
              "\"source\"",
              "\"France\",\"372.40\"");
    }
  }

  @Test
  void theDemoLeavesADatabaseThatAnswersItsSuggestedQuery() {
    Run demo = Run.of("demo", "--scale", "0.01", "--folder", folder.toString());
    assertThat(demo.err()).isEmpty();
    assertThat(demo.out()).contains("49 layouts");
    assertThat(demo.out().lines().filter(line -> line.matches(" +\\d\\.\\d .* ms .* ms .*x")))
        .hasSize(13);

    String suggestion = demo.out().substring(demo.out().indexOf("SELECT"));
    Run run = Run.withInput(suggestion, "sql", folder.resolve("warehouse").toString());
    assertThat(run.out()).contains("MIDDLE EAST", "│ index ");
  }
}
