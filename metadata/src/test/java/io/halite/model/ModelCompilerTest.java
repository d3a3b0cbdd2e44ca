package io.halite.model;

import static io.halite.model.Models.compile;
import static io.halite.model.Models.edit;
import static io.halite.model.Models.layouts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.error.HaliteException;
import io.halite.table.TableName;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelCompilerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          11 | {'includes': [0,1,2,3], 'hierarchies': [[1,3]]}
          25 | {'includes': [0,1,2,3,4,5], 'mandatory': [0,1,2]}, \
               {'includes': [2,3,4,5,6,7], 'mandatory': [2,4]}
          12 | {'includes': [0,1,2,3,4], 'hierarchies': [[0,1,2]], 'joints': [[3,4]]}, \
               {'includes': [1,3,4,5,6], 'mandatory': [1], 'joints': [[3,5], [4,6]]}
          """)
  void givesKylinsTotals(int indexes, String groups) {
    DataModel model =
        compile(
            "'base_index': true, 'aggregation_groups': [" + groups.replaceAll("\\d", "'$0'") + "]");
    assertThat(model.indexPlan().indexes()).hasSize(indexes);
  }

  @Test
  void aCapKeepsWideGroupsSmall() {
    String group = group(dimensions(0, 33) + ", 'mandatory': ['d1'], 'dim_cap': 1");
    assertThat(layouts(compile(group))).hasSize(33);
    assertThat(layouts(compile(group + ", 'base_index': true"))).hasSize(34);
    assertThat(layouts(compile(group(dimensions(0, 90)) + ", 'dim_cap': 2")))
        .hasSize(90 + 90 * 89 / 2)
        .contains("d63 d64", "d0 d89");
  }

  @Test
  void aGroupsCapOverridesTheModels() {
    assertThat(layouts(compile(group(dimensions(0, 3) + ", 'dim_cap': 2") + ", 'dim_cap': 1")))
        .containsExactly("d0", "d1", "d2", "d0 d1", "d0 d2", "d1 d2");
  }

  @Test
  void jointsThatShareADimensionActAsOne() {
    assertThat(layouts(compile(group("['a','b','c','d'], 'joints': [['a','b'], ['c','b']]"))))
        .containsExactly("a b c", "d", "a b c d");
  }

  @Test
  void theBaseIndexIsInMergedOrder() {
    assertThat(
            ModelCompiler.mergedOrder(
                List.of(List.of(1, 2, 3), List.of(4, 3), List.of(2, 4), List.of(5, 4))))
        .containsExactly(1, 2, 5, 4, 3);
    DataModel model =
        compile(
            """
            'aggregation_groups': [{'includes': ['a', 'c']}, {'includes': ['b', 'c']}],
            'indexes': [{'dimensions': ['z']}], 'base_index': true
            """);
    assertThat(layouts(model)).endsWith("a b c z");
  }

  @Test
  void anExclusionTakesExactlyOneSet() {
    assertThat(layouts(compile(group("['a','b']") + ", 'exclude': [['F.A']]")))
        .containsExactly("b", "a b");
  }

  @Test
  void aModelWithNoIndexHasTheGrandTotal() {
    DataModel model = compile("");
    assertThat(layouts(model)).containsExactly("");
    assertThat(model.measures()).extracting(Measure::sql).containsExactly("COUNT(*)");
  }

  @Test
  void measuresAreStoredOnceAndAlwaysWithTheRowCount() {
    DataModel model =
        compile(
            """
            'measures': {'total': 'SUM(x)', 'mean': 'AVG(x)', 'top': 'MAX(y)', 'n': 'count(*)'},
            'indexes': [{'dimensions': ['a'], 'measures': ['MEAN']}, {'dimensions': ['a']},
                        {'dimensions': ['a'], 'measures': []}]
            """);
    assertThat(model.measures())
        .extracting(Measure::name)
        .containsExactly("row_count", "total", "COUNT(x)", "top");
    assertThat(model.indexPlan().indexes())
        .extracting(IndexEntity::measures)
        .containsExactly(List.of(0, 1, 2), List.of(0, 1, 2, 3), List.of(0));
  }

  @Test
  void arrangementsOfOneIndexAreItsLayouts() {
    DataModel model =
        compile(
            """
            'indexes': [{'dimensions': ['a','b','c']}, {'dimensions': ['A','b','c']},
              {'dimensions': ['a','b','c'], 'sort_by': ['b'], 'partition_by': ['c']},
              {'dimensions': ['a','b','c'], 'shard_by': ['b']}]
            """);
    assertThat(model.indexPlan().indexes()).hasSize(1);
    assertThat(layouts(model)).containsExactly("a b c", "c b a", "a b c");
    assertThat(model.indexPlan().layoutIds()).containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void aGroupShardsOnlyTheLayoutsThatHaveTheColumns() {
    DataModel model = compile(group("['a','b'], 'shard_by': ['b']"));
    assertThat(model.indexPlan().layouts())
        .extracting(layout -> Models.names(model, layout.shardBy()))
        .containsExactly("", "b", "b");
  }

  @Test
  void idsSurviveEditsAndAreNeverUsedTwice() {
    DataModel first = compile("'indexes': [{'dimensions': ['a','b']}, {'dimensions': ['c']}]");
    DataModel second =
        edit(first, "'indexes': [{'dimensions': ['b','a']}, {'dimensions': ['f.A','B']}]");
    DataModel third = edit(second, "'indexes': [{'dimensions': ['c']}, {'dimensions': ['a','b']}]");
    DataModel fourth = edit(third, "'indexes': [{'dimensions': ['b','a']}]");

    assertThat(first.indexPlan().layoutIds()).containsExactlyInAnyOrder(1L, 10_001L);
    assertThat(second.indexPlan().layoutIds()).containsExactlyInAnyOrder(1L, 2L);
    assertThat(third.indexPlan().layoutIds()).containsExactlyInAnyOrder(1L, 20_001L);
    assertThat(third.dimensions()).extracting(Dimension::id).containsExactly(3, 0, 1);
    assertThat(fourth.indexPlan().layoutIds()).containsExactly(3L);
    assertThat(fourth.id()).isEqualTo(first.id());
  }

  @Test
  void renamingOrReorderingMeasuresChangesNoIndex() {
    DataModel first = compile("'measures': {'s': 'SUM(x)', 'm': 'MIN(x)'}");
    DataModel second = edit(first, "'measures': {'least': 'min(x)', 's': 'SUM(x)'}");
    assertThat(second.indexPlan()).isEqualTo(first.indexPlan());
    assertThat(second.measure(2).name()).isEqualTo("least");
  }

  @Test
  void theShortFormIsOneGroup() {
    ShortForm form = new ShortForm("m", TableName.of("f"), "x");
    form.measure(null, "SUM(a)");
    form.mandatory("day");
    form.rollup(List.of(List.of("country", "code"), List.of("city")));
    form.cube(List.of(List.of("brand", "size")));
    ModelDefinition definition = form.build(null, null, ModelDefinition.DEFAULT_ZONE);

    assertThat(layouts(Models.compile(definition, null)))
        .containsExactly(
            "day",
            "day country code",
            "day country code city",
            "day brand size",
            "day country code brand size",
            "day country code city brand size");
    assertThat(ModelJson.parse(ModelJson.write(definition))).isEqualTo(definition);
  }

  @Test
  void tooManyIndexesAreRefusedWithTheCountAndTheRemedy() {
    assertThat(layouts(compile(group(dimensions(0, 13) + ", 'mandatory': ['d0']")))).hasSize(4096);
    assertRefused(group(dimensions(0, 13)), "54000", "aggregation_groups[0]", "8,191", "dim_cap");
    assertRefused(group(dimensions(0, 70)), "54000", "1,180,591,620,717,411,303,423");
    String star = IntStream.range(1, 40).mapToObj(i -> "['d0','d" + i + "']").collect(joining(","));
    assertRefused(
        group(dimensions(0, 40) + ", 'hierarchies': [" + star + "]"), "54000", "at least");
    String groups =
        IntStream.range(0, 11)
            .mapToObj(i -> "{'includes': " + dimensions(12 * i, 12 * i + 12) + "}")
            .collect(joining(", "));
    assertRefused("'aggregation_groups': [" + groups + "]", "54000", "45,045", "40,960");
  }

  @Test
  void aBadModelIsRefusedWithThePlaceAndTheReason() {
    assertRefused(
        group("['a', 'nowhere']"), "42703", "model \"m\"", "dimension nowhere: column nowhere");
    assertRefused(group("[]"), "42P17", "includes: a group needs a dimension");
    assertRefused(
        group("['city'], 'joints': [['city', 'citi']]"),
        "42P17",
        "aggregation_groups[0].joints[0][1]",
        "did you mean \"city\"");
    assertRefused(
        "'indexes': [{'dimensions': ['a'], 'shard_by': ['b']}]", "42P17", "indexes[0].shard_by[0]");
    assertRefused(
        "'measures': {'total': 'SUM(x)'}, " + group("['a'], 'measures': ['totl']"),
        "42704",
        "did you mean \"total\"");
    assertRefused(group("['a']") + ", 'exclude': [['b']]", "42P17", "exclude[0][0]");
    assertRefused(group("['a']") + ", 'exclude': [['a']]", "42P17", "no index");
  }

  private static void assertRefused(String keys, String state, String... parts) {
    assertThatThrownBy(() -> compile(keys))
        .hasMessageContainingAll(parts)
        .isInstanceOfSatisfying(
            HaliteException.class, e -> assertThat(e.code().sqlState()).isEqualTo(state));
  }

  private static String group(String includesAndRules) {
    return "'aggregation_groups': [{'includes': " + includesAndRules + "}]";
  }

  private static String dimensions(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "'d" + i + "'").collect(joining(",", "[", "]"));
  }
}
