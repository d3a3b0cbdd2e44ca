package io.halite.model;

import io.halite.error.ErrorCode;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.Partition;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the parts of {@code CREATE MODEL … AS SELECT}, as SQL text, into a definition. */
public final class ShortForm {
  private final String name;
  private final TableName fact;
  private final String factAlias;
  private final List<ModelDefinition.Unnest> unnests = new ArrayList<>();
  private final List<Join> joins = new ArrayList<>();
  private final Map<String, String> measures = new LinkedHashMap<>();
  private final Map<String, String> computedColumns = new LinkedHashMap<>();
  private final Set<String> measureNames = new HashSet<>();
  private final Set<String> includes = new LinkedHashSet<>();
  private final List<String> mandatory = new ArrayList<>();
  private final List<List<String>> hierarchies = new ArrayList<>();
  private final List<List<String>> joints = new ArrayList<>();

  public ShortForm(String name, TableName fact, @Nullable String factAlias) {
    this.name = name;
    this.fact = fact;
    this.factAlias = factAlias == null ? fact.name() : factAlias;
  }

  public void unnest(ModelDefinition.Unnest unnest) {
    unnests.add(unnest);
  }

  public void join(Join join) {
    joins.add(join);
  }

  /** An aggregate of the select list. One with no alias is named by its text. */
  public void measure(@Nullable String alias, String sql) {
    if (alias == null) {
      if (!measures.containsValue(sql)) {
        measures.put(Names.unique(sql, measureNames), sql);
      }
    } else if (measureNames.add(Names.fold(alias))) {
      measures.put(alias, sql);
    } else {
      throw ErrorCode.DUPLICATE_COLUMN.error("two measures are named " + Names.quote(alias));
    }
  }

  /** An aliased item of the select list that is not an aggregate. */
  public void computedColumn(String alias, String sql) {
    computedColumns.put(alias, sql);
  }

  /** A plain GROUP BY item. */
  public void mandatory(String dimension) {
    includes.add(dimension);
    mandatory.add(dimension);
  }

  /** ROLLUP, whose items are each one dimension or a tuple. */
  public void rollup(List<List<String>> items) {
    cube(items);
    if (items.size() > 1) {
      hierarchies.add(items.stream().flatMap(List::stream).toList());
    }
  }

  /** CUBE, whose items are each one dimension or a tuple. */
  public void cube(List<List<String>> items) {
    for (List<String> item : items) {
      includes.addAll(item);
      if (item.size() > 1) {
        joints.add(item);
      }
    }
  }

  public ModelDefinition build(
      @Nullable String filter, @Nullable Partition partition, ZoneId timeZone) {
    AggregationGroup group =
        new AggregationGroup(
            List.copyOf(includes), null, mandatory, hierarchies, joints, null, Arrangement.DEFAULT);
    return new DefinitionBuilder(name, fact, factAlias)
        .unnests(unnests)
        .joins(joins)
        .filter(filter)
        .timeZone(timeZone)
        .partition(partition)
        .computedColumns(computedColumns)
        .measures(measures)
        .aggregationGroups(includes.isEmpty() ? List.of() : List.of(group))
        .build();
  }
}
