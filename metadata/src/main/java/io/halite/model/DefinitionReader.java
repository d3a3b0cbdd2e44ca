package io.halite.model;

import static java.util.Objects.requireNonNullElse;

import io.halite.error.NearMiss;
import io.halite.model.ModelDefinition.AggregateIndex;
import io.halite.model.ModelDefinition.Arrangement;
import io.halite.model.ModelDefinition.Index;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.model.ModelDefinition.Partition;
import io.halite.model.ModelDefinition.TableIndex;
import io.halite.segment.Granularity;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads the keys of a model's JSON form. */
final class DefinitionReader {
  private DefinitionReader() {}

  static ModelDefinition model(JsonFields json) {
    json.allow(
        "name",
        "fact",
        "fact_as",
        "unnest",
        "joins",
        "filter",
        "time_zone",
        "partition",
        "computed_columns",
        "measures",
        "aggregation_groups",
        "dim_cap",
        "base_index",
        "exclude",
        "indexes",
        "policies",
        "advised");
    String name = json.get("name").text();
    TableName fact = table(json.get("fact"));
    String alias = requireNonNullElse(json.get("fact_as").optional(JsonFields::text), fact.name());
    Set<String> aliases = new HashSet<>(List.of(Names.fold(alias)));
    return new DefinitionBuilder(name, fact, alias)
        .unnests(json.get("unnest").list(unnest -> unnest(unnest, aliases)))
        .joins(json.get("joins").list(join -> join(join, aliases)))
        .filter(json.get("filter").optional(JsonFields::text))
        .timeZone(zone(json.get("time_zone")))
        .partition(json.get("partition").optional(DefinitionReader::partition))
        .computedColumns(json.get("computed_columns").namedTexts())
        .measures(json.get("measures").namedTexts())
        .aggregationGroups(json.get("aggregation_groups").list(DefinitionReader::group))
        .dimCap(json.get("dim_cap").optional(JsonFields::positiveInteger))
        .baseIndex(json.get("base_index").flag())
        .exclude(json.get("exclude").list(JsonFields::requiredTexts))
        .indexes(json.get("indexes").list(DefinitionReader::index))
        .policies(policies(json.get("policies"), json.get("partition").isPresent()))
        .advised(json.get("advised").flag())
        .build();
  }

  private static Join join(JsonFields json, Set<String> aliases) {
    json.allow("table", "as", "type", "on");
    TableName table = table(json.get("table"));
    String alias = requireNonNullElse(json.get("as").optional(JsonFields::text), table.name());
    claim(alias, aliases, json);
    JoinType type = json.get("type").choice(JoinType.values(), JoinType.INNER);
    return new Join(table, alias, type, json.get("on").text());
  }

  private static ModelDefinition.Unnest unnest(JsonFields json, Set<String> aliases) {
    json.allow("list", "as", "columns", "ordinality", "type");
    String alias = json.get("as").text();
    claim(alias, aliases, json);
    return new ModelDefinition.Unnest(
        json.get("list").text(),
        alias,
        json.get("columns").texts(),
        json.get("ordinality").flag(),
        json.get("type").choice(JoinType.values(), JoinType.INNER));
  }

  private static void claim(String alias, Set<String> aliases, JsonFields json) {
    if (!aliases.add(Names.fold(alias))) {
      throw json.error(
          "two tables are called " + Names.quote(alias) + "; give this one another \"as\"");
    }
  }

  private static Partition partition(JsonFields json) {
    json.allow("column", "format", "segment", "then_by");
    return new Partition(
        json.get("column").text(),
        json.get("format").optional(JsonFields::text),
        json.get("segment").choice(Granularity.values(), Granularity.MONTH),
        json.get("then_by").texts());
  }

  private static Policies policies(JsonFields json, boolean partitioned) {
    if (!json.isPresent()) {
      return Policies.NONE;
    }
    json.allow(
        "auto_merge",
        "volatile",
        "retention",
        "retention_drops_frozen",
        "freeze_after",
        "refresh_every");
    for (String key : List.of("auto_merge", "volatile", "retention", "freeze_after")) {
      if (!partitioned && json.get(key).isPresent()) {
        throw json.get(key).error("segments have an age only if the model has a \"partition\"");
      }
    }
    return new Policies(
        json.get("auto_merge").list(DefinitionReader::period),
        json.get("volatile").optional(DefinitionReader::span),
        json.get("retention").optional(DefinitionReader::positiveSpan),
        json.get("retention_drops_frozen").flag(),
        json.get("freeze_after").optional(DefinitionReader::span),
        json.get("refresh_every").optional(DefinitionReader::positiveSpan));
  }

  private static Policies.Period period(JsonFields json) {
    if (!json.isPresent()) {
      throw json.error("expected day, week, month or year, not null");
    }
    return json.choice(Policies.Period.values(), Policies.Period.DAY);
  }

  private static Span span(JsonFields json) {
    return Span.parse(json.text())
        .orElseThrow(
            () ->
                json.error(
                    "expected up to 999999 seconds, minutes, hours, days, weeks, months or years,"
                        + " as in \"90 days\", not "
                        + json.node()));
  }

  private static Span positiveSpan(JsonFields json) {
    Span span = span(json);
    if (span.count() == 0) {
      throw json.error("it must be longer than zero");
    }
    return span;
  }

  private static AggregationGroup group(JsonFields json) {
    json.allow(
        "includes",
        "measures",
        "mandatory",
        "hierarchies",
        "joints",
        "dim_cap",
        "sort_by",
        "shard_by",
        "partition_by");
    return new AggregationGroup(
        json.get("includes").requiredTexts(),
        json.get("measures").optional(JsonFields::texts),
        json.get("mandatory").texts(),
        json.get("hierarchies").list(JsonFields::requiredTexts),
        json.get("joints").list(JsonFields::requiredTexts),
        json.get("dim_cap").optional(JsonFields::positiveInteger),
        arrangement(json));
  }

  private static Index index(JsonFields json) {
    json.allow(
        "dimensions",
        "measures",
        "columns",
        "bloom",
        "sort_by",
        "shard_by",
        "partition_by",
        "advised");
    boolean advised = json.get("advised").flag();
    boolean isTable = json.get("columns").isPresent();
    for (String key : isTable ? List.of("dimensions", "measures") : List.of("bloom")) {
      if (json.get(key).isPresent()) {
        throw json.get(key)
            .error(
                "an aggregate index has \"dimensions\" and \"measures\", and a table index has"
                    + " \"columns\" and \"bloom\"; list one of each to have both");
      }
    }
    if (isTable) {
      return new TableIndex(
          json.get("columns").requiredTexts(),
          json.get("bloom").texts(),
          arrangement(json),
          advised);
    }
    return new AggregateIndex(
        json.get("dimensions").requiredTexts(),
        json.get("measures").optional(JsonFields::texts),
        arrangement(json),
        advised);
  }

  private static Arrangement arrangement(JsonFields json) {
    return new Arrangement(
        json.get("sort_by").texts(),
        json.get("shard_by").texts(),
        json.get("partition_by").texts());
  }

  private static TableName table(JsonFields json) {
    return TableName.parse(json.text())
        .orElseThrow(() -> json.error("expected table or schema.table, not " + json.node()));
  }

  private static ZoneId zone(JsonFields json) {
    if (!json.isPresent()) {
      return ModelDefinition.DEFAULT_ZONE;
    }
    try {
      return ZoneId.of(json.text());
    } catch (DateTimeException e) {
      String hint = NearMiss.hint(json.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()));
      throw json.error("unknown time zone " + Names.quote(json.text()) + hint);
    }
  }
}
