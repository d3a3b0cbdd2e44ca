package io.halite.connector;

import static io.halite.connector.OrcFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.orc.CompressionKind;
import org.apache.orc.TypeDescription;
import org.junit.jupiter.api.Test;

class OrcTest extends LakeTest {
  @Test
  void readsEveryType() throws Exception {
    OrcFiles.write(
        folder.resolve("t/a.orc"),
        "struct<b:boolean,y:tinyint,s:smallint,i:int,l:bigint,f:float,d:double,m:decimal(9,2),"
            + "w:decimal(38,4),t:string,c:char(5),v:varchar(5),x:binary,day:date,at:timestamp,"
            + "z:timestamp with local time zone,a:array<int>,p:map<string,int>,r:struct<n:int,e:array<string>>>",
        List.of(
            row(
                true,
                -128,
                300,
                70000,
                Long.MIN_VALUE,
                1.5f,
                -0.25,
                new BigDecimal("-1.50"),
                new BigDecimal("123456789012345678901234.5"),
                "Kraków",
                "ab",
                "",
                "hi",
                LocalDate.of(1500, 3, 1),
                LocalDateTime.parse("1960-05-06T07:08:09.123456789"),
                LocalDateTime.parse("2025-01-02T03:04:05"),
                row(1, null),
                Map.of("k", 2),
                row(null, row("e"))),
            Arrays.asList(new Object[19])));
    create("t");
    assertThat(lake.rows("DESCRIBE t"))
        .map(column -> column.split("\\|", -1)[1])
        .containsExactly(
            "BOOLEAN",
            "TINYINT",
            "SMALLINT",
            "INTEGER",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(9,2)",
            "DECIMAL(38,4)",
            "VARCHAR",
            "VARCHAR",
            "VARCHAR",
            "VARBINARY",
            "DATE",
            "TIMESTAMP",
            "TIMESTAMP WITH TIME ZONE",
            "INTEGER ARRAY",
            "MAP<VARCHAR, INTEGER>",
            "ROW(n INTEGER, e VARCHAR ARRAY)");
    assertThat(lake.rows("SELECT * FROM t"))
        .containsExactly(
            "true|-128|300|70000|-9223372036854775808|1.5|-0.25|-1.50|123456789012345678901234.5000|Kraków|ab||hi"
                + "|1500-03-01|1960-05-06 07:08:09.123456|2025-01-02 03:04:05+00|[1, NULL]|{k=2}|{'n': NULL, 'e': [e]}",
            "null" + "|null".repeat(18));
  }

  @Test
  void filtersKeepTheRowsThatTheyKeepOfTheSameValuesInMemory() throws Exception {
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    List<String> literals = new ArrayList<>();
    for (int id = 0; id < 300; id++) {
      String word = id % 50 < 10 ? null : "w" + (id / 40 + random.nextInt(2));
      List<Object> list = id % 7 == 0 ? null : row(id, null, -id).subList(0, random.nextInt(4));
      rows.add(row(id, word, list));
      literals.add(
          "(%d, %s, %s)"
              .formatted(
                  id, word == null ? null : "'" + word + "'", list == null ? null : list.size())
              .replace("null", "NULL"));
    }
    CompressionKind[] codecs = {CompressionKind.NONE, CompressionKind.ZLIB, CompressionKind.SNAPPY};
    for (int i = 0; i < codecs.length; i++) {
      OrcFiles.write(
          folder.resolve("t/" + i + ".orc"),
          TypeDescription.fromString("struct<id:int,word:string,list:array<int>>"),
          rows.subList(100 * i, 100 * i + 100),
          10,
          codecs[i]);
    }
    create("t");
    lake.run(
        "SET batch_size = 7",
        "CREATE VIEW v (id, word, n) AS VALUES " + String.join(", ", literals));
    for (String filter :
        List.of(
            "TRUE",
            "word IS NULL",
            "word = 'w3'",
            "word > 'w5' AND id % 3 = 0",
            "id BETWEEN 95 AND 104")) {
      assertThat(lake.rows("SELECT id, word, CARDINALITY(list), list[3] FROM t WHERE " + filter))
          .containsExactlyInAnyOrderElementsOf(
              lake.rows("SELECT id, word, n, CASE WHEN n = 3 THEN -id END FROM v WHERE " + filter));
    }
    assertThat(lake.rows("SELECT COUNT(*) FROM t WHERE id BETWEEN 95 AND 104"))
        .containsExactly("10");
    assertThat(lake.last("row_groups_read, row_groups_skipped, files_skipped")).isEqualTo("2|28|1");
  }

  @Test
  void aCubeFollowsFilesWhoseColumnsDiffer() throws Exception {
    OrcFiles.write(folder.resolve("t/k=a/0.orc"), "struct<n:int>", List.of(row(1), row(2)));
    OrcFiles.write(
        folder.resolve("t/k=b/0.orc"),
        "struct<more:string,N:decimal(5,1)>",
        List.of(row("x", new BigDecimal("0.5"))));
    create("t");
    lake.run(
        "CREATE MODEL m AS SELECT SUM(n) FROM t GROUP BY k, more",
        "BUILD MODEL m",
        "CREATE INDEX i ON t (more)");
    String query = "SELECT k, more, SUM(n) FROM t GROUP BY k, more";
    assertThat(lake.rowsBy("index", query)).containsExactlyInAnyOrder("a|null|3.0", "b|x|0.5");
    OrcFiles.write(folder.resolve("t/k=a/1.orc"), "struct<n:bigint>", List.of(row(4)));
    Files.createFile(folder.resolve("t/k=a/empty.orc"));
    assertThat(lake.rowsBy("index\\+source", query))
        .containsExactlyInAnyOrder("a|null|7.0", "b|x|0.5");
    assertThat(lake.rows("SELECT n FROM t WHERE more = 'x'")).containsExactly("0.5");
  }

  @Test
  void namesAFileThatItCannotRead() throws Exception {
    Path whole = OrcFiles.write(folder.resolve("whole.orc"), "struct<n:int>", List.of(row(1)));
    byte[] bytes = Files.readAllBytes(whole);
    Files.write(folder.resolve("cut.orc"), Arrays.copyOf(bytes, bytes.length / 3));
    Files.writeString(folder.resolve("text.orc"), "not a columnar file at all");
    OrcFiles.write(folder.resolve("union.orc"), "struct<u:uniontype<int,string>>", List.of());
    OrcFiles.write(
        folder.resolve("acid.orc"),
        "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,row:struct<n:int>>",
        List.of());
    assertThat(lake.error(definition("cut.orc"))).matches("(22P04|XX001) .*cut.orc.*");
    assertThat(lake.error(definition("text.orc"))).matches("(22P04|XX001) .*text.orc.*not.*ORC.*");
    assertThat(lake.error(definition("union.orc"))).matches("0A000 .*union.orc.*uniontype.*");
    assertThat(lake.error(definition("acid.orc"))).matches("0A000 .*acid.orc.*transactional.*");
    assertThat(lake.error(definition("whole.orc") + " OPTIONS (header 'true')"))
        .contains("remove header");
  }

  private void create(String location) throws Exception {
    lake.run(definition(location));
  }

  private String definition(String location) {
    return "CREATE EXTERNAL TABLE t STORED AS ORC LOCATION '" + folder.resolve(location) + "'";
  }
}
