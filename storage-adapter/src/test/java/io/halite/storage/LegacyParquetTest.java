package io.halite.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.table.ExternalTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What DuckDB does not write: older forms of lists, required fields and many small pages. */
class LegacyParquetTest extends StorageFixture {
  static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            repeated int32 bare;
            repeated group groups { required int64 a; repeated binary b (STRING); }
            optional group two (LIST) { repeated int32 element; }
            required group pairs (LIST) { repeated group element { required int32 a; optional int32 b; } }
            optional group avro (LIST) { repeated group array { required binary s (STRING); } }
            optional group thrift (LIST) { repeated group thrift_tuple { optional int32 n; } }
            optional group lists (LIST) { repeated group array (LIST) { repeated int32 array; } }
            optional group hive (LIST) { repeated group bag { optional binary item (STRING); } }
            optional group old (MAP_KEY_VALUE) {
              repeated group map { required binary k (STRING); optional int64 v; }
            }
            optional group s { required group t { optional int64 n; required binary r (STRING); } }
          }
          """);

  /** The groups of the schema that stand for their only field. */
  private static final List<String> WRAPPERS =
      List.of("two", "pairs", "avro", "thrift", "lists", "hive", "bag", "old");

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0, true", "PARQUET_1_0, false", "PARQUET_2_0, true", "PARQUET_2_0, false"})
  void readsWhatParquetJavaWrites(WriterVersion version, boolean dictionary) throws IOException {
    List<Group> groups = new ArrayList<>();
    List<List<Object>> expected = fill(groups, 1500);
    ParquetJava.write(
        folder.resolve("a.parquet"),
        SCHEMA,
        groups,
        ParquetProperties.builder()
            .withWriterVersion(version)
            .withDictionaryEncoding(dictionary)
            .withMinRowCountForPageSizeCheck(1)
            .withPageRowCountLimit(dictionary ? 130 : 3)
            .build());
    ExternalTable table = parquetTable("a.parquet");
    assertThat(describe(table))
        .containsExactly(
            "bare INTEGER ARRAY",
            "groups ROW(a BIGINT, b VARCHAR ARRAY) ARRAY",
            "two INTEGER ARRAY",
            "pairs ROW(a INTEGER, b INTEGER) ARRAY",
            "avro ROW(s VARCHAR) ARRAY",
            "thrift ROW(n INTEGER) ARRAY",
            "lists INTEGER ARRAY ARRAY",
            "hive VARCHAR ARRAY",
            "old MAP<VARCHAR, BIGINT>",
            "s ROW(t ROW(n BIGINT, r VARCHAR))");
    assertReads(table, expected);
  }

  @Test
  void aRowMayContinueOnLaterPagesAndLevelsMayBeBitPacked() throws IOException {
    writePages(
        3,
        6,
        Encoding.BIT_PACKED,
        new Page(2, "40 c0 01000000 02000000"),
        new Page(1, "80 80 03000000"),
        new Page(3, "80 a0 04000000 05000000"));
    assertReads(
        parquetTable("a.parquet"),
        List.of(List.of(List.of(1L, 2L, 3L, 4L)), List.of(List.of()), List.of(List.of(5L))));
  }

  @Test
  void aFewBytesCannotClaimTheHeap() throws IOException {
    // One row of a billion elements: a run of one 0, then runs of 1.
    writePages(
        1,
        1 << 30,
        Encoding.RLE,
        new Page(1 << 30, "08000000 0200 808080800801 06000000 808080800801"));
    assertFails(() -> rows(parquetTable("a.parquet")), "54000", "a.parquet", "elements");
  }

  @Test
  void aColumnCannotStartWithinARow() throws IOException {
    writePages(1, 2, Encoding.BIT_PACKED, new Page(2, "80 c0 01000000 02000000"));
    assertFails(() -> rows(parquetTable("a.parquet")), "XX001", "starts within a row");
  }

  /** Adds random records of the schema, and returns them as rows. */
  static List<List<Object>> fill(List<Group> groups, int count) {
    Random random = new Random(5);
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      groups.add(new SimpleGroup(SCHEMA));
      // Stretches with no NULL make pages that have none.
      rows.add(fill(groups.get(i), random, i / 300 % 2));
    }
    return rows;
  }

  private static List<Object> fill(Group group, Random random, int least) {
    List<Object> fields = new ArrayList<>();
    for (Type field : group.getType().getFields()) {
      boolean repeated = field.isRepetition(Type.Repetition.REPEATED);
      int count =
          field.isRepetition(Type.Repetition.REQUIRED)
              ? 1
              : random.nextInt(least, repeated ? 4 : 2);
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        values.add(add(group, field, random, least));
      }
      fields.add(repeated ? values : count == 0 ? null : values.get(0));
    }
    return fields;
  }

  private static Object add(Group group, Type field, Random random, int least) {
    String name = field.getName();
    if (!field.isPrimitive()) {
      List<Object> fields = fill(group.addGroup(name), random, least);
      boolean wraps = WRAPPERS.contains(name) || field.getLogicalTypeAnnotation() != null;
      return wraps ? fields.get(0) : fields;
    }
    int number = random.nextInt(40);
    switch (field.asPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> group.add(name, number);
      case INT64 -> group.add(name, (long) number);
      default -> {
        group.add(name, "text " + number);
        return "text " + number;
      }
    }
    return (long) number;
  }

  private record Page(int entries, String hex) {}

  /** A file of one repeated INT32. */
  private void writePages(long rows, long entries, Encoding levels, Page... pages)
      throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write("PAR1".getBytes(US_ASCII));
    for (Page page : pages) {
      byte[] body = HexFormat.of().parseHex(page.hex.replace(" ", ""));
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, body.length, body.length)
              .setData_page_header(
                  new DataPageHeader(page.entries, Encoding.PLAIN, levels, levels)),
          file);
      file.write(body);
    }
    int end = file.size();
    org.apache.parquet.format.Type type = org.apache.parquet.format.Type.INT32;
    ColumnMetaData chunk =
        new ColumnMetaData(
            type,
            List.of(Encoding.PLAIN),
            List.of("n"),
            CompressionCodec.UNCOMPRESSED,
            entries,
            end - 4,
            end - 4,
            4);
    Util.writeFileMetaData(
        new FileMetaData(
            1,
            List.of(
                new SchemaElement("m").setNum_children(1),
                new SchemaElement("n")
                    .setType(type)
                    .setRepetition_type(FieldRepetitionType.REPEATED)),
            rows,
            List.of(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), end, rows))),
        file);
    file.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(file.size() - end).array());
    file.write("PAR1".getBytes(US_ASCII));
    Files.write(folder.resolve("a.parquet"), file.toByteArray());
  }
}
