package io.halite.storage;

import static io.halite.storage.ParquetWriterTest.TYPES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Bloom filters, page indexes and dictionaries that Parquet files hold themselves. */
class FilePruningTest extends StorageFixture {
  private static final Path SAMPLES = Path.of("../../shared/workloads/parquet-testing");

  private ExternalTable writeForLookups(List<DataType> types, List<List<Object>> rows) {
    Set<Integer> all = IntStream.range(0, types.size()).boxed().collect(Collectors.toSet());
    try (ParquetWriter writer =
        new ParquetWriter(
            folder.resolve("out.parquet"),
            RandomRows.columns(types),
            List.of(),
            new ParquetWriter.Lookups(all))) {
      writer.write(RandomRows.batch(types, rows, false));
      writer.finish();
    }
    return declare(FileFormat.PARQUET, "out.parquet", Map.of(), RandomRows.columns(types));
  }

  private void assertFinds(
      ExternalTable table, List<List<Object>> all, int column, ValueSet wanted) {
    assertSameRows(
        matching(rows(source(table), Map.of(column, wanted)), column, wanted),
        matching(all, column, wanted));
  }

  private static List<List<Object>> matching(List<List<Object>> rows, int column, ValueSet wanted) {
    return rows.stream().filter(row -> wanted.contains(row.get(column))).toList();
  }

  private static ValueSet only(Object value) {
    return value == null ? ValueSet.NULL : ValueSet.of(List.of(value));
  }

  /** Looks up some of each column's own values. */
  private void assertFindsItsValues(ExternalTable table, List<List<Object>> all, int tries) {
    Random random = new Random(all.size());
    for (int column = 0; column < table.columns().size(); column++) {
      for (int i = 0; i < tries; i++) {
        assertFinds(table, all, column, only(all.get(random.nextInt(all.size())).get(column)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"40, 0.4", "999999, 0", "999999, 0.4"})
  void smallPagesReadBackAndLoseNoRow(int distinct, double nullShare) throws Exception {
    List<List<Object>> rows = RandomRows.rows(TYPES, 7000, distinct, nullShare, new Random(1));
    // Each column ascends, so that its pages have bounds of their own, and NULLs fill the last.
    for (int column = 0; column < TYPES.size(); column++) {
      List<Object> values = new ArrayList<>();
      for (List<Object> row : rows) {
        values.add(row.get(column));
      }
      values.sort(Values::compare);
      for (int row = 0; row < rows.size(); row++) {
        rows.get(row).set(column, values.get(row));
      }
    }
    ExternalTable table = writeForLookups(TYPES, rows);
    assertSameRows(rows(table), rows);
    assertSameRows(duckRows(table.columns(), "'" + folder.resolve("out.parquet") + "'"), rows);
    assertFindsItsValues(table, rows, 3);
  }

  @Test
  void eachTestCountsWhatItSkips() throws Exception {
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 0; i < 140_000; i++) {
      rows.add(List.of(i, i * 7919 % 140_009 * 2, i % 3 * 2, i / 4096 * 2));
    }
    ExternalTable table = writeForLookups(Collections.nCopies(4, DataType.BIGINT), rows);

    assertFinds(table, rows, 0, only(80_000L));
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS)).isEqualTo(2);
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isEqualTo(4096);
    assertThat(execution.counted(Counter.ROWS_SKIPPED_BY_PAGES)).isEqualTo(65_536 - 4096);

    assertFinds(table, rows, 1, only(rows.get(80_000).get(1)));
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_BLOOM)).isEqualTo(2);
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED)).isEqualTo(2);
    assertThat(execution.counted(Counter.ROW_GROUPS_READ)).isEqualTo(1);

    assertFinds(table, rows, 2, only(1L));
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_DICTIONARY)).isEqualTo(3);

    assertFinds(table, rows, 3, only(3L));
    assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_PAGES)).isEqualTo(1);
    assertThat(execution.counted(Counter.ROWS_SCANNED)).isZero();

    // DuckDB's own reading of our filter.
    List<List<Object>> excluded =
        duckRows(
            RandomRows.columns(List.of(DataType.BIGINT)),
            "(SELECT row_group_id c0 FROM parquet_bloom_probe('%s', 'c1', %s) WHERE NOT bloom_filter_excludes)"
                .formatted(folder.resolve("out.parquet"), rows.get(80_000).get(1)));
    assertThat(excluded).containsExactly(List.of(1L));
  }

  @Test
  @Timeout(60)
  void damagedFiltersAndPageIndexesCauseNoCrash() throws Exception {
    List<DataType> types = List.of(DataType.BIGINT, DataType.VARCHAR, DataType.decimal(30, 25));
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 0; i < 4200; i++) {
      rows.add(List.of(i / 2000, "é" + i / 2000, i / 2000));
    }
    ExternalTable table = writeForLookups(types, rows);
    Path file = folder.resolve("out.parquet");
    // Few values and long runs leave a file that is nearly all metadata.
    byte[] intact = Files.readAllBytes(file);
    Random random = new Random(7);
    int refused = 0;
    for (int trial = 0; trial < 600; trial++) {
      byte[] bytes = intact.clone();
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      Files.write(file, bytes);
      int column = trial % types.size();
      try {
        rows(source(table), Map.of(column, only(rows.get(4100).get(column))));
      } catch (HaliteException failure) {
        assertThat(failure.code()).isNotEqualTo(ErrorCode.INTERNAL_ERROR);
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 599);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(n - 9000)::SMALLINT",
        "(n - 9000)::INTEGER",
        "n::BIGINT * 1000003",
        "(n + 40000)::USMALLINT",
        "(n + 4000000000)::UINTEGER",
        "(n + 18000000000000000000)::UBIGINT",
        "((n - 9000) / 4)::DECIMAL(9, 2)",
        "((n - 9000) / 4)::DECIMAL(18, 2)",
        "(CASE n WHEN 6 THEN '-0.0' WHEN 8 THEN 'NaN' ELSE (n - 9001)::VARCHAR END)::FLOAT",
        "(CASE n WHEN 6 THEN '-0.0' WHEN 8 THEN 'NaN' ELSE (n - 9001)::VARCHAR END)::DOUBLE",
        "'é' || n",
        "encode('b' || n)",
        "md5(n::VARCHAR)::UUID",
        "DATE '1960-01-01' + n::INTEGER",
        "TIME '00:00:00' + to_seconds(n)",
        "(TIMESTAMP '1969-12-31 23:59:50' + to_milliseconds(n))::TIMESTAMP_MS",
        "TIMESTAMP '1969-12-31' + to_seconds(n)",
      })
  void anotherWritersFiltersAreAskedInTheStoredForm(String value) throws Exception {
    parquet(
        "t.parquet",
        "SELECT " + value + " AS c FROM (SELECT i // 2 * 7919 % 20011 AS n FROM range(40022) t(i))",
        "ROW_GROUP_SIZE 8192",
        "DICTIONARY_SIZE_LIMIT 100000");
    ExternalTable table = parquetTable("t.parquet");
    List<List<Object>> all = rows(table);
    if (table.columns().get(0).type().isFloating()) {
      assertFinds(table, all, 0, only(0.0));
      assertFinds(table, all, 0, only(Double.NaN));
    }
    long skipped = 0;
    for (int row = 100; row < all.size(); row += 9000) {
      assertFinds(table, all, 0, only(all.get(row).get(0)));
      skipped += execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_BLOOM);
    }
    assertThat(skipped).isGreaterThan(10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltypes_tiny_pages",
        "alltypes_tiny_pages_plain",
        "binary_truncated_min_max",
        "data_index_bloom_encoding_stats",
        "data_index_bloom_encoding_with_length",
        "datapage_v1-uncompressed-checksum",
        "floating_orders_nan_count",
        "int32_with_null_pages",
        "rle-dict-snappy-checksum"
      })
  void parquetsOwnSamplesLoseNoRow(String name) {
    Path file = SAMPLES.resolve(name + ".parquet").toAbsolutePath().normalize();
    assumeTrue(Files.exists(file), "the shared workloads are absent");
    ExternalTable table = parquetTable(file.toString());
    assertFindsItsValues(table, rows(table), 4);
  }
}
