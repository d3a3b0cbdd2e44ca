package io.halite.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.ValueSet;
import io.halite.storage.scan.ColumnNames;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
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
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statistics that are absent, or wrong in a way that some writer is known for, lose no row. */
class UntrustedStatisticsTest extends StorageFixture {
  private static final String TEXTS =
      "SELECT ['a', 'é', NULL][1 + i % 3] AS v FROM range(300) t(i)";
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

  @Test
  void nullsOfAParentThatWereNotCounted() throws Exception {
    write("SELECT unnest([{'n': 1}, NULL]) AS s", TRUSTED, new Statistics().setNull_count(0));
    Column leaf = new Column(ColumnNames.path(List.of("s", "n")), DataType.INTEGER);
    assertEveryValueIsFound(declare(FileFormat.PARQUET, "a.parquet", Map.of(), List.of(leaf)));
  }

  @Test
  void otherWritersAreBelievedUntilAPageShowsOtherwise() throws Exception {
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

  /** A file of one leaf, with this in its footer. */
  private ExternalTable write(String query, String writer, Statistics statistics) throws Exception {
    parquet("a.parquet", query);
    rewrite(folder.resolve("a.parquet"), writer, statistics);
    return parquetTable("a.parquet");
  }

  private static void rewrite(Path file, String writer, Statistics statistics) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    footer.setCreated_by(writer);
    footer.row_groups.get(0).columns.get(0).meta_data.setStatistics(statistics);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    output.write(Arrays.copyOf(bytes, start));
    Util.writeFileMetaData(footer, output);
    output.write(littleEndian(output.size() - start));
    output.write(bytes("PAR1"));
    Files.write(file, output.toByteArray());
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
