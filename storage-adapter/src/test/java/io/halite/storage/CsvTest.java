package io.halite.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.halite.engine.expr.TextForms;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends StorageFixture {
  private static final List<List<Object>> TOWNS =
      List.of(List.of(1L, "Å"), Arrays.asList(2L, null));

  private ExternalTable csv(String content) throws IOException {
    return csv(content, Map.of());
  }

  private ExternalTable csv(String content, Map<String, String> options) throws IOException {
    write("a.csv", content);
    return infer(FileFormat.CSV, "a.csv", options);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,town\n1,Å\n2,\n",
        "id,town\n1,Å\n2,",
        "\uFEFF\"id\",town\r\n1,Å\r\n2,\"\"\r\n",
        "id,town\r1,Å\r2,\r",
        "\nid,town\n\n1,Å\n  \n2,\n\n\n",
        "id;town\n1;Å\n2;\n",
        "id\ttown\n1\tÅ\n2\t\n",
        "id| town \n 1 |Å\n2|\n",
        "id, town\n1, \"Å\"\n2, \n",
        "id,town\r\n1,Å\n2,\r",
        "id,town,\n1,Å,\n2,,\n",
        "id,town\n1,Å\n,\n2,\n,\n , \n",
        "sep=;\r\nid;town\r\n1;Å\r\n2;\r\n",
        "Towns\nid,town\n1,Å\n2,\n",
        "Towns, by id\n\nid;town\n1;Å\n2;\n",
        "Towns,\n,\nid,town\n1,Å\n2,\n",
        "# The \"towns\" of 5\" maps\nid,town\n1,Å\n2,\n"
      })
  void readsTheSameTableHoweverItWasSaved(String content) throws IOException {
    ExternalTable table = csv(content);
    assertThat(describe(table)).containsExactly("id BIGINT", "town VARCHAR");
    assertThat(rows(table)).isEqualTo(TOWNS);
  }

  @Test
  void readsOtherEncodingsAndGzip() throws IOException {
    String content = "id,town\n1,Å\n2,\n";
    Path file = Files.write(folder.resolve("a.csv"), ("\uFEFF" + content).getBytes(UTF_16LE));
    assertThat(rows(infer(FileFormat.CSV, "a.csv", Map.of()))).isEqualTo(TOWNS);
    Files.write(file, content.getBytes(ISO_8859_1));
    assertFails(() -> infer(FileFormat.CSV, "a.csv", Map.of()), "22021", "line 2, column 2");
    assertThat(rows(infer(FileFormat.CSV, "a.csv", Map.of("encoding", "latin1")))).isEqualTo(TOWNS);
    try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(file))) {
      zipped.write(content.getBytes(UTF_8));
    }
    assertThat(rows(infer(FileFormat.CSV, "a.csv", Map.of()))).isEqualTo(TOWNS);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20));
    assertFails(() -> infer(FileFormat.CSV, "a.csv", Map.of()), "22P04", "a.csv", "truncated");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Towns\nid,town\n1,Å\n", "Towns, 2024\nid;a;b\n1;Å;x\n", "a\n\nid,Å\n1,x\n"})
  void badByteBelowATitleIsNotBlamedOnTheLayout(String content) throws IOException {
    Files.write(folder.resolve("a.csv"), content.getBytes(ISO_8859_1));
    assertFails(() -> infer(FileFormat.CSV, "a.csv", Map.of()), "22021", "a.csv, line 3", "UTF-8");
  }

  @ParameterizedTest
  @CsvSource({"§,\",NA", "→,\",NA", ";,Ã,NA", ";,“,NA", ";,\",—", ";,\",Ã©", ";,\",NA"})
  void anyCharacterMayBeSyntaxOrText(String delimiter, String quote, String nullText)
      throws IOException {
    String content =
        "Städte\nnº|名前\n1|ç†é\n2|'é''|\n😀'\n3|?\n4|é\n"
            .replace("|", delimiter)
            .replace("'", quote)
            .replace("?", nullText);
    Map<String, String> options =
        Map.of("delimiter", delimiter, "quote", quote, "null", nullText, "skip", "1");
    for (String trim : List.of("false", "true")) {
      Map<String, String> all = new HashMap<>(options);
      all.put("trim", trim);
      ExternalTable table = csv(content, all);
      assertThat(describe(table)).containsExactly("nº BIGINT", "名前 VARCHAR");
      assertThat(rows(table))
          .containsExactly(
              List.of(1L, "ç†é"),
              List.of(2L, "é" + quote + delimiter + "\n😀"),
              Arrays.asList(3L, null),
              List.of(4L, "é"));
    }
  }

  @Test
  void followsItsOptions() throws IOException {
    Map<String, String> options =
        Map.of("header", "false", "delimiter", "::", "null", "NA", "skip", "1", "quote", "'");
    ExternalTable table = csv("Towns, by id\n1::'Å'\n2::NA\n", options);
    assertThat(describe(table)).containsExactly("column0 BIGINT", "column1 VARCHAR");
    assertThat(rows(table)).isEqualTo(TOWNS);
    String bare = "id\ttitle\n1\t\"Go\" West\n";
    assertFails(() -> csv(bare), "22P04", "line 2, column 2", "quote ''");
    assertThat(rows(csv(bare, Map.of("quote", "")))).containsExactly(List.of(1L, "\"Go\" West"));
    assertFails(() -> csv("a\n", Map.of("heder", "true")), "22023", "did you mean \"header\"");
    assertFails(() -> csv("a\n", Map.of("header", "maybe")), "22023", "'maybe'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1;-20;0                                    | BIGINT
          1;2.5;.5;1e-3;1.0E10;NaN                   | DOUBLE
          0.30000000000000004;1.000000000000000056e-01 | DOUBLE
          7;007                                      | VARCHAR
          1.5;0E0                                    | VARCHAR
          +4930123                                   | VARCHAR
          Nan;Inf                                    | VARCHAR
          1.0e999                                    | VARCHAR
          1;99999999999999999999                     | DECIMAL(38,0)
          0.5;9007199254740993                       | DECIMAL(38,1)
          1000000000000000000000000000000000000000   | VARCHAR
          true;FALSE                                 | BOOLEAN
          true;1                                     | VARCHAR
          2024-02-29                                 | DATE
          2024/02/29                                 | DATE
          2023-02-29                                 | VARCHAR
          31/31/2024                                 | VARCHAR
          192.168.100.200;10.100.200.250             | VARCHAR
          1.2.10;1.10.12                             | VARCHAR
          12;-007                                    | VARCHAR
          1.5;2.5;00.5                               | VARCHAR
          1.5;2.5;1.                                 | DOUBLE
          2024-02-29;2024-03-01T10:00:00.25          | TIMESTAMP
          2024-03-01 10:00:00.123456789              | VARCHAR
          2024-03-01 10:00:00+05:45                  | TIMESTAMP WITH TIME ZONE
          10:00:00                                   | TIME
          """)
  void infersATypeThatDamagesNoValue(String values, String type) throws IOException {
    ExternalTable table = csv("a\n" + values.replace(';', '\n'));
    assertThat(describe(table)).containsExactly("a " + type);
    assertThat(rows(table)).hasSize(values.split(";", -1).length);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2024   | 31/01/2024          | DATE      | 2024-02-01
          1/2/2024     | 1/31/2024           | DATE      | 2024-01-02
          01.02.2024   | 03.04.2024          | DATE      | 2024-02-01
          1 Feb 2024   | 03-APR-2024         | DATE      | 2024-02-01
          Feb 1, 2024  | September 30, 2024  | DATE      | 2024-02-01
          2024/2/1     | 2024/12/31          | DATE      | 2024-02-01
          2/1/2024 12:05 AM | 1/31/2024 1:00:01 PM | TIMESTAMP | 2024-02-01 00:05:00
          1,234        | 12,5                | DOUBLE    | 1.234
          1.234,5      | 12                  | DOUBLE    | 1234.5
          1\u00A0234,5 | -0,25              | DOUBLE    | 1234.5
          1,234        | 1,234.5             | DOUBLE    | 1234.0
          1,234        | 1,234,567           | BIGINT    | 1234
          """)
  void readsOtherSpellingsThatCanMeanOneThing(
      String first, String second, String type, String value) throws IOException {
    ExternalTable table = csv("id;a\n1;" + first + "\n2;" + second + "\n");
    assertThat(describe(table)).containsExactly("id BIGINT", "a " + type);
    assertThat(TextForms.format(rows(table).get(0).get(1), table.columns().get(1).type()))
        .isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2024 | date_order        | dmy      | 2024-02-01
          01/02/2024 | date_order        | mdy      | 2024-01-02
          01/02/2024 | date_order        | none     | 01/02/2024
          1/31/24    | dateformat        | %m/%d/%y | 2024-01-31
          1,234      | decimal_separator | ,        | 1.234
          1,234      | thousands         | ,        | 1234
          1,234      | decimal_separator | .        | 1,234
          """)
  void asksWhereASpellingCanMeanTwoThings(String text, String option, String setting, String value)
      throws IOException {
    String content = "id;a\n1;" + text + "\n";
    assertFails(() -> csv(content), "22P04", "a.csv", "column \"a\"", text, option);
    ExternalTable table = csv(content, Map.of(option, setting));
    assertThat(TextForms.format(rows(table).get(0).get(1), table.columns().get(1).type()))
        .isEqualTo(value);
  }

  @Test
  void laterFilesAreReadAsTheFirstOnesWereOrRefused() throws IOException {
    ExternalTable table = csv("n,day\n1,31/01/2024\n");
    write("a.csv", "n,day\n2.0,01/02/2024\n");
    assertThat(rows(table)).containsExactly(List.of(2L, LocalDate.of(2024, 2, 1).toEpochDay()));
    write("a.csv", "n,born\n2,01/02/2024\n");
    assertThat(rows(table)).containsExactly(Arrays.asList(2L, null));
    write("a.csv", "n,day\n1.5,01/02/2024\n");
    assertFails(() -> rows(table), "22P02", "line 2, column \"n\"", "rounding");
    write("a.csv", "n,day\n1,2024-02-01 10:00\n");
    assertFails(() -> rows(table), "22007", "losing its time");
    write("a.csv", "n,day\n1,31/01/24\n");
    assertFails(() -> rows(table), "22007", "dateformat");
  }

  @Test
  void totalRowIsNotSummedTwice() throws IOException {
    String content = "id,town\n1,Å\n2,\nTotal\u3000,\n";
    assertFails(() -> csv(content), "22P04", "line 4", "totals 'skip'");
    assertThat(rows(csv(content, Map.of("totals", "skip")))).isEqualTo(TOWNS);
    assertThat(rows(csv(content, Map.of("totals", "keep")))).hasSize(3);
  }

  @Test
  void tellsEmptyTextAndRowsOfNullsWhereAsked() throws IOException {
    String content = "a,b\nx,\"\"\n,\n";
    assertThat(rows(csv(content, Map.of("allow_quoted_nulls", "false", "blank_rows", "keep"))))
        .containsExactly(List.of("x", ""), Arrays.asList(null, null));
    String typed = "n,day\n1,2024-01-31\n\"\",\"\"\n";
    assertThat(describe(csv(typed))).containsExactly("n BIGINT", "day DATE");
    assertThat(rows(csv(typed, Map.of("allow_quoted_nulls", "false"))))
        .containsExactly(List.of("1", "2024-01-31"), List.of("", ""));
    assertThat(rows(csv("a\nx;y\nz\nw\n")))
        .containsExactly(List.of("x;y"), List.of("z"), List.of("w"));
    assertFails(() -> csv("a\nx;y\nz;w\n"), "22P04", "delimiter", "skip");
  }

  @ParameterizedTest
  @ValueSource(strings = {"airports.csv", "birdstrikes.csv"})
  void agreesWithDuckDbOnRealFiles(String name) throws SQLException {
    Path file = Path.of("../../shared/workloads/flights", name).toAbsolutePath().normalize();
    Assumptions.assumeTrue(Files.exists(file), "the shared workloads are absent");
    ExternalTable table = infer(FileFormat.CSV, file.toString(), Map.of());
    assertSameRows(rows(table), duckRows(table.columns(), "'" + file + "'"));
  }

  @Test
  void lateSurpriseWidensTheColumn() throws IOException {
    ExternalTable table = csv("a,b\n" + "1,2\n".repeat(100_000) + "1.5,x\n");
    assertThat(describe(table)).containsExactly("a DOUBLE", "b VARCHAR");
    assertThat(rows(table).get(100_000)).containsExactly(1.5, "x");
  }

  @Test
  void agreesWithDuckDbOnWhatItWrites() throws Exception {
    Path file = folder.resolve("a.csv");
    duck(
        """
        COPY (SELECT nullif(i, 3) AS n, i / 7 AS x, i % 2 = 0 AS b, DATE '2020-01-01' + i::INT AS d,
          make_timestamp(i * 999999) AS t, 'a,"b"' || chr(10) || i AS s FROM range(3000) t(i)) TO 'FILE'
        """
            .replace("FILE", file.toString()));
    ExternalTable table = infer(FileFormat.CSV, "a.csv", Map.of());
    assertThat(describe(table))
        .containsExactly("n BIGINT", "x DOUBLE", "b BOOLEAN", "d DATE", "t TIMESTAMP", "s VARCHAR");
    assertSameRows(rows(table), duckRows(table.columns(), "'" + file + "'"));
  }

  @Test
  void rowIsNotSilentlyTakenForAHeader() throws IOException {
    assertFails(() -> csv("1,Å\n2,\n"), "22P04", "looks like a row", "header 'false'");
    List<Column> columns = infer(FileFormat.CSV, "a.csv", Map.of("header", "false")).columns();
    assertFails(() -> rows(declare(FileFormat.CSV, "a.csv", Map.of(), columns)), "22P04", "header");
    assertThat(describe(csv("town,2024\nÅ,5\n", Map.of("header", "true"))))
        .containsExactly("town VARCHAR", "2024 BIGINT");
    assertThat(describe(csv("y\ntrue\n"))).containsExactly("y BOOLEAN");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",0\nname,Bob\nage,31\n",
        "\"\",\"x\"\n\"a\",\"n/a\"\n\"b\",1\n",
        ",a,b\r\r\nx,y,z\r\r\np,q,r\r\r\n"
      })
  void headerWithAnUnnamedIndexIsNotSilentlyTakenForATitle(String content) throws IOException {
    assertFails(() -> csv(content), "22P04", "a.csv", "could be line 1", "header 'true'", "skip");
    assertThat(rows(csv(content, Map.of("header", "true")))).hasSize(2);
    assertThat(rows(csv(content, Map.of("skip", content.contains("\r") ? "2" : "1")))).hasSize(1);
  }

  @Test
  void fileOfOnlyNullsAndNoHeaderKeepsItsRows() throws IOException {
    List<Column> two = List.of(new Column("a", DataType.INTEGER), new Column("b", DataType.DATE));
    Map<String, String> options = Map.of("header", "false", "skip", "1");
    write("a.csv", "title\n\"\",\n\n\"\",\n");
    assertThat(rows(declare(FileFormat.CSV, "a.csv", options, two))).hasSize(2);
    write("a.csv", "title\n\n\n\n");
    assertThat(rows(declare(FileFormat.CSV, "a.csv", options, two))).isEmpty();
    assertThat(rows(declare(FileFormat.CSV, "a.csv", options, two.subList(0, 1)))).hasSize(3);
  }

  @Test
  void numbersAreDatesOnlyIfAllFitThePattern() throws IOException {
    String content = "day,id\n01022024,31012024\n31012024,99999999\n";
    assertThat(describe(csv(content, Map.of("dateformat", "%d%m%Y"))))
        .containsExactly("day DATE", "id BIGINT");
  }

  @Test
  void pointsPutTheMonthFirstWhereThatIsSaid() throws IOException {
    assertThat(rows(csv("day\n01.02.2024\n", Map.of("date_order", "mdy"))))
        .containsExactly(List.of(LocalDate.of(2024, 1, 2).toEpochDay()));
  }

  @Test
  void readsParallelZstandardAndNamesOtherCompressions() throws IOException {
    byte[] skippable = HexFormat.of().parseHex("502a4d180400000000000000");
    byte[] frame = Zstd.compress("id,town\n1,Å\n2,\n".getBytes(UTF_8));
    Path file = Files.write(folder.resolve("a.csv"), Bytes.concat(skippable, frame));
    assertThat(rows(infer(FileFormat.CSV, "a.csv", Map.of()))).isEqualTo(TOWNS);
    Files.write(file, HexFormat.of().parseHex("fd377a585a000004e6d6b446"));
    assertFails(() -> infer(FileFormat.CSV, "a.csv", Map.of()), "0A000", "a.csv", "xz");
    assertFails(() -> csv("BZh91AY&SY\n"), "0A000", "a.csv", "bzip2");
  }

  @Test
  void blankLineInOneColumnIsNull() throws IOException {
    assertThat(rows(csv("a\n1\n\n2\n")))
        .containsExactly(List.of(1L), Arrays.asList((Object) null), List.of(2L));
  }

  @Test
  void makesNamesDistinct() throws IOException {
    assertThat(describe(csv("a,A,,a_1\n")))
        .containsExactly("a VARCHAR", "A_2 VARCHAR", "column2 VARCHAR", "a_1 VARCHAR");
  }

  @Test
  void filesMayOrderTheirColumnsDifferently() throws IOException {
    write("t/1.csv", "id,town\n1,Å\n");
    write("t/2.csv", "ID\n2\n");
    write("t/3.csv", "town,id\nB,3\n");
    write("t/4.csv", "");
    assertThat(rows(infer(FileFormat.CSV, "t", Map.of())))
        .containsExactly(TOWNS.get(0), TOWNS.get(1), List.of(3L, "B"));
  }

  @Test
  void declaredColumnsReplaceTheHeader() throws IOException {
    List<Column> columns =
        List.of(new Column("n", DataType.INTEGER), new Column("name", DataType.VARCHAR));
    ExternalTable table = declare(FileFormat.CSV, "a.csv", Map.of(), columns);
    write("a.csv", "id,town\n1,Å\n2,\n");
    assertThat(rows(table)).isEqualTo(TOWNS);
    write("a.csv", "id,town\n1,\"two\nlines\"\nx,\n");
    assertFails(() -> rows(table), "22P02", "a.csv, line 4, column \"n\"", "'x'");
    write("a.csv", "p,q,r\n1,2,3\n");
    assertFails(() -> rows(table), "22P04", "the table has 2 columns and the file has 3");
  }

  @Test
  void malformedFilesNameTheLine() {
    assertFails(
        () -> csv("a,b\n1,2\n3\n"), "22P04", "a.csv", "line 3, column 2", "1 field", "truncated");
    assertFails(() -> csv("a,b\n1,\"open\n2,3\n"), "22P04", "line 2, column 2", "never closed");
    assertFails(() -> csv("a,b\n1,\"x\"y\n"), "22P04", "a.csv, line 2, column 2", "closing quote");
    assertFails(() -> csv("a;b,c\n1;2,3\n"), "22P04", "delimiter");
    assertFails(() -> csv("Report,,\na,b,c\nx,y,z\n"), "22P04", "title", "skip");
    assertFails(() -> csv(""), "22P04", "is empty");
  }
}
