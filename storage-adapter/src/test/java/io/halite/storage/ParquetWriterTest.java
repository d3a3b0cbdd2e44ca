package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.table.FileFormat;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetWriterTest extends StorageFixture {
  static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.decimal(5, 2),
          DataType.decimal(19, 2),
          DataType.decimal(38, 0),
          DataType.decimal(30, 25),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_TZ);

  private WrittenFile write(List<DataType> types, List<List<Object>> rows, int batchSize) {
    List<Column> columns = RandomRows.columns(types);
    try (ParquetWriter writer = new ParquetWriter(file(), columns, List.of())) {
      boolean coded = false;
      for (List<List<Object>> batch : Lists.partition(rows, batchSize)) {
        writer.write(RandomRows.batch(types, batch, coded));
        coded = !coded;
      }
      return writer.finish();
    }
  }

  private Path file() {
    return folder.resolve("out.parquet");
  }

  private List<List<Object>> readBack(List<DataType> types) {
    return rows(declare(FileFormat.PARQUET, "out.parquet", Map.of(), RandomRows.columns(types)));
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 0",
    "1, 1, 0",
    "300, 1, 0",
    "300, 9, 1",
    "2000, 40, 0.2",
    "2000, 999999, 0",
    "2000, 999999, 0.97"
  })
  void duckDbAndWeReadBackEveryType(int count, int distinct, double nullShare) throws Exception {
    List<List<Object>> rows = RandomRows.rows(TYPES, count, distinct, nullShare, new Random(count));
    WrittenFile written = write(TYPES, rows, 700);
    assertSameRows(readBack(TYPES), rows);
    assertSameRows(duckRows(RandomRows.columns(TYPES), "'" + file() + "'"), rows);

    CRC32C checksum = new CRC32C();
    checksum.update(Files.readAllBytes(file()));
    assertThat(written.checksum()).isEqualTo(checksum.getValue());
    assertThat(written.bytes()).isEqualTo(Files.size(file()));
    assertThat(written.rows()).isEqualTo(count);
    for (int i = 0; i < TYPES.size(); i++) {
      int column = i;
      List<Object> values = Lists.transform(rows, row -> row.get(column));
      List<Object> sorted =
          values.stream().filter(Objects::nonNull).sorted(Values::compare).toList();
      Bounds bounds = written.bounds().get(i);
      assertThat(bounds.mayHaveNull()).isEqualTo(sorted.size() < count);
      assertThat(bounds.mayHaveValue()).isEqualTo(!sorted.isEmpty());
      if (!sorted.isEmpty()) {
        assertThat(Values.compare(bounds.min(), sorted.get(0))).isZero();
        assertThat(Values.compare(bounds.max(), sorted.get(sorted.size() - 1))).isZero();
      }
    }
  }

  @Test
  void wideDecimalIsNarrowUntilSomeValueIsNot() throws Exception {
    List<DataType> types = List.of(DataType.decimal(38, 2), DataType.decimal(38, 2));
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 0; i < 140_000; i++) {
      rows.add(List.of(i / 100, i));
    }
    rows.add(List.of(999_999_999_999_999_999L, BigInteger.TEN.pow(30).negate()));
    write(types, rows, rows.size());
    assertThat(describe(parquetTable("out.parquet")))
        .containsExactly("c0 DECIMAL(18,2)", "c1 DECIMAL(38,2)");
    assertSameRows(readBack(types), rows);
    assertThat(duckRows(RandomRows.columns(types), "'" + file() + "' WHERE c1 < 0"))
        .containsExactly(rows.get(140_000));
    assertThat(folder.toFile().list()).containsExactly("out.parquet");
  }

  /** Rows that use few of the entries keep a dictionary, and others do not. */
  @ParameterizedTest
  @CsvSource({"2, 100", "7, 100", "7, 5000", "1, 1"})
  void codesOfASortedDictionaryComeBack(int step, int used) throws Exception {
    List<DataType> types = List.of(DataType.VARCHAR);
    Object[] entries = new Object[step * used + 1];
    Arrays.setAll(entries, i -> i == entries.length - 1 ? null : "é" + (100_000 + i));
    int[] codes = new Random(step).ints(6000, 1, used + step % 2).map(i -> i * step).toArray();
    Vector sorted = new ObjectVector(entries, entries.length, true);
    WrittenFile written;
    try (ParquetWriter writer = new ParquetWriter(file(), RandomRows.columns(types), List.of())) {
      writer.write(new Batch(new Vector[] {new DictionaryVector(codes, sorted, 6000)}, 6000));
      written = writer.finish();
    }
    List<Object> values = Arrays.stream(codes).mapToObj(code -> entries[code]).toList();
    assertSameRows(
        duckRows(RandomRows.columns(types), "'" + file() + "'"),
        Lists.transform(values, Collections::singletonList));
    List<Object> present = values.stream().filter(Objects::nonNull).sorted().toList();
    assertThat(written.bounds().get(0))
        .isEqualTo(
            present.isEmpty()
                ? new Bounds(null, null, true, false)
                : new Bounds(
                    present.get(0), present.get(present.size() - 1), present.size() < 6000, true));
  }

  @Test
  void intervalsComeBack() {
    List<DataType> types = List.of(DataType.INTERVAL);
    List<List<Object>> rows = RandomRows.rows(types, 50, 50, 0.1, new Random(2));
    write(types, rows, 50);
    assertSameRows(readBack(types), rows);
  }

  @Test
  void unfinishedFileIsDeletedAndAnExistingOneIsSpared() throws Exception {
    List<Column> columns = RandomRows.columns(List.of(DataType.INTEGER));
    new ParquetWriter(file(), columns, List.of(SortKey.ascending(0))).close();
    assertThat(file()).doesNotExist();
    write("out.parquet", "precious");
    assertFails(
        () -> new ParquetWriter(file(), columns, List.of()).close(), "58030", "out.parquet");
    assertThat(Files.readString(file())).isEqualTo("precious");
  }
}
