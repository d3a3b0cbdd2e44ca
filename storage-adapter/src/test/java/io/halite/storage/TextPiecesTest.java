package io.halite.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.github.luben.zstd.Zstd;
import com.google.common.base.CharMatcher;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import io.halite.error.HaliteException;
import io.halite.storage.scan.Inferred;
import io.halite.storage.text.TextFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Text files that are cut into splits, cut short, or damaged. */
class TextPiecesTest extends StorageFixture {
  private static final List<String> PARTS =
      List.of("a", "é😀", "\"", ",", "\n", "\r", "\r\n", "}\n{", "1,2\n3,4\n", " ");

  private static List<List<Object>> randomRows(Random random, int count) {
    List<List<Object>> rows = new ArrayList<>();
    for (long id = 0; id < count; id++) {
      StringBuilder text = new StringBuilder("x");
      for (int i = random.nextInt(random.nextInt(200) == 0 ? 3000 : 6); i > 0; i--) {
        text.append(PARTS.get(random.nextInt(PARTS.size())));
      }
      rows.add(List.of(id, text.toString()));
    }
    return rows;
  }

  /** A quote in the middle of a field stays bare, as inches are written. */
  private static String write(FileFormat format, List<List<Object>> rows, String lineEnd) {
    StringBuilder file =
        new StringBuilder(
            format == FileFormat.CSV ? "\uFEFFA 5\" title" + lineEnd + "id,text" + lineEnd : "");
    for (List<Object> row : rows) {
      String text = (String) row.get(1);
      if (format == FileFormat.JSON) {
        file.append(
            "{\"id\":"
                + row.get(0)
                + ","
                + (text.length() % 2 == 0 ? lineEnd : "")
                + "\"text\":\"");
        file.append(JsonStringEncoder.getInstance().quoteAsString(text)).append("\"}");
      } else {
        boolean bare = CharMatcher.anyOf(",\r\n").matchesNoneOf(text);
        file.append(row.get(0) + "," + (bare ? text : '"' + text.replace("\"", "\"\"") + '"'));
      }
      file.append(lineEnd);
    }
    return file.toString();
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(bytes)) {
      zipped.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "JSON"})
  void splitsGiveEachRowOnce(FileFormat format) throws IOException {
    Random random = new Random(7);
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      List<List<Object>> rows = randomRows(random, 5000);
      // FastCSV counts a lone CR and a later LF in one field as one line, so the last piece has
      // none.
      rows.addAll(Collections.nCopies(600, List.of(0L, "x")));
      String content = write(format, rows, lineEnd);
      write("a", content);
      Execution tiny = new Execution(ForkJoinPool.commonPool(), 2, 1);
      ExternalTable table =
          declare(format, "a", Map.of(), storage.infer(format, "a", Map.of(), tiny).columns());
      assertThat(describe(table)).containsExactly("id BIGINT", "text VARCHAR");
      assertThat(source(table).splits(List.of(0), Map.of(), tiny)).hasSizeGreaterThan(50);
      assertSameRows(scan(source(table), Map.of(), tiny, row -> true), rows);
      assertSameRows(rows(table), rows);
      assertThat(tiny.pool().reservedBytes()).isZero();

      write("a", content + (format == FileFormat.CSV ? "late,x" : "{\"id\":\"late\"}"));
      assertFails(
          () -> scan(source(table), Map.of(), tiny, row -> true),
          "22P02",
          "line " + (content.lines().count() + 1) + ",",
          "'late'");
    }
  }

  /** Most blocks are ASCII, and a few values in each column are past what is read plainly. */
  @ParameterizedTest
  @EnumSource(names = {"CSV", "JSON"})
  void agreesWithDuckDbOnManyBlocks(FileFormat format) throws SQLException {
    String name = format == FileFormat.CSV ? "a.csv" : "a.json";
    String file = "'" + folder.resolve(name) + "'";
    duck(
        """
        COPY (SELECT if(i % 50 = 1, NULL, (h >> (i % 63)) * (1 - i % 3)) AS n,
          (h % 100000 - 50000) / 100 AS price, h / 7 / 10 ** (i % 24) AS x,
          if(i % 9 = 1, NULL, DATE '1899-01-01' + (h % 74000)::INT) AS day,
          if(i > 4000 AND i % 2 = 0, DATE '9999-12-31', DATE '2024-02-29') AS until,
          make_timestamp(h % 4110000000000000 // (10 ** (i % 7))::BIGINT * (10 ** (i % 7))::BIGINT) AS t,
          nullif('kind' || repeat('-', h % 40) || h % 7, 'kind0') AS kind,
          CASE WHEN i % 500 = 7 THEN 'é😀' WHEN i % 11 = 0 THEN '"a",' || chr(10)
            WHEN i % 13 > 0 THEN repeat('y', if(i = 3000, 20000, h % 30)) || 'x' END || i AS note
        FROM (SELECT i, (hash(i) >> 1)::BIGINT AS h FROM range(6000) t(i))) TO
        """
            + file);
    ExternalTable table = infer(format, name, Map.of());
    assertThat(String.join(", ", describe(table)))
        .isEqualTo(
            "n BIGINT, price DOUBLE, x DOUBLE, day DATE, until DATE, t TIMESTAMP, kind VARCHAR,"
                + " note VARCHAR");
    assertSameRows(rows(table), duckRows(table.columns(), file));
  }

  @Test
  void cutFileFailsWhereverThatCanBeKnown() throws IOException {
    String csv = "id,text,n\n1,\"é\n😀\",22\n";
    int row = csv.indexOf('1');
    int lastField = csv.getBytes(UTF_8).length - "22\n".length();
    assertCutsFail(FileFormat.CSV, csv.getBytes(UTF_8), row + 1, lastField);
    byte[] array = "[{\"a\":[12,true],\"b\":\"é\\n\"},\n{\"a\":null}]".getBytes(UTF_8);
    assertCutsFail(FileFormat.JSON, array, 1, array.length);
    byte[] lines = "{\"a\":1}\n{\"a\":1.5e3,\"b\":{\"c\":\"😀\"}}".getBytes(UTF_8);
    assertCutsFail(FileFormat.JSON, lines, "{\"a\":1}\n{".length(), lines.length);
    assertCutsFail(
        FileFormat.CSV, "a,b,c\n,,1".getBytes(UTF_8), "a,b,c\n,".length(), "a,b,c\n,,".length());
    byte[] frame = Zstd.compress(csv.getBytes(UTF_8));
    assertCutsFail(FileFormat.CSV, frame, Integer.BYTES, frame.length);
    byte[] member = gzip(csv);
    assertCutsFail(FileFormat.CSV, member, 2, member.length);
    byte[] members = com.google.common.primitives.Bytes.concat(member, gzip("2,x,3\n"));
    assertCutsFail(FileFormat.CSV, members, member.length + 1, members.length);
  }

  private void assertCutsFail(FileFormat format, byte[] whole, int from, int to)
      throws IOException {
    Files.write(folder.resolve("a"), whole);
    ExternalTable table = infer(format, "a", Map.of());
    assertThat(rows(table)).isNotEmpty();
    for (int size = from; size < to; size++) {
      Files.write(folder.resolve("a"), Arrays.copyOf(whole, size));
      assertThatThrownBy(() -> rows(table), "cut at %d", size)
          .isInstanceOf(HaliteException.class)
          .hasMessageContainingAll(folder.resolve("a").toString(), "truncated");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "JSON"})
  @Timeout(60)
  void damagedFileGivesRowsOrAMessage(FileFormat format) throws IOException {
    Random random = new Random(11);
    String content = write(format, randomRows(random, 200), "\n");
    int refused = 0;
    for (int trial = 0; trial < 300; trial++) {
      byte[] bytes = trial % 4 == 0 ? gzip(content) : content.getBytes(UTF_8);
      for (int flips = random.nextInt(4); flips > 0; flips--) {
        bytes[random.nextInt(random.nextBoolean() ? 40 : bytes.length)] ^=
            (byte) (1 << random.nextInt(8));
      }
      Files.write(
          folder.resolve("a"),
          random.nextBoolean() ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length)));
      Execution tiny = new Execution(Runnable::run, 1, 1);
      Inferred inferred;
      try {
        inferred = storage.infer(format, "a", Map.of(), tiny);
      } catch (HaliteException e) {
        assertThat(e.code().sqlState()).as(e.getMessage()).startsWith("22");
        assertThat(e).hasMessageContaining(folder.toString());
        refused++;
        continue;
      }
      // What inference has passed can be read, in pieces or whole.
      ExternalTable table = declare(format, "a", inferred.options(), inferred.columns());
      assertSameRows(scan(source(table), Map.of(), tiny, row -> true), rows(table));
    }
    assertThat(refused).isBetween(100, 290);
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "JSON"})
  void hugeFieldIsRefused(FileFormat format) throws IOException {
    String start = format == FileFormat.CSV ? "a,b\n" + "1,x\n".repeat(99) + "2,\"" : "{\"b\":\"";
    write("a", start + "x".repeat(TextFile.MAX_FIELD + 100_000) + "\"");
    assertFails(() -> infer(format, "a", Map.of()), "54000", Integer.toString(TextFile.MAX_FIELD));
  }

  @Test
  void limitOfAFieldCountsCharactersAndNotBytes() throws IOException {
    String text = "語".repeat(TextFile.MAX_FIELD / 3 + 1);
    write("a", "a,b\n" + "1,x\n".repeat(99) + "2," + text);
    List<Column> columns =
        List.of(new Column("a", DataType.BIGINT), new Column("b", DataType.VARCHAR));
    List<List<Object>> rows = rows(declare(FileFormat.CSV, "a", Map.of(), columns));
    assertThat(rows).hasSize(100).contains(List.of(2L, text));
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "JSON"})
  void badByteIsPlacedInAnyPiece(FileFormat format) throws IOException {
    String content = write(format, Collections.nCopies(9000, List.of(1L, "Zoë Łuk")), "\n");
    write("a", content);
    ExternalTable table = infer(format, "a", Map.of());
    for (int at : new int[] {100, 8180, content.length() - 20}) {
      String before = content.substring(0, content.indexOf('Ł', at));
      byte[] bytes = content.getBytes(UTF_8);
      bytes[before.getBytes(UTF_8).length + 1] = '!';
      Files.write(folder.resolve("a"), bytes);
      String line = "line " + before.lines().count();
      String place = line + (format == FileFormat.CSV ? ", column 2" : ", character");
      assertFails(() -> rows(table), "22021", place, "not valid UTF-8");
      Execution tiny = new Execution(Runnable::run, 1, 1);
      assertFails(() -> scan(source(table), Map.of(), tiny, row -> false), "22021", place);
    }
  }

  @Test
  void largeRecordCountsTowardsTheMemoryLimit() throws IOException {
    write("a", "{\"a\":[" + "1,".repeat(500_000) + "1]}");
    ExternalTable table = infer(FileFormat.JSON, "a", Map.of());
    Execution small = new Execution(Runnable::run, 1, 100, new MemoryPool(8 << 20, null));
    assertFails(() -> scan(source(table), Map.of(), small, row -> true), "53200", "memory_limit");
    assertThat(small.pool().reservedBytes()).isZero();
  }
}
