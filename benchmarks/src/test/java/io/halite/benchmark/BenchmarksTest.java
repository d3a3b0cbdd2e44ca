package io.halite.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The benchmarks at a small size. Each compares its answers with DuckDB's. */
class BenchmarksTest {
  @TempDir static Path data;

  @ParameterizedTest
  @CsvSource({
    "ssb, 0.01, 8",
    "choice, 1, 2",
    "measures, 0.002, 33",
    "distinct, 0.001, 9",
    "fetch, 0.002, 2",
    "large-cube, 0.005, 3",
    "tpch-source, 0.002, 2",
    "lookup, 0.004, 11",
    "csv, 0.002, 5",
    "json, 0.002, 5"
  })
  void everyAnswerIsRightAndEveryRowReported(String name, double scale, int rows) throws Exception {
    assertThat(Brief.rows(name, scale, data))
        .hasSize(rows)
        .allMatch(row -> row.halite().value() > 0);
  }

  @Test
  void aSumOfANestedLeafReadsPartOfTheFile() throws Exception {
    assertThat(Brief.rows("nested", 0.002, data))
        .filteredOn(row -> row.work().endsWith("bytes read"))
        .hasSize(5)
        .allMatch(row -> row.halite().value() < 20);
  }
}
