package io.halite.connector;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.connector.Metastore.Format;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class HiveTextTest extends LakeTest {
  private Metastore hive;

  @BeforeEach
  void link() throws Exception {
    hive = new Metastore(unique());
    lake.run("CREATE SCHEMA h FROM HIVE '" + hive.address() + "'");
  }

  @Test
  void readsOddLinesAsHivesOwnReaderDoes() throws Exception {
    List<String> types =
        List.of(
            "string",
            "tinyint",
            "bigint",
            "boolean",
            "double",
            "decimal(4,1)",
            "char(2)",
            "varchar(3)",
            "string");
    List<String> words =
        List.of(
            "",
            "\\N",
            "1",
            "-7",
            "+3",
            "128",
            "1.5",
            "-.5",
            "2.",
            "1e2",
            "x",
            "TRUE",
            "false",
            "999.95",
            "0.25",
            "a\\,b",
            "ab cd",
            "\"q\"",
            "é",
            "9223372036854775808",
            "-");
    Random random = new Random(1);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      lines.add(
          random
              .ints(random.nextInt(12), 0, words.size())
              .mapToObj(words::get)
              .collect(joining(",")));
    }
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "columns",
            "c0,c1,c2,c3,c4,c5,c6,c7,c8",
            "columns.types",
            String.join(":", types),
            "field.delim",
            ",",
            "escape.delim",
            "\\"));
    LazySimpleSerDe serde = new LazySimpleSerDe();
    serde.initialize(new Configuration(), settings);
    List<String> expected = new ArrayList<>();
    for (String line : lines) {
      List<?> row =
          (List<?>)
              ObjectInspectorUtils.copyToStandardObject(
                  serde.deserialize(new Text(line)),
                  serde.getObjectInspector(),
                  ObjectInspectorCopyOption.JAVA);
      expected.add(row.stream().map(HiveTextTest::text).collect(joining("|")));
    }
    StringBuilder columns = new StringBuilder();
    for (int i = 0; i < types.size(); i++) {
      columns.append("c").append(i).append(' ').append(types.get(i)).append(';');
    }
    Store.LOCAL.put(unique() + "/0", String.join("\n", lines) + "\n");
    create(columns.toString(), "field.delim", ",", "escape.delim", "\\");
    lake.run("SET batch_size = 37");
    List<String> actual =
        lake.rows(
            "SELECT c0, c1, c2, c3, CAST(c4 AS DECIMAL(9, 2)), c5, c6, c7, c8 FROM h.t WHERE c4 IS NULL OR c4 < 1e6");
    assertThat(actual)
        .containsExactlyElementsOf(
            expected.stream().filter(row -> !row.contains("|large|")).toList());
  }

  @Test
  void readsTimesBinaryAndNestedValues() throws Exception {
    Store.LOCAL.put(
        unique() + "/0",
        """
        2025-1-2|2025-01-02 03:04:05.123456789|aGk=|1;\\N;x|a:1;b;a:3|7;p:q
        2025-02-30|soon|\\N|||
        """);
    create(
        "d date; t timestamp; b binary; a array<int>; m map<string,int>; s struct<n:int,l:array<string>>",
        "field.delim",
        "|",
        "colelction.delim",
        ";",
        "mapkey.delim",
        ":");
    assertThat(lake.rows("SELECT * FROM h.t"))
        .containsExactly(
            "2025-01-02|2025-01-02 03:04:05.123456|hi|[1, NULL, NULL]|{a=1, b=NULL}|{'n': 7, 'l': [p, q]}",
            "null|null|null|[]|{}|{'n': NULL, 'l': NULL}");
  }

  @Test
  void skipsHeadersAndFootersOfCompressedFilesInAnotherEncoding() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream text = new GZIPOutputStream(zipped)) {
      text.write("city\tn\r\nOrléans\t1\r\nnone\t2\r\ntotal\t3".getBytes(ISO_8859_1));
    }
    Store.LOCAL.put(unique() + "/0.gz", zipped.toByteArray());
    create(
        "city string; n int",
        "field.delim",
        "9",
        "skip.header.line.count",
        "1",
        "skip.footer.line.count",
        "1",
        "serialization.encoding",
        "ISO-8859-1",
        "serialization.null.format",
        "none");
    assertThat(lake.rows("SELECT * FROM h.t")).containsExactly("Orléans|1", "null|2");
    Store.LOCAL.put(unique() + "/1.gz", Arrays.copyOf(zipped.toByteArray(), 30));
    assertThat(lake.error("SELECT * FROM h.t")).startsWith("22P04").contains("1.gz", "truncated");
  }

  @Test
  void readsWhatHadoopsCodecsWrite() throws Exception {
    for (String name : List.of("bzip2", "deflate", "snappy")) {
      CompressionCodec codec =
          new CompressionCodecFactory(new Configuration()).getCodecByName(name);
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream text = codec.createOutputStream(packed)) {
        text.write((name + "\n").getBytes(UTF_8));
      }
      Store.LOCAL.put(unique() + "/0" + codec.getDefaultExtension(), packed.toByteArray());
    }
    create("codec string");
    assertThat(lake.rows("SELECT * FROM h.t")).containsExactly("bzip2", "deflate", "snappy");
  }

  @Test
  void eachLineOfALargeFileIsInOneSplit() throws Exception {
    // A line starts exactly where the second split does, and another crosses into the third.
    String line = "1\u0001" + "x".repeat(1021) + "\n";
    Store.LOCAL.put(
        unique() + "/0", (line.repeat(8193) + "1\u0001\n" + line.repeat(8200)).getBytes(UTF_8));
    create("n int; filler string");
    assertThat(lake.rows("SELECT COUNT(*), SUM(n) FROM h.t")).containsExactly("16394|16394");
  }

  private void create(String columns, String... parameters) throws Exception {
    hive.createTable("t", columns, "", Format.TEXT, Store.LOCAL.url(unique()), parameters);
  }

  private static String text(Object value) {
    if (value instanceof Double number) {
      return number < 1e6 ? BigDecimal.valueOf(number).setScale(2).toPlainString() : "large";
    }
    if (value instanceof HiveDecimal number) {
      return number.bigDecimalValue().setScale(1).toPlainString();
    }
    return value instanceof HiveChar padded ? padded.getStrippedValue() : String.valueOf(value);
  }
}
