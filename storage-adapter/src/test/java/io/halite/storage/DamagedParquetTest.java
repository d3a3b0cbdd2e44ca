package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.error.HaliteException;
import io.halite.table.ExternalTable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged source file gives rows or an error that names it, soon and in little memory. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedParquetTest extends StorageFixture {
  private static final int TRIALS = Integer.getInteger("trials", 250);

  /** All that one trial may allocate, garbage included. */
  private static final long MAX_ALLOCATION = 48 << 20;

  private static final String ROWS =
      """
      SELECT i, nullif(i % 5, 0) AS k, 'v' || i AS text, i / 3 AS x, i % 3 = 0 AS flag,
        (i * 1.5)::DECIMAL(30, 2) AS wide, range(i % 4) AS list,
        CASE WHEN i % 7 > 0 THEN {'a': [['p' || i % 3], NULL], 'm': MAP {i: [i / 2]}} END AS s
      FROM range(120) t(i)
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION uncompressed",
        "COMPRESSION uncompressed, PARQUET_VERSION v2",
        "COMPRESSION snappy",
        "COMPRESSION zstd",
        "COMPRESSION gzip",
        "COMPRESSION lz4",
        "COMPRESSION brotli"
      })
  void filesByDuckDb(String options) throws Exception {
    parquet("a.parquet", ROWS, options);
    damage();
  }

  @ParameterizedTest
  @EnumSource
  void filesByParquetJava(WriterVersion version) throws IOException {
    writeSmallPages(ParquetProperties.builder().withWriterVersion(version), false);
    damage();
  }

  @Test
  void aChecksumGuardsAPage() throws IOException {
    writeSmallPages(ParquetProperties.builder(), true);
    ExternalTable table = parquetTable("a.parquet");
    byte[] bytes = Files.readAllBytes(file());
    bytes[com.google.common.primitives.Bytes.indexOf(bytes, new byte[] {'t', 'e', 'x', 't'})] ^= 1;
    Files.write(file(), bytes);
    assertFails(() -> rows(table), "XX001", "a.parquet", "column \"groups\"", "checksum");
  }

  @Test
  void aFooterCannotExhaustTheStack() throws IOException {
    // Each byte opens a field that the format does not have, within the one before.
    byte[] footer = new byte[100_000];
    Arrays.fill(footer, (byte) 0xFC);
    byte[] magic = {'P', 'A', 'R', '1'};
    ByteBuffer bytes = ByteBuffer.allocate(footer.length + 12).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(file(), bytes.put(magic).put(footer).putInt(footer.length).put(magic).array());
    assertFails(() -> parquetTable("a.parquet"), "XX001", "a.parquet");
  }

  private Path file() {
    return folder.resolve("a.parquet");
  }

  private void writeSmallPages(ParquetProperties.Builder properties, boolean checksums)
      throws IOException {
    List<Group> groups = new ArrayList<>();
    LegacyParquetTest.fill(groups, 60);
    ParquetJava.write(
        file(),
        LegacyParquetTest.SCHEMA,
        groups,
        properties
            .withDictionaryEncoding(false)
            .withMinRowCountForPageSizeCheck(1)
            .withPageRowCountLimit(25)
            .withPageWriteChecksumEnabled(checksums)
            .build());
  }

  private void damage() throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    ExternalTable declared = parquetTable("a.parquet");
    rows(declared);
    byte[] whole = Files.readAllBytes(file());
    Random random = new Random(whole.length);
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Files.write(file(), damaged(whole, random));
      long before = threads.getCurrentThreadAllocatedBytes();
      try {
        ExternalTable table = trial % 2 == 0 ? declared : parquetTable("a.parquet");
        storage.statistics(table, storage.list(table));
        rows(table);
        Map<Integer, ValueSet> filter =
            table.equals(declared) && !table.columns().get(0).type().isNested()
                ? Map.of(1, ValueSet.of(List.of(2L)))
                : Map.of();
        scan(source(table), filter, new Execution(Runnable::run, 1, 16), row -> row % 9 > 6);
      } catch (HaliteException e) {
        assertThat(e).as("trial %d", trial).hasMessageContaining("a.parquet");
        refused++;
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated in trial %d", trial)
          .isLessThan(MAX_ALLOCATION);
    }
    assertThat(refused).isBetween(TRIALS / 5, TRIALS - 1);
  }

  private static byte[] damaged(byte[] whole, Random random) {
    byte[] bytes = whole.clone();
    int at = random.nextInt(bytes.length);
    switch (random.nextInt(10)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1 -> {
        // The middle is lost, but not the end.
        int lost = random.nextInt(bytes.length - at);
        System.arraycopy(bytes, at + lost, bytes, at, bytes.length - at - lost);
        bytes = Arrays.copyOf(bytes, bytes.length - lost);
      }
      case 2, 3 -> {
        // Whatever length or count was here becomes huge.
        int end = Math.min(bytes.length - 1, at + 3 + random.nextInt(2));
        Arrays.fill(bytes, at, end, (byte) -2);
        bytes[end] = 7;
      }
      default -> {
        for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
          bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
        }
      }
    }
    return bytes;
  }
}
