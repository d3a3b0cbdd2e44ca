package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetReadingTest extends StorageFixture {
  private static final Path SAMPLES =
      Path.of(System.getProperty("halite.workloads", "../../shared/workloads"), "parquet-testing");

  /** Every flat type, from a number {@code n} that is sometimes NULL. */
  private static final String ALL_TYPES =
      """
      SELECT n % 2 = 0 AS flag, (n % 256 - 128)::TINYINT AS i8, (n % 9999)::SMALLINT AS i16,
        (n * -7919)::INTEGER AS i32, (hash(n) >> 1)::BIGINT * (n % 3 - 1) AS i64,
        (n % 256)::UTINYINT AS u8, (4294967295 - n)::UINTEGER AS u32, hash(n) AS u64,
        (n / 7)::FLOAT AS f32, n / 3 AS f64, (n / 10)::DECIMAL(8, 2) AS d8,
        (n * -1000.001)::DECIMAL(18, 3) AS d18, (n::HUGEINT * n * n * n * n * -n)::DECIMAL(38, 4) AS d38,
        'é😀' || n AS text, ('\\x00' || n)::BLOB AS bytes, DATE '1969-01-01' + n::INTEGER AS day,
        TIME '00:00:00' + to_microseconds(n * 1000001) AS clock, make_timestamp(n * -123456789) AS micros,
        epoch_ms(n * 1001)::TIMESTAMP_MS AS millis, make_timestamp_ns(n * 1000) AS nanos,
        to_timestamp(n) AS instant, md5(n::VARCHAR)::UUID AS id,
        to_months(n::INTEGER) + to_days(n::INTEGER % 40) + to_milliseconds(n) AS span, NULL::INTEGER AS nothing
      FROM (SELECT CASE WHEN i % 11 <> 3 AND i // 100 <> 7 THEN i % MODULUS END AS n FROM range(2500) t(i))
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION snappy",
        "COMPRESSION zstd, PARQUET_VERSION v2",
        "COMPRESSION gzip",
        "COMPRESSION brotli",
        "COMPRESSION lz4, PARQUET_VERSION v2",
        "COMPRESSION uncompressed, ROW_GROUP_SIZE 2048"
      })
  void readsWhatDuckDbWrites(String options) throws Exception {
    for (String modulus : List.of("17", "100000")) {
      String name = modulus + ".parquet";
      String file = parquet(name, ALL_TYPES.replace("MODULUS", modulus), options);
      ExternalTable table = parquetTable(name);
      assertThat(table.columns()).hasSize(24);
      assertReads(table, duckRows(table.columns(), file));
    }
  }

  /** Spark wrote these with dictionaries so small that most columns give theirs up midway. */
  @ParameterizedTest
  @ValueSource(strings = {"/dictionary-fallback-v1.parquet", "/dictionary-fallback-v2.parquet"})
  void readsPagesOnBothSidesOfADictionaryFallback(String resource) throws Exception {
    Path file = Path.of(getClass().getResource(resource).toURI());
    check(file);
    // This value is in no dictionary, and in the last page.
    assertThat(rows(source(parquetTable(file.toString())), Map.of(1, ValueSet.of(List.of("v899")))))
        .hasSize(100);
  }

  /** Files by many writers, from Apache's parquet-testing. */
  @TestFactory
  Stream<DynamicTest> readsOtherWritersAsDuckDbDoes() throws IOException {
    assumeTrue(Files.isDirectory(SAMPLES), "the parquet-testing files are not at " + SAMPLES);
    try (Stream<Path> files = Files.list(SAMPLES.toAbsolutePath())) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList().stream()
          .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)));
    }
  }

  private void check(Path file) throws Exception {
    ExternalTable table = parquetTable(file.toString());
    if (file.endsWith("byte_stream_split_extended.gzip.parquet")) {
      // DuckDB cannot read it, but each column has a twin in the PLAIN encoding.
      assertThat(rows(table))
          .isNotEmpty()
          .allMatch(
              row ->
                  IntStream.range(0, 7).allMatch(i -> row.get(2 * i).equals(row.get(2 * i + 1))));
      return;
    }
    if (file.endsWith("map_no_value.parquet")) {
      // DuckDB refuses it. It has the same keys as a map to NULLs, as keys alone, and as a list.
      List<List<Object>> expected = new ArrayList<>();
      for (long first = 1; first < 10; first += 3) {
        List<Long> keys = List.of(first, first + 1, first + 2);
        expected.add(
            List.of(keys.stream().map(key -> Arrays.asList(key, null)).toList(), keys, keys));
      }
      assertReads(table, expected);
      return;
    }
    List<List<Object>> expected = duckRows(table.columns(), "'" + file + "'");
    if (file.endsWith("int96_from_spark.parquet")) {
      // DuckDB overflows on the year 290000. The file's notes give that date.
      expected.set(5, List.of(9_089_380_393_200_000_000L));
    }
    assertReads(table, expected);
  }

  @Test
  void matchesColumnsByNameAndUnifiesTheirTypes() throws Exception {
    parquet("t/1.parquet", "SELECT 1 AS Id, 1.5 AS amount, DATE '1970-01-02' AS at, NULL AS note");
    parquet(
        "t/2.parquet",
        "SELECT 'x' AS note, 2.25 AS amount, 5000000000 AS ID, make_timestamp(7) AS at, true AS b");
    ExternalTable table = parquetTable("t");
    assertThat(describe(table))
        .containsExactly(
            "Id BIGINT", "amount DECIMAL(3,2)", "at TIMESTAMP", "note VARCHAR", "b BOOLEAN");
    assertThat(rows(table))
        .containsExactly(
            Arrays.asList(1L, 150L, 86_400_000_000L, null, null),
            List.of(5_000_000_000L, 225L, 7L, "x", 1L));
    // The first file's bounds say 15, in tenths.
    assertThat(rows(source(table), Map.of(1, ValueSet.of(List.of(150L))))).hasSize(1);
  }

  @Test
  void valueOutsideTheDeclaredTypeNamesItsPlace() throws Exception {
    parquet("a.parquet", "SELECT 300 AS n");
    ExternalTable table =
        declare(
            FileFormat.PARQUET, "a.parquet", Map.of(), List.of(new Column("n", DataType.TINYINT)));
    assertFails(() -> rows(table), "22003", "a.parquet", "column \"n\"");
  }

  @Test
  void prunesByBoundsAndThenByDictionary() throws Exception {
    parquet(
        "a.parquet",
        "SELECT i, CASE WHEN i = 5000 THEN 5 ELSE i % 2 * 10 END AS k FROM range(8192) t(i)",
        "ROW_GROUP_SIZE 2048");
    Source source = source(parquetTable("a.parquet"));
    for (Map<Integer, ValueSet> constraints :
        List.of(Map.of(0, ValueSet.of(List.of(5000L))), Map.of(1, ValueSet.of(List.of(5L))))) {
      assertThat(rows(source, constraints)).hasSize(2048).contains(List.of(5000L, 5L));
      assertThat(execution.counted(Counter.ROW_GROUPS_READ)).isEqualTo(1);
      assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED)).isEqualTo(3);
      assertThat(execution.counted(Counter.ROWS_SCANNED)).isEqualTo(2048);
    }
    assertThat(rows(source, Map.of(0, ValueSet.NULL))).isEmpty();
    assertThat(execution.counted(Counter.FILES_SKIPPED)).isEqualTo(1);
  }

  @Test
  void countsTheValuesOfASortedColumnAcrossRowGroups() throws Exception {
    parquet(
        "a.parquet",
        "SELECT i // 1000 * 7 AS sorted, i % 5 AS cycling, 'x' AS same FROM range(20000) t(i)",
        "ROW_GROUP_SIZE 2048");
    ExternalTable table = parquetTable("a.parquet");
    assertThat(storage.statistics(table, storage.list(table)).columns())
        .extracting(column -> column.distinct())
        .startsWith(20L, 5L, 1L);
  }

  @Test
  void keepsARowGroupWhoseNaNIsAboveItsMaximum() throws Exception {
    parquet("a.parquet", "SELECT unnest([1, 'nan'::DOUBLE, 2]) AS x");
    ValueSet large = ValueSet.range(100.0, false, null, false);
    assertThat(rows(source(parquetTable("a.parquet")), Map.of(0, large)))
        .contains(List.of(Double.NaN));
  }

  @Test
  void folderWhoseEscapesAreNotUtf8KeepsItsName() throws Exception {
    parquet("t/k=%E8/a.parquet", "SELECT 1 AS n");
    parquet("t/k=%E9/a.parquet", "SELECT 2 AS n");
    assertThat(rows(parquetTable("t"))).containsExactly(List.of(1L, "%E8"), List.of(2L, "%E9"));
  }

  @Test
  void foldersBecomeColumnsAndPrune() throws Exception {
    parquet("t/year=2024/city=S%C3%A3o+P/zip=007/a.parquet", "SELECT 1 AS n");
    parquet("t/year=2025/city=__HIVE_DEFAULT_PARTITION__/zip=8/a.parquet", "SELECT 2 AS n");
    ExternalTable table = parquetTable("t");
    assertThat(describe(table))
        .containsExactly("n INTEGER", "year BIGINT", "city VARCHAR", "zip VARCHAR");
    assertThat(rows(table))
        .containsExactly(List.of(1L, 2024L, "São+P", "007"), Arrays.asList(2L, 2025L, null, "8"));
    assertThat(rows(source(table), Map.of(1, ValueSet.of(List.of(2025L))))).hasSize(1);
    assertThat(execution.counted(Counter.FILES_SKIPPED)).isEqualTo(1);
    assertThat(storage.statistics(table, storage.list(table)).columns().get(1).bounds())
        .isEqualTo(new Bounds(2024L, 2025L, false, true));
  }

  @Test
  void sourceSurvivesSerialization() throws Exception {
    parquet("a.parquet", "SELECT 1 AS n");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
      output.writeObject(source(parquetTable("a.parquet")));
    }
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(rows((Source) copy, Map.of())).containsExactly(List.of(1L));
  }

  @Test
  void refusesWhatIsNotWholeParquet() throws Exception {
    parquet("a.parquet", "SELECT 1 AS n");
    byte[] whole = Files.readAllBytes(folder.resolve("a.parquet"));
    for (int length : new int[] {0, 3, 20, whole.length - 1}) {
      Files.write(folder.resolve("a.parquet"), Arrays.copyOf(whole, length));
      assertFails(() -> parquetTable("a.parquet"), "XX001", "a.parquet", "truncated");
    }
    write("a.parquet", "n\n1\n2\n3\n4\n5\n6\n7\n");
    assertFails(() -> parquetTable("a.parquet"), "22P04", "a.parquet", "not a Parquet file");
  }
}
