package io.halite.storage;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.TextForms;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends StorageFixture {
  private static final List<List<Object>> TOWNS =
      List.of(List.of(1L, "Å"), Arrays.asList(2L, null));

  /** Single quotes stand for double ones. */
  private ExternalTable json(String content) throws IOException {
    write("a.json", content.replace('\'', '"'));
    return infer(FileFormat.JSON, "a.json", Map.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':1,'town':'Å'}\n{'id':2,'town':null}\n",
        "\uFEFF{'id':1,'town':'\\u00c5'}\r\n  \r\n{'town':null,'ID':2}",
        "{'id':1,'town':'Å'}\r{'id':2}\r\r",
        "[{'id':1,'town':'Å'},{'id':2}]",
        "// Towns\n[\n {\n  'id': 1,\n  'town': 'Å',\n },\n {'id': 2},\n]\n",
        "{\n 'id': 1,\n 'town': 'Å'\n}{'id':2}"
      })
  void readsTheSameTableHoweverItWasSaved(String content) throws IOException {
    ExternalTable table = json(content);
    assertThat(describe(table)).containsExactly("id BIGINT", "town VARCHAR");
    assertThat(rows(table)).isEqualTo(TOWNS);
  }

  /** The reader expects each key to be followed by the one that followed it last. */
  @Test
  void keysMayChangeTheirOrderInAnyRow() throws IOException {
    List<String> keys = List.of("a", "ab", "a\\'", "b", "\\u00e9");
    Random random = new Random(1);
    List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4));
    StringBuilder text = new StringBuilder();
    List<List<Object>> expected = new ArrayList<>();
    for (int row = 0; row < 2000; row++) {
      if (row > 0 && random.nextInt(4) == 0) {
        Collections.shuffle(order, random);
      }
      Object[] values = new Object[keys.size()];
      StringJoiner fields = new StringJoiner(",", "{", row % 7 == 0 ? ",}" : "}");
      for (int key : order.subList(0, row == 0 ? 5 : 1 + random.nextInt(5))) {
        values[key] = random.nextLong(-99, 99);
        fields.add("'" + keys.get(key) + (row % 3 == 0 ? "' : " : "':") + values[key]);
      }
      text.append(fields).append('\n');
      expected.add(Arrays.asList(values));
    }
    assertThat(rows(json(text.toString()))).isEqualTo(expected);
  }

  @Test
  void readsCompressedAndWideFilesOfAFolder() throws IOException {
    write("t/notes.csv.gz", "no");
    try (OutputStream zipped =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("t/1.jsonl.gz")))) {
      zipped.write("\uFEFF{\"id\":1,\"town\":\"Å\"}".getBytes(UTF_16LE));
    }
    write("t/2.NDJSON", "{\"id\":2}");
    write("t/3.json", "");
    assertThat(rows(infer(FileFormat.JSON, "t", Map.of()))).isEqualTo(TOWNS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1                      | 1E5             | DOUBLE              | 1.0
          1.5                    | NaN             | DOUBLE              | 1.5
          99999999999999999999   | 1               | DECIMAL(38,0)       | 99999999999999999999
          0.12345678901234567891 | 1               | DECIMAL(38,20)      | 0.12345678901234567891
          1e999                  | 1               | VARCHAR             | 1e999
          '007'                  | '8'             | VARCHAR             | 007
          1.50                   | 'n/a'           | VARCHAR             | 1.50
          'true'                 | 'false'         | VARCHAR             | true
          true                   | null            | BOOLEAN             | true
          '2024-01-31'           | ''              | VARCHAR             | 2024-01-31
          '01/02/2024'           | '31/01/2024'    | DATE                | 2024-02-01
          '2024-01-31T10:00:00+0530' | null        | TIMESTAMP WITH TIME ZONE | 2024-01-31 04:30:00+00
          [1,null]               | [2.5]           | DOUBLE ARRAY        | [1.0, NULL]
          []                     | null            | VARCHAR ARRAY       | []
          {'x':[1.10,{}]}        | 5               | VARCHAR             | {"x":[1.10,{}]}
          [1,[2]]                | []              | VARCHAR ARRAY       | [1, '[2]']
          {'x':1}                | {'y':[true]}    | ROW(x BIGINT, y BOOLEAN ARRAY) | {'x': 1, 'y': NULL}
          {'k':1,'K':2}          | {'z':3}         | MAP<VARCHAR, BIGINT> | {k=1, K=2}
          {}                     | {}              | MAP<VARCHAR, VARCHAR> | {}
          """)
  void infersATypeThatDamagesNoValue(String first, String second, String type, String value)
      throws IOException {
    ExternalTable table = json("{'a':" + first + "}\n{'a':" + second + "}");
    assertThat(describe(table)).containsExactly("a " + type);
    assertThat(TextForms.format(rows(table).get(0).get(0), table.columns().get(0).type()))
        .isEqualTo(value);
  }

  @Test
  void objectsKeyedByDataAreMaps() throws IOException {
    ExternalTable table =
        json(
            IntStream.range(0, 300)
                .mapToObj(i -> "{'a':{'user" + i + "':" + i + "}}")
                .collect(Collectors.joining("\n")));
    assertThat(describe(table)).containsExactly("a MAP<VARCHAR, BIGINT>");
    assertThat(rows(table).get(299)).containsExactly(List.of(List.of("user299", 299L)));
  }

  @Test
  void valueThatDoesNotFitFailsOnlyItsOwnRow() throws IOException {
    ExternalTable table = json("{'a':[1],'b':1}");
    write("a.json", "{\"a\":[2],\"b\":2,\"c\":{}}\n {\"a\":[3,\"x\"],\"b\":{}}");
    assertFails(() -> rows(table), "22P02", "a.json, line 2, character 2, column \"a\"", "'x'");
    assertThat(scan(source(table), Map.of(), Execution.singleThreaded(), row -> row == 0))
        .containsExactly(List.of(List.of(2L), 2L));
  }

  @Test
  void malformedFilesNameThePlace() {
    assertFails(() -> json("{'a':1}\n{'a':x}"), "22P04", "a.json, line 2, character", "'x'");
    assertFails(() -> json("{'a':1}\n{'a':[1,"), "22P04", "line 2", "truncated");
    assertFails(() -> json("[1,2]"), "22P04", "must be a JSON object");
    assertFails(() -> json("{'a':1,'A':2}"), "22P04", "'A' twice");
    assertFails(() -> json("{'a':'\\ud800'}"), "22021", "surrogate");
    assertFails(() -> json("{'a':" + "[".repeat(100_000)), "54000", "nesting depth", "64");
    assertFails(() -> json("[]"), "22P04", "is empty");
  }
}
