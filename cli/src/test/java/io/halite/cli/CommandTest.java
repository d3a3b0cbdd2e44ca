package io.halite.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** Each time is one that some zone or calendar skips. */
  private static final String AWKWARD =
      """
      SELECT CAST(NULL AS INT) AS n, CAST(NULL AS DATE) AS d, CAST(NULL AS VARCHAR) AS absent, '' AS blank,
        'null' AS "a ""b"" c", CAST(0 AS DECIMAL(20, 10)) AS zero, DATE '1582-10-10' AS old,
        TIMESTAMP '2025-03-09 02:30:00' AS spring, TIMESTAMP '2025-09-28 02:50:00.000001' AS south,
        TIME '01:02:03.456789' AS clock, ARRAY[1, NULL] AS list, 'a,\tb' AS parts""";

  @ParameterizedTest
  @CsvSource({"csv, HEADER true", "tsv, HEADER true", "json, ARRAY true"})
  void printsForProgramsWhatCopyWrites(String format, String option) throws IOException {
    Path file = folder.resolve("rows." + format);
    String query = "SELECT * FROM (" + AWKWARD + "), generate_series(1, 5000) s(i) ORDER BY i";
    String copy = "COPY (" + query + ") TO '" + file + "' (" + option + ")";
    assertThat(Run.of("sql", database(), "-e", copy).err()).isEmpty();
    assertThat(Run.of("sql", database(), "--format", format, "-e", query))
        .isEqualTo(new Run(0, Files.readString(file), ""));
  }

  @Test
  void printsVerticallyWhatTheTableShows() {
    String query =
        "SELECT CAST(NULL AS INT) AS n, DATE '1582-10-10' AS \"日\", 'a\n' || CHR(27) AS note";
    assertThat(Run.of("sql", database(), "--format", "vertical", "-e", query).out())
        .isEqualTo("n     NULL\n日    1582-10-10\nnote  a\n      \uFFFD\n\n");
  }

  @Test
  void aFormulaIsPrintedOnlyAsTheUserSays() {
    Function<String, Run> printing =
        option -> Run.of("sql", database(), "--format=csv", option, "-e", "SELECT '=1+1' AS f");
    Run refused = printing.apply("-eSET threads = 1");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.out()).doesNotContain("=");
    assertThat(refused.err()).startsWith("Error 22").contains("formula");
    assertThat(printing.apply("--formulas=escape").out()).isEqualTo("f\n'=1+1\n");
    assertThat(printing.apply("--formulas=keep").out()).isEqualTo("f\n=1+1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv"})
  void aResultThatCannotBeWrittenStopsTheScript(String format) {
    PrintStream closed = new PrintStream(OutputStream.nullOutputStream());
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), closed, new PrintStream(err), false);
    String script = "SELECT 1; CREATE VIEW after AS SELECT 1";
    assertThat(Main.run(console, "sql", database(), "--format", format, "-e", script)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).startsWith("Error 58030: Cannot write the result");
    assertThat(Run.of("sql", database(), "-e", "SELECT * FROM after").err()).contains("42P01");
  }

  @Test
  void pipedTextMustBeUtf8() {
    Run run = Run.withInput("SELECT 'Réunion'".getBytes(ISO_8859_1), "sql", database());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("not UTF-8");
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
    assertThat(run).isEqualTo(new Run(0, "n\n2\n", ""));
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
    assertThat(run.out()).isEqualTo("n\n9\n");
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
              "France,372.40", "\nindex", "by_product", "\nsource", "France,372.40");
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
