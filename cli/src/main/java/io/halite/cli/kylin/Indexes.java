package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.cli.kylin.Rules.Shape;
import io.halite.model.AggregationGroup;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.TableIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;

/** An index plan as aggregation groups, single indexes and exclusions. */
final class Indexes {
  private static final long FIRST_TABLE_INDEX = 20_000_000_000L;
  private static final int FIRST_MEASURE = 100_000;

  /** Kylin sorts a table index by all its columns, of which only the first few help a query. */
  private static final int SORT_COLUMNS = 3;

  private final IntFunction<List<String>> columns;
  private final Measures measures;
  private final Notes notes;
  private final List<AggregationGroup> groups = new ArrayList<>();
  private final Set<Index> indexes = new LinkedHashSet<>();
  private final List<List<String>> exclude = new ArrayList<>();

  /** {@code columns} gives what stands in an index for a column's id, which may be nothing. */
  Indexes(JsonNode plan, IntFunction<List<String>> columns, Measures measures, Notes notes) {
    this.columns = columns;
    this.measures = measures;
    this.notes = notes;
    for (JsonNode index : Json.list(plan, "indexes")) {
      boolean isTable = index.path("id").asLong() >= FIRST_TABLE_INDEX;
      Json.list(index, "layouts").forEach(layout -> addLayout(layout, isTable));
    }
    addRules(Rules.of(plan), Json.ids(plan.path("agg_shard_by_columns")));
    if (!Json.list(plan, "to_be_deleted_indexes").isEmpty()) {
      notes.add("The indexes that Kylin was about to delete are left out.");
    }
    Set<String> settings = new TreeSet<>();
    plan.path("override_properties").properties().stream()
        .map(Map.Entry::getKey)
        .filter(key -> !Rules.knows(key))
        .forEach(settings::add);
    if (!settings.isEmpty()) {
      notes.add("These settings are left out: " + String.join(", ", settings) + ".");
    }
  }

  List<AggregationGroup> groups() {
    return groups;
  }

  List<Index> indexes() {
    return List.copyOf(indexes);
  }

  List<List<String>> exclude() {
    return exclude;
  }

  private void addLayout(JsonNode layout, boolean isTable) {
    List<Integer> order = Json.ids(layout.path("col_order"));
    List<String> own = sql(order.stream().filter(id -> id < FIRST_MEASURE).toList());
    List<String> shardBy = within(own, Json.ids(layout.path("shard_by_columns")));
    List<String> partitionBy = within(own, Json.ids(layout.path("partition_by_columns")));
    if (!isTable) {
      Arrangement arrangement = new Arrangement(List.of(), shardBy, partitionBy);
      indexes.add(new AggregateIndex(own, measures.names(order), arrangement));
    } else if (!own.isEmpty()) {
      List<String> given = within(own, Json.ids(layout.path("sort_by_columns")));
      List<String> sortBy = given.isEmpty() ? own.stream().limit(SORT_COLUMNS).toList() : given;
      indexes.add(new TableIndex(own, List.of(), new Arrangement(sortBy, shardBy, partitionBy)));
    }
  }

  private void addRules(Rules rules, List<Integer> shardBy) {
    List<Shape> generated = new ArrayList<>();
    for (int i = 0; i < rules.groups().size(); i++) {
      Rules.Group group = rules.groups().get(i);
      List<Shape> shapes = notes.attempt("Aggregation group " + (i + 1), group::shapes);
      if (shapes != null && !sql(group.includes()).isEmpty()) {
        generated.addAll(shapes);
        groups.add(group(group, shardBy));
      }
    }
    Set<Long> removedIds = rules.removedIds();
    boolean decodes = !removedIds.isEmpty() && groups.size() == rules.groups().size();
    Set<Shape> removed = decodes ? rules.shapesWith(removedIds) : Set.of();
    if (rules.hasBase() && !removed.contains(rules.base()) && !generated.contains(rules.base())) {
      List<String> all = sql(rules.base().dimensions());
      indexes.add(
          new AggregateIndex(all, measures.names(rules.base().measures()), sharded(all, shardBy)));
    }
    int returned = removedIds.size() - removed.size() + excludeAll(generated, removed);
    if (returned > 0) {
      notes.add(
          Report.count(returned, "layout")
              + " that Kylin had deleted "
              + (returned == 1 ? "is" : "are")
              + " back: an id does not always tell which it was, and an index that stays may have the same dimensions.");
    }
  }

  /** An exclusion takes every index with its dimensions. Returns how many it cannot take. */
  private int excludeAll(List<Shape> generated, Set<Shape> removed) {
    Set<Set<String>> needed = new HashSet<>();
    generated.stream()
        .filter(shape -> !removed.contains(shape))
        .forEach(shape -> needed.add(Set.copyOf(sql(shape.dimensions()))));
    for (Index index : indexes) {
      if (index instanceof AggregateIndex aggregate) {
        needed.add(Set.copyOf(aggregate.dimensions()));
      }
    }
    int left = 0;
    for (Shape shape : generated.stream().filter(removed::contains).distinct().toList()) {
      List<String> dimensions = sql(shape.dimensions());
      if (needed.isEmpty() || needed.contains(Set.copyOf(dimensions))) {
        left++;
      } else {
        exclude.add(dimensions);
      }
    }
    return left;
  }

  private AggregationGroup group(Rules.Group group, List<Integer> shardBy) {
    List<String> includes = sql(group.includes());
    return new AggregationGroup(
        includes,
        measures.names(group.measures()),
        sql(group.mandatory()),
        sets(group.hierarchies()),
        sets(group.joints()),
        group.cap(),
        sharded(includes, shardBy));
  }

  private Arrangement sharded(List<String> dimensions, List<Integer> shardBy) {
    return new Arrangement(List.of(), within(dimensions, shardBy), List.of());
  }

  /** All of some columns, or none unless the layout has them all. */
  private List<String> within(List<String> layout, List<Integer> ids) {
    return layout.containsAll(sql(ids)) ? sql(ids) : List.of();
  }

  private List<List<String>> sets(List<List<Integer>> sets) {
    return sets.stream().map(this::sql).filter(set -> set.size() > 1).toList();
  }

  private List<String> sql(List<Integer> ids) {
    return ids.stream().flatMap(id -> columns.apply(id).stream()).distinct().toList();
  }
}
