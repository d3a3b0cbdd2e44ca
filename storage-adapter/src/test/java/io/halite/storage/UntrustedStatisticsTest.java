package io.halite.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.storage.scan.ColumnNames;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statistics that are absent, or wrong in a way that some writer is known for, lose no row. */
class UntrustedStatisticsTest extends StorageFixture {
  private static final String TEXTS =
      "SELECT ['a', 'é', NULL][1 + i % 3] AS v FROM range(300) t(i)";
  private static final String NUMBERS = "SELECT [2, 9, NULL][1 + i % 3] AS v FROM range(300) t(i)";
  private static final String TRUSTED = "parquet-cpp-arrow version 12.0.1";

  @Test
  void absent() throws Exception {
    assertEveryValueIsFound(write(TEXTS, TRUSTED, null));
  }

  @Test
  void deprecatedBoundsComparedAsSigned() throws Exception {
    Statistics text = new Statistics().setMin(bytes("a")).setMax(bytes("b"));
    assertEveryValueIsFound(write(TEXTS, "parquet-mr version 1.6.0", text));
    Statistics numbers = new Statistics().setMin(littleEndian(1)).setMax(littleEndian(1));
    assertEveryValueIsFound(
        write(
            "SELECT unnest([1, 4000000000])::UINTEGER AS v", "parquet-mr version 1.6.0", numbers));
  }

  @Test
  void boundsThatAreReversedOrNotValues() throws Exception {
    assertEveryValueIsFound(write(TEXTS, TRUSTED, bounds("é", "a")));
    assertEveryValueIsFound(
        write(TEXTS, TRUSTED, bounds("a", "").setMax_value(new byte[] {(byte) 0xC3})));
    assertEveryValueIsFound(write(TEXTS, TRUSTED, bounds("a", "b").setIs_max_value_exact(false)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parquet-cpp version 1.5.1-SNAPSHOT",
        "parquet-cpp-arrow version 5.0.0",
        "parquet-cpp-arrow version 10.0.1",
        "Arrow2 - Native Rust implementation of Arrow"
      })
  void dictionariesThatTheirWriterMismeasured(String writer) throws Exception {
    assertEveryValueIsFound(write(TEXTS, writer, bounds("a", "a").setNull_count(0)));
  }

  /** Each has given a count of none, or of all, for a column with some NULLs. */
  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {"parquet-go version latest", "parquet-rs version 19.0.0", "DuckDB", "Polars"})
  void nullsThatWereMiscounted(String writer) throws Exception {
    for (long count : new long[] {0, 300}) {
      assertEveryValueIsFound(write(TEXTS, writer, new Statistics().setNull_count(count)));
      // A scan tests no row against a filter that the bounds prove.
      ExternalTable table = write(NUMBERS, writer, bounds(2, 9).setNull_count(count));
      assertThat(boundsOf(table)).isEqualTo(new Bounds(2L, 9L, true, true));
    }
  }

  @Test
  void countOfOnlyNullsBesideBounds() throws Exception {
    assertEveryValueIsFound(write(NUMBERS, TRUSTED, bounds(2, 9).setNull_count(300)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          fastparquet-python version 2024.11.0 | [2, 9, 5][1 + i % 3]
          Polars                               | [2, 4000000000][1 + i % 2]::UINTEGER
          Polars                               | [2, -9][1 + i % 2]::DECIMAL(24, 4)
          Polars                               | [2, -9][1 + i % 2]::FLOAT
          parquet-cpp version 1.5.1-SNAPSHOT   | [2, -9][1 + i % 2]::DECIMAL(24, 4)
          parquet-go version latest            | [2, -9][1 + i % 2]::DOUBLE
          @dsnp/parquetjs                      | ['a', 'é'][1 + i % 2]
          """)
  void boundsThatLeaveValuesOut(String writer, String value) throws Exception {
    String query = "SELECT " + value + " AS v FROM range(300) t(i)";
    parquet("first.parquet", query + " LIMIT 1");
    Statistics ofFirstRow = chunk(footer(folder.resolve("first.parquet"))).statistics;
    assertThat(ofFirstRow.isSetMin_value()).isTrue();
    assertEveryValueIsFound(write(query, writer, ofFirstRow));
  }

  /** parquetjs hashes a number's text, so its filter may have none of the format's hashes. */
  @Test
  void bloomFilterOfAnUnlistedWriter() throws Exception {
    String query = "SELECT 2 * (i % 2000) AS v FROM range(20000) t(i)";
    parquet("a.parquet", query, "DICTIONARY_SIZE_LIMIT 5000");
    for (String writer : List.of(TRUSTED, "@dsnp/parquetjs")) {
      rewrite(folder.resolve("a.parquet"), writer, new Statistics().setDistinct_count(2000));
      rows(source(parquetTable("a.parquet")), Map.of(0, ValueSet.of(List.of(7L))));
      assertThat(execution.counted(Counter.ROW_GROUPS_SKIPPED_BY_BLOOM))
          .isEqualTo(writer.equals(TRUSTED) ? 1 : 0);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TRUSTED,
        "parquet-mr version 1.13.1",
        "parquet-rs version 54.2.1",
        "DuckDB version v1.2.0",
        "impala version 4.0.0"
      })
  void listedWritersAreBelieved(String writer) throws Exception {
    String query = "SELECT ['a', 'é'][1 + i % 2] AS v FROM range(300) t(i)";
    assertThat(boundsOf(write(query, writer, bounds("a", "é").setNull_count(0))))
        .isEqualTo(new Bounds("a", "é", false, true));
  }

  @Test
  void nullsOfAParentThatWereNotCounted() throws Exception {
    write("SELECT unnest([{'n': 1}, NULL]) AS s", TRUSTED, new Statistics().setNull_count(0));
    Column leaf = new Column(ColumnNames.path(List.of("s", "n")), DataType.INTEGER);
    assertEveryValueIsFound(declare(FileFormat.PARQUET, "a.parquet", Map.of(), List.of(leaf)));
  }

  @Test
  void listedWritersAreBelievedUntilAPageShowsOtherwise() throws Exception {
    ExternalTable table = write(TEXTS, TRUSTED, bounds("a", "a").setNull_count(0));
    assertThat(rows(source(table), Map.of(0, ValueSet.of(List.of("é"))))).isEmpty();
    assertFails(() -> rows(table), "XX001", "a.parquet", "statistics say that it has none");
  }

  private void assertEveryValueIsFound(ExternalTable table) {
    List<List<Object>> distinct = rows(table).stream().distinct().toList();
    assertThat(distinct).hasSizeGreaterThan(1);
    for (List<Object> row : distinct) {
      ValueSet wanted = row.get(0) == null ? ValueSet.NULL : ValueSet.of(row);
      assertThat(rows(source(table), Map.of(0, wanted))).contains(row);
    }
  }

  private Bounds boundsOf(ExternalTable table) {
    return storage.statistics(table, storage.list(table)).columns().get(0).bounds();
  }

  /** A file of one leaf, with this in its footer. */
  private ExternalTable write(String query, String writer, Statistics statistics) throws Exception {
    parquet("a.parquet", query);
    rewrite(folder.resolve("a.parquet"), writer, statistics);
    return parquetTable("a.parquet");
  }

  private static void rewrite(Path file, String writer, Statistics statistics) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = footerStart(bytes);
    FileMetaData footer = footer(file).setCreated_by(writer);
    chunk(footer).setStatistics(statistics);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    output.write(Arrays.copyOf(bytes, start));
    Util.writeFileMetaData(footer, output);
    output.write(littleEndian(output.size() - start));
    output.write(bytes("PAR1"));
    Files.write(file, output.toByteArray());
  }

  private static int footerStart(byte[] bytes) {
    int end = bytes.length - 8;
    return end - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
  }

  private static FileMetaData footer(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart(bytes), bytes.length));
  }

  private static ColumnMetaData chunk(FileMetaData footer) {
    return footer.row_groups.get(0).columns.get(0).meta_data;
  }

  private static Statistics bounds(int min, int max) {
    return new Statistics().setMin_value(littleEndian(min)).setMax_value(littleEndian(max));
  }

  private static Statistics bounds(String min, String max) {
    return new Statistics().setMin_value(bytes(min)).setMax_value(bytes(max));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] littleEndian(int number) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(number).array();
  }
}
