package io.halite.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelJsonTest {
  private static final String EVERY_KEY =
      """
      {
        "name": "sales", "fact": "raw.fact", "fact_as": "f",  // a comment
        "joins": [{"table": "shop", "as": "s", "type": "LEFT", "on": "f.shop_id = s.id"}],
        "filter": "status <> 'void' /* kept */", "time_zone": "Asia/Kolkata",
        "partition": {"column": "sold_on", "format": "yyyyMMdd", "segment": "year"},
        "computed_columns": {"net": "amount - tax"},
        "measures": {"revenue": "SUM(net)", "buyers": "COUNT(DISTINCT buyer)"},
        "aggregation_groups": [{
          "includes": ["s.country", "s.city", "brand", "size", "channel"], "measures": ["revenue"],
          "mandatory": ["channel"], "hierarchies": [["s.country", "s.city"]],
          "joints": [["brand", "size"]], "dim_cap": 2, "shard_by": ["brand"], "partition_by": []}],
        "dim_cap": 3, "base_index": true, "exclude": [["channel", "s.country"]],
        "indexes": [{"dimensions": ["brand", "s.city"], "measures": [], "sort_by": ["s.city"]}]
      }
      """;

  @Test
  void readsEveryKeyAndWritesItBack(@TempDir Path folder) throws IOException {
    ModelDefinition model =
        ModelJson.read(Files.writeString(folder.resolve("m.json"), "\uFEFF" + EVERY_KEY));

    assertThat(model.fact()).isEqualTo(new TableName("raw", "fact"));
    assertThat(model.joins())
        .containsExactly(new Join(TableName.of("shop"), "s", JoinType.LEFT, "f.shop_id = s.id"));
    assertThat(model.filter()).endsWith("/* kept */");
    assertThat(model.measures().keySet()).containsExactly("revenue", "buyers");
    assertThat(ModelJson.parse(ModelJson.write(model))).isEqualTo(model);
  }

  @Test
  void anUnreadableFileIsNamed(@TempDir Path folder) throws IOException {
    assertThatThrownBy(() -> ModelJson.read(folder.resolve("absent.json")))
        .hasMessageContaining("absent.json does not exist");
    Path empty = Files.createFile(folder.resolve("empty.json"));
    assertThatThrownBy(() -> ModelJson.read(empty))
        .hasMessageContaining("empty.json: an object is required");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'mesures': {}                  | 42P17 | unknown key "mesures"; did you mean "measures"?
          'indexes': [{'colour': 1}]     | 42P17 | indexes[0].colour: unknown key "colour"; the keys
          'joins': [{'table': 't'}]      | 42P17 | joins[0].on: a string is required
          'joins': [{'table': 'F'}]      | 42P17 | joins[0]: two tables are called "F"
          'joins': [{'table': 'a.b.c'}]  | 42P17 | joins[0].table: expected table or schema.table
          'joins': [{'table': 't', 'type': 'right'}] | 42P17 | "right" is not one of inner, left
          'joins': {}                    | 42P17 | joins: expected an array, not an object
          'exclude': ['a']               | 42P17 | exclude[0]: expected an array, not "a"
          'dim_cap': 0                   | 42P17 | dim_cap: expected a whole number above zero
          'base_index': 'yes'            | 42P17 | base_index: expected true or false
          'filter': ' '                  | 42P17 | filter: the string is empty
          'time_zone': 'Europe/Pariss'   | 42P17 | did you mean "Europe/Paris"?
          'measures': {'a': 'x', 'A': 'y'} | 42P17 | measures.A: the name is used twice
          'name': 'again'                | 42601 | Duplicate field 'name'
          'joins': [                     | 42601 | invalid JSON at line 1, column 38
          'filter': 'a'} {               | 42601 | Trailing token
          'indexes': [{'columns': ['a'], 'measures': []}] | 42P17 | indexes[0].measures: an aggregate index has
          """)
  void refusesWithThePlaceAndTheReason(String keys, String state, String message) {
    String json = ("{'name': 'm', 'fact': 'f', " + keys + "}").replace('\'', '"');
    assertThatThrownBy(() -> ModelJson.parse(json))
        .hasMessageContaining(message)
        .hasMessageNotContaining("jackson")
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code().sqlState()).isEqualTo(state));
  }
}
