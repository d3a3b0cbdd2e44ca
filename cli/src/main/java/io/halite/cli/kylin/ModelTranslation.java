package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.halite.catalog.CatalogVersion;
import io.halite.cli.kylin.Project.Kind;
import io.halite.error.ErrorCode;
import io.halite.model.AggregationGroup;
import io.halite.model.DefinitionBuilder;
import io.halite.model.ExpressionResolver;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.Policies;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ModelResolver;
import io.halite.segment.Granularity;
import io.halite.sql.parser.Tokens;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One Kylin model as a definition. Each part is checked by itself against the tables, so that one
 * which Halite refuses costs only that part. A model cannot do without a table or a join.
 */
final class ModelTranslation {
  private final Project project;
  private final JsonNode json;
  private final CatalogVersion version;
  private final Notes notes;
  private final Scope scope;
  private final Joins joins;
  private final Map<String, String> computed = new LinkedHashMap<>();
  private final Map<Integer, List<String>> columns = new HashMap<>();
  private final ExpressionResolver resolver;

  /** {@code columnsOf} fails for a table that is not there. */
  ModelTranslation(
      Project project,
      JsonNode json,
      CatalogVersion version,
      Function<TableName, List<Column>> columnsOf,
      Notes notes) {
    this.project = project;
    this.json = json;
    this.version = version;
    this.notes = notes;
    if (!List.of("", "NULL").contains(Json.text(json, "broken_reason"))) {
      throw ErrorCode.INVALID_DEFINITION.error("Kylin has marked it as broken");
    }
    List<Scope.Member> members = new ArrayList<>();
    // Kylin's own expressions call the fact table by its name, whatever fact_table_alias says.
    members.add(member(Json.required(json, "fact_table"), "", columnsOf));
    for (JsonNode join : Json.list(json, "join_tables")) {
      members.add(member(Json.required(join, "table"), Json.text(join, "alias"), columnsOf));
    }
    List<JsonNode> all = computedColumns();
    scope = new Scope(members, Lists.map(all, each -> Json.required(each, "columnName")));
    all.forEach(this::addComputed);
    joins = new Joins(Json.list(json, "join_tables"), scope, notes);
    resolver = ModelResolver.of(outline(null, null), version);
  }

  private static Scope.Member member(
      String identity, String alias, Function<TableName, List<Column>> columnsOf) {
    TableName table = KylinTable.identity(identity);
    return new Scope.Member(alias.isBlank() ? table.name() : alias, table, columnsOf.apply(table));
  }

  /** 5.0.0 keeps them in files of their own. */
  private List<JsonNode> computedColumns() {
    List<String> uuids = Json.texts(json, "computed_column_uuids");
    return uuids.isEmpty()
        ? Json.list(json, "computed_columns")
        : Lists.filter(
            Lists.map(uuids, uuid -> project.find(Kind.COMPUTED_COLUMN, uuid)), JsonNode::isObject);
  }

  private void addComputed(JsonNode column) {
    String name = Json.required(column, "columnName");
    String sql =
        notes.attempt(
            "Computed column " + name, () -> scope.expression(Json.required(column, "expression")));
    if (sql != null) {
      computed.put(name, sql);
    }
  }

  ModelDefinition definition(Granularity segment) {
    checkComputedColumns();
    Partition partition = partition(segment);
    Measures measures = new Measures(Json.list(json, "all_measures"), scope, resolver, notes);
    JsonNode plan = project.find(Kind.INDEX_PLAN, Json.text(json, "uuid"));
    Indexes indexes = new Indexes(plan, this::column, measures, notes);
    if (indexes.groups().isEmpty() && indexes.indexes().isEmpty()) {
      notes.add(
          (plan.isMissingNode() ? "Its index plan is missing" : "It has no index in Kylin")
              + ", so it stores only grand totals.");
    }
    List<Index> singles = new ArrayList<>(indexes.indexes());
    for (Measures.Ranking ranking : measures.rankings()) {
      List<String> time = partition == null ? List.of() : List.of(partition.column());
      List<String> dimensions = Lists.concat(time, ranking.columns()).stream().distinct().toList();
      singles.add(new AggregateIndex(dimensions, List.of(ranking.measure()), Arrangement.DEFAULT));
    }
    if (!Json.text(json, "fusion_id").isEmpty()) {
      notes.add(
          "It is one half of a fusion model. One Kafka table with the option history can stand for both.");
    }
    JsonNode settings =
        project.all(Kind.PROJECT).stream().findFirst().orElse(MissingNode.getInstance());
    Policies policies =
        partition == null ? Policies.NONE : Segments.policies(json, settings, notes);
    return define(
        filter(),
        partition,
        measures.sqlByName(),
        indexes.groups(),
        indexes.exclude(),
        singles,
        policies);
  }

  private void checkComputedColumns() {
    for (String name : List.copyOf(computed.keySet())) {
      if (notes.attempt(
              "Computed column " + name, () -> resolver.dimension(Tokens.quoteIfNeeded(name)))
          == null) {
        computed.remove(name);
      }
    }
    computed.forEach((name, sql) -> Differences.note("computed column " + name, sql, notes));
    if (!computed.isEmpty()) {
      notes.add(
          "Queries cannot name its computed columns. They use the expressions, or a view that has them.");
    }
  }

  private @Nullable String filter() {
    String condition = Json.text(json, "filter_condition");
    if (condition.isBlank()) {
      return null;
    }
    notes.add(
        "Kylin applied the filter to every query that the model answered. Here a query sees all"
            + " rows unless it has the condition itself.");
    Differences.note("the filter", condition, notes);
    return notes.attempt(
        "The filter " + condition,
        () -> {
          String filter = scope.expression(condition);
          ModelResolver.of(outline(filter, null), version);
          return filter;
        });
  }

  private @Nullable Partition partition(Granularity segment) {
    JsonNode description = json.path("partition_desc");
    if (Json.text(description, "partition_date_column").isBlank()) {
      return null;
    }
    Partition byTime =
        notes.attempt(
            "The partition column",
            () ->
                checked(
                    Segments.partition(
                        description, scope, sql -> resolver.dimension(sql).type(), segment)));
    List<String> thenBy = Json.texts(json.path("multi_partition_desc"), "columns");
    if (byTime == null || thenBy.isEmpty()) {
      return byTime;
    }
    if (json.hasNonNull("multi_partition_key_mapping")) {
      notes.add("The mapping of partition values to other columns is left out.");
    }
    Partition byBoth =
        notes.attempt(
            "The second partition level",
            () ->
                checked(
                    new Partition(
                        byTime.column(),
                        byTime.format(),
                        segment,
                        Lists.map(thenBy, scope::column))));
    return Objects.requireNonNullElse(byBoth, byTime);
  }

  /** What stands for a column in an index: nothing if Halite cannot store it. */
  private List<String> column(int id) {
    return columns.computeIfAbsent(id, this::findColumn);
  }

  private List<String> findColumn(int id) {
    for (JsonNode column : Json.list(json, "all_named_columns")) {
      if (column.path("id").asInt(-1) == id && !Json.text(column, "status").equals("TOMB")) {
        String identity = Json.text(column, "column");
        List<String> stored =
            notes.attempt(
                "In indexes, column " + identity,
                () -> Lists.map(joins.stored(scope.column(identity)), this::storable));
        return Objects.requireNonNullElse(stored, List.of());
      }
    }
    notes.add("In indexes, column " + id + " is left out: it was deleted in Kylin");
    return List.of();
  }

  private String storable(String sql) {
    if (resolver.dimension(sql).type().isNested()) {
      throw ErrorCode.NOT_SUPPORTED.error("it is a list");
    }
    return sql;
  }

  private Partition checked(Partition partition) {
    ModelResolver.compile(outline(null, partition), version);
    return partition;
  }

  private ModelDefinition outline(@Nullable String filter, @Nullable Partition partition) {
    return define(filter, partition, Map.of(), List.of(), List.of(), List.of(), Policies.NONE);
  }

  private ModelDefinition define(
      @Nullable String filter,
      @Nullable Partition partition,
      Map<String, String> measures,
      List<AggregationGroup> groups,
      List<List<String>> exclude,
      List<Index> indexes,
      Policies policies) {
    Scope.Member fact = scope.members().get(0);
    return new DefinitionBuilder(Json.name(json, "alias"), fact.table(), fact.alias())
        .joins(joins.precomputed())
        .filter(filter)
        .partition(partition)
        .computedColumns(computed)
        .measures(measures)
        .aggregationGroups(groups)
        .exclude(exclude)
        .indexes(indexes)
        .policies(policies)
        .build();
  }
}
