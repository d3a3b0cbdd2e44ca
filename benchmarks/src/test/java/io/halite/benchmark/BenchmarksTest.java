package io.halite.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.halite.sample.SampleFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The benchmarks at a small size. Each compares its answers with DuckDB's. */
class BenchmarksTest {
  /** All but startup, whose launcher would compile the checkout again. */
  private static final String[] IN_THIS_JVM = {
    "cube", "arrow", "ad-hoc", "source", "memory", "clients", "distinct", "fetch", "csv"
  };

  @TempDir static Path data;

  @ParameterizedTest
  @CsvSource({
    "measures, 0.002, 33",
    "distinct, 0.001, 9",
    "fetch, 0.002, 2",
    "tpch-source, 0.002, 2",
    "everyday, 0.002, 8",
    "lookup, 0.004, 11",
    "csv, 0.002, 7",
    "json, 0.002, 7"
  })
  void everyAnswerIsRightAndEveryRowReported(String name, double scale, int rows) throws Exception {
    assertThat(Brief.rows(name, scale, data))
        .hasSize(rows)
        .allMatch(row -> row.halite().value() > 0);
  }

  @ParameterizedTest
  @CsvSource({"ssb, 0.005", "tpch, 0.002", "skewed, 0.003"})
  void everyPartOfAStarIsRightAndReported(String name, double scale) throws Exception {
    assertThat(Brief.rows(name, scale, data, IN_THIS_JVM))
        .hasSize(19)
        .allMatch(row -> row.halite().value() > 0);
  }

  /** Its figures are differences of times, which may have either sign. */
  @Test
  void everyChoiceIsRightAndReported() throws Exception {
    assertThat(Brief.rows("choice", 0.001, data, "SSB", "Skewed"))
        .hasSize(4)
        .allMatch(row -> Double.isFinite(row.halite().value()));
  }

  @ParameterizedTest
  @Tag("cluster")
  @ValueSource(strings = {"server", "soak"})
  void everyClientOfAServerGetsRightAnswers(String name) throws Exception {
    assertThat(Brief.rows(name, 0.01, data)).hasSizeGreaterThanOrEqualTo(5);
  }

  @Test
  void flightsAreSkippedUntilTheirFilesAreThere() throws Exception {
    assertThatExceptionOfType(Run.Skipped.class)
        .isThrownBy(() -> Brief.rows("flights", 1, data))
        .withMessageContaining("--flights");

    Files.writeString(data.resolve(Flights.AIRPORTS), "iata,state\nA0,NY\nA1,NY\nA2,O'\n");
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      SampleFiles.execute(
          duckdb,
          "COPY (SELECT TIMESTAMP '2001-01-01' + to_hours(x) AS date, x % 40 - 9 AS delay, x AS distance,"
              + " 'A' || x % 3 AS origin, 'A' || x // 7 % 3 AS destination FROM range(500) r(x)) TO "
              + SampleFiles.literal(data.resolve(Flights.FLIGHTS)));
    }
    assertThat(Brief.rows("flights", 2, data, IN_THIS_JVM)).hasSize(19);
  }

  @Test
  void aSumOfANestedLeafReadsPartOfTheFile() throws Exception {
    assertThat(Brief.rows("nested", 0.002, data))
        .filteredOn(row -> row.work().endsWith("bytes read"))
        .hasSize(5)
        .allMatch(row -> row.halite().value() < 20);
  }
}
