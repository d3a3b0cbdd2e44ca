package io.halite.planner.advise;

import static java.util.stream.Collectors.joining;

import io.halite.engine.expr.TextForms;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelDefinition.Join;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.model.ModelDefinition.Partition;
import io.halite.planner.logical.Lists;
import io.halite.sql.parser.Tokens;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the statements that add indexes. A new model's first cube is part of its CREATE. */
final class Statements {
  private final Site site;
  private final Set<Host> created = new HashSet<>();
  private final Set<String> indexNames = new HashSet<>();
  private final List<Advice> advice = new ArrayList<>();

  Statements(Site site) {
    this.site = site;
    site.version.indexes().forEach(index -> indexNames.add(Names.fold(index.name())));
  }

  List<Advice> written() {
    return advice;
  }

  void add(Proposal proposal, String reason, List<Shape> shapes, Advice.@Nullable Effect effect) {
    List<WorkloadQuery> queries = Shape.queries(shapes);
    int block = shapes.isEmpty() ? -1 : shapes.get(0).routeNumber;
    if (proposal instanceof BloomProposal bloom) {
      TableName table = bloom.table().name();
      String name =
          Names.unique(Names.slug("advised_" + table.name() + "_" + bloom.column()), indexNames);
      String statement =
          "CREATE ADVISED INDEX "
              + Tokens.quoteIfNeeded(name)
              + " ON "
              + site.sql(table)
              + " ("
              + Tokens.quoteIfNeeded(bloom.column())
              + ")";
      advice.add(
          new Advice(
              Advice.Action.ADD_BLOOM_INDEX,
              table.toString(),
              statement,
              reason,
              queries,
              effect,
              block));
      return;
    }
    LayoutProposal index = (LayoutProposal) proposal;
    Host host = index.host();
    if (host.placement.isNew() && created.add(host)) {
      boolean folds = foldsIntoCreate(index);
      advice.add(
          new Advice(
              Advice.Action.CREATE_MODEL,
              host.name(),
              create(host, folds ? index : null),
              folds ? reason : "no model that may be extended has these joins",
              queries,
              folds ? effect : null,
              block));
      if (folds) {
        return;
      }
    }
    Advice.Action action =
        index.layout.isTable() ? Advice.Action.ADD_TABLE_INDEX : Advice.Action.ADD_INDEX;
    advice.add(new Advice(action, host.name(), alter(index), reason, queries, effect, block));
  }

  /** An index of nothing but the count of all rows would be taken for no index at all. */
  private static boolean foldsIntoCreate(LayoutProposal index) {
    return !index.layout.isTable()
        && index.layout.shardBy().isEmpty()
        && index.layout.dimensions().size() + index.measures.size() > 1;
  }

  private String create(Host host, @Nullable LayoutProposal first) {
    ModelDefinition model = host.placement.model().model().definition();
    StringBuilder sql =
        new StringBuilder("CREATE ADVISED MODEL " + Tokens.quoteIfNeeded(model.name()));
    Partition partition = model.partition();
    if (partition != null) {
      sql.append(" PARTITION BY " + partition.column());
      sql.append(
          partition.format() == null ? "" : " FORMAT " + TextForms.literal(partition.format()));
      sql.append(" EVERY " + partition.segment());
    }
    if (!model.timeZone().equals(ModelDefinition.DEFAULT_ZONE)) {
      sql.append(" TIME ZONE " + TextForms.literal(model.timeZone().getId()));
    }
    sql.append(" AS SELECT " + (first == null ? "COUNT(*)" : measures(first)));
    sql.append(" FROM " + table(model.fact(), model.factAlias()));
    for (Join join : model.joins()) {
      sql.append(join.type() == JoinType.LEFT ? " LEFT JOIN " : " JOIN ");
      sql.append(table(join.table(), join.alias()) + " ON " + join.on());
    }
    if (first != null && !first.layout.dimensions().isEmpty()) {
      sql.append(" GROUP BY " + names(host, first.layout.dimensions()));
    }
    return sql.toString();
  }

  private String table(TableName table, String alias) {
    return site.sql(table)
        + (alias.equals(table.name()) ? "" : " AS " + Tokens.quoteIfNeeded(alias));
  }

  private static String alter(LayoutProposal index) {
    Host host = index.host();
    LayoutEntity layout = index.layout;
    return "ALTER MODEL "
        + Tokens.quoteIfNeeded(host.name())
        + (layout.isTable() ? " ADD ADVISED TABLE INDEX (" : " ADD ADVISED INDEX (")
        + names(host, layout.dimensions())
        + ")"
        + (layout.isTable() ? "" : " MEASURES (" + measures(index) + ")")
        + clause("SORT BY", host, layout.sortBy())
        + clause("SHARD BY", host, layout.shardBy())
        + clause("BLOOM", host, layout.bloom());
  }

  private static String clause(String words, Host host, List<Integer> dimensions) {
    return dimensions.isEmpty() ? "" : " " + words + " (" + names(host, dimensions) + ")";
  }

  private static String names(Host host, List<Integer> dimensions) {
    return dimensions.stream()
        .map(id -> closed(host.wide.model().dimension(id).sql()))
        .collect(joining(", "));
  }

  private static String measures(LayoutProposal index) {
    DataModel model = index.host().wide.model();
    List<Integer> own = Lists.filter(index.measures, id -> id != model.rowCount().id());
    return own.isEmpty()
        ? "COUNT(*)"
        : own.stream().map(id -> closed(model.measure(id).sql())).collect(joining(", "));
  }

  /** A person's text may end in a comment. */
  private static String closed(String sql) {
    return sql.contains("--") ? sql + "\n" : sql;
  }
}
