package io.halite.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.ModelDefinition.TableIndex;
import io.halite.table.Names;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the keys of a model's JSON form, leaving out those that say nothing. */
final class DefinitionWriter {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private DefinitionWriter() {}

  static JsonNode model(ModelDefinition model) {
    ObjectNode json = NODES.objectNode();
    json.put("name", model.name()).put("fact", model.fact().toText());
    if (!model.factAlias().equals(model.fact().name())) {
      json.put("fact_as", model.factAlias());
    }
    putList(json, "unnest", model.unnests(), DefinitionWriter::unnest);
    putList(json, "joins", model.joins(), DefinitionWriter::join);
    if (model.filter() != null) {
      json.put("filter", model.filter());
    }
    if (!model.timeZone().equals(ModelDefinition.DEFAULT_ZONE)) {
      json.put("time_zone", model.timeZone().getId());
    }
    if (model.partition() != null) {
      json.set("partition", partition(model.partition()));
    }
    putNamed(json, "computed_columns", model.computedColumns());
    putNamed(json, "measures", model.measures());
    putList(json, "aggregation_groups", model.aggregationGroups(), DefinitionWriter::group);
    if (model.dimCap() != null) {
      json.put("dim_cap", model.dimCap());
    }
    if (model.baseIndex()) {
      json.put("base_index", true);
    }
    putList(json, "exclude", model.exclude(), DefinitionWriter::texts);
    putList(json, "indexes", model.indexes(), DefinitionWriter::index);
    if (!model.policies().equals(Policies.NONE)) {
      json.set("policies", policies(model.policies()));
    }
    return marked(json, model.advised());
  }

  private static JsonNode marked(ObjectNode json, boolean advised) {
    return advised ? json.put("advised", true) : json;
  }

  private static JsonNode policies(Policies policies) {
    ObjectNode json = NODES.objectNode();
    putList(json, "auto_merge", policies.autoMerge(), p -> new TextNode(Names.fold(p.name())));
    putSpan(json, "volatile", policies.volatileRange());
    putSpan(json, "retention", policies.retention());
    if (policies.retentionDropsFrozen()) {
      json.put("retention_drops_frozen", true);
    }
    putSpan(json, "freeze_after", policies.freezeAfter());
    putSpan(json, "refresh_every", policies.refreshEvery());
    return json;
  }

  private static void putSpan(ObjectNode json, String key, @Nullable Span span) {
    if (span != null) {
      json.put(key, span.toString());
    }
  }

  private static JsonNode unnest(ModelDefinition.Unnest unnest) {
    ObjectNode json = NODES.objectNode().put("list", unnest.list()).put("as", unnest.alias());
    putList(json, "columns", unnest.columns(), TextNode::new);
    if (unnest.withOrdinality()) {
      json.put("ordinality", true);
    }
    return json.put("type", Names.fold(unnest.type().name()));
  }

  private static JsonNode join(Join join) {
    ObjectNode json = NODES.objectNode().put("table", join.table().toText());
    if (!join.alias().equals(join.table().name())) {
      json.put("as", join.alias());
    }
    return json.put("type", Names.fold(join.type().name())).put("on", join.on());
  }

  private static JsonNode partition(Partition partition) {
    ObjectNode json = NODES.objectNode().put("column", partition.column());
    if (partition.format() != null) {
      json.put("format", partition.format());
    }
    json.put("segment", Names.fold(partition.segment().name()));
    putList(json, "then_by", partition.thenBy(), TextNode::new);
    return json;
  }

  private static JsonNode group(AggregationGroup group) {
    ObjectNode json = NODES.objectNode();
    json.set("includes", texts(group.includes()));
    putList(json, "mandatory", group.mandatory(), TextNode::new);
    putList(json, "hierarchies", group.hierarchies(), DefinitionWriter::texts);
    putList(json, "joints", group.joints(), DefinitionWriter::texts);
    if (group.dimCap() != null) {
      json.put("dim_cap", group.dimCap());
    }
    return withContents(json, group.measures(), group.arrangement());
  }

  private static JsonNode index(Index index) {
    ObjectNode json = NODES.objectNode();
    if (index instanceof TableIndex table) {
      json.set("columns", texts(table.columns()));
      putList(withContents(json, null, table.arrangement()), "bloom", table.bloom(), TextNode::new);
      return marked(json, index.advised());
    }
    AggregateIndex aggregate = (AggregateIndex) index;
    json.set("dimensions", texts(aggregate.dimensions()));
    return marked(
        withContents(json, aggregate.measures(), aggregate.arrangement()), index.advised());
  }

  private static ObjectNode withContents(
      ObjectNode json, @Nullable List<String> measures, Arrangement arrangement) {
    if (measures != null) {
      json.set("measures", texts(measures));
    }
    putList(json, "sort_by", arrangement.sortBy(), TextNode::new);
    putList(json, "shard_by", arrangement.shardBy(), TextNode::new);
    putList(json, "partition_by", arrangement.partitionBy(), TextNode::new);
    return json;
  }

  private static JsonNode texts(List<String> texts) {
    ArrayNode array = NODES.arrayNode();
    texts.forEach(array::add);
    return array;
  }

  private static <T> void putList(
      ObjectNode json, String key, List<T> values, Function<T, JsonNode> writer) {
    if (!values.isEmpty()) {
      json.putArray(key).addAll(values.stream().map(writer).toList());
    }
  }

  private static void putNamed(ObjectNode json, String key, Map<String, String> texts) {
    if (!texts.isEmpty()) {
      texts.forEach(json.putObject(key)::put);
    }
  }
}
