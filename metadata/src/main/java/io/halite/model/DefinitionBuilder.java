package io.halite.model;

import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.ModelDefinition.Unnest;
import io.halite.table.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a {@link ModelDefinition}. A part that is not set is as if the JSON form left it out. */
public final class DefinitionBuilder {
  private final String name;
  private final TableName fact;
  private final String factAlias;
  private List<Unnest> unnests = List.of();
  private List<Join> joins = List.of();
  private @Nullable String filter;
  private ZoneId timeZone = ModelDefinition.DEFAULT_ZONE;
  private @Nullable Partition partition;
  private Map<String, String> computedColumns = Map.of();
  private Map<String, String> measures = Map.of();
  private List<AggregationGroup> aggregationGroups = List.of();
  private @Nullable Integer dimCap;
  private boolean baseIndex;
  private List<List<String>> exclude = List.of();
  private List<Index> indexes = List.of();
  private Policies policies = Policies.NONE;
  private boolean advised;

  public DefinitionBuilder(String name, TableName fact, String factAlias) {
    this.name = name;
    this.fact = fact;
    this.factAlias = factAlias;
  }

  /** Starts with a model's name, rows and computed columns, and nothing that it stores of them. */
  static DefinitionBuilder overRowsOf(ModelDefinition model) {
    return new DefinitionBuilder(model.name(), model.fact(), model.factAlias())
        .unnests(model.unnests())
        .joins(model.joins())
        .filter(model.filter())
        .timeZone(model.timeZone())
        .partition(model.partition())
        .computedColumns(model.computedColumns());
  }

  static DefinitionBuilder copyOf(ModelDefinition model) {
    return overRowsOf(model)
        .measures(model.measures())
        .aggregationGroups(model.aggregationGroups())
        .dimCap(model.dimCap())
        .baseIndex(model.baseIndex())
        .exclude(model.exclude())
        .indexes(model.indexes())
        .policies(model.policies())
        .advised(model.advised());
  }

  public DefinitionBuilder unnests(List<Unnest> unnests) {
    this.unnests = unnests;
    return this;
  }

  public DefinitionBuilder joins(List<Join> joins) {
    this.joins = joins;
    return this;
  }

  public DefinitionBuilder filter(@Nullable String filter) {
    this.filter = filter;
    return this;
  }

  public DefinitionBuilder timeZone(ZoneId timeZone) {
    this.timeZone = timeZone;
    return this;
  }

  public DefinitionBuilder partition(@Nullable Partition partition) {
    this.partition = partition;
    return this;
  }

  public DefinitionBuilder computedColumns(Map<String, String> computedColumns) {
    this.computedColumns = computedColumns;
    return this;
  }

  public DefinitionBuilder measures(Map<String, String> measures) {
    this.measures = measures;
    return this;
  }

  public DefinitionBuilder aggregationGroups(List<AggregationGroup> aggregationGroups) {
    this.aggregationGroups = aggregationGroups;
    return this;
  }

  public DefinitionBuilder dimCap(@Nullable Integer dimCap) {
    this.dimCap = dimCap;
    return this;
  }

  public DefinitionBuilder baseIndex(boolean baseIndex) {
    this.baseIndex = baseIndex;
    return this;
  }

  public DefinitionBuilder exclude(List<List<String>> exclude) {
    this.exclude = exclude;
    return this;
  }

  public DefinitionBuilder indexes(List<Index> indexes) {
    this.indexes = indexes;
    return this;
  }

  public DefinitionBuilder policies(Policies policies) {
    this.policies = policies;
    return this;
  }

  public DefinitionBuilder advised(boolean advised) {
    this.advised = advised;
    return this;
  }

  public ModelDefinition build() {
    return new ModelDefinition(
        name,
        fact,
        factAlias,
        unnests,
        joins,
        filter,
        timeZone,
        partition,
        computedColumns,
        measures,
        aggregationGroups,
        dimCap,
        baseIndex,
        exclude,
        indexes,
        policies,
        advised);
  }
}
