package io.halite.planner.model;

import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition;
import io.halite.planner.logical.Lists;
import io.halite.sql.parser.SqlExpressions;
import io.halite.table.Names;
import java.util.List;

/** Writes parts of a model as SQL, with its computed columns spelled out. */
public record ModelSql(ModelDefinition definition) {
  /** The query whose rows a layout holds. */
  public static String query(DataModel model, LayoutEntity layout) {
    ModelSql sql = new ModelSql(model.definition());
    List<String> dimensions =
        Lists.map(layout.dimensions(), id -> sql.expand(model.dimension(id).sql()));
    List<String> measures =
        Lists.map(
            model.indexPlan().indexOf(layout).measures(),
            id -> sql.expand(model.measure(id).sql()));
    StringBuilder query = new StringBuilder("SELECT ");
    if (layout.isTable()) {
      // Otherwise the source would be found as quick to read.
      // The name is escaped, since it might end the comment.
      String name = Names.quote(model.name()).replace("\\", "\\005c").replace("/", "\\002f");
      query.append("/*+ MODEL(U&").append(name).append(") */ ");
    }
    query
        .append(String.join(", ", Lists.concat(dimensions, measures)))
        .append(sql.from())
        .append(sql.where());
    for (int i = 1; i <= dimensions.size() && !layout.isTable(); i++) {
      query.append(i == 1 ? " GROUP BY " : ", ").append(i);
    }
    return query.toString();
  }

  /** The query of one expression or aggregate over the model's rows. */
  public String select(String item) {
    return "SELECT " + expand(item) + from() + where();
  }

  String from() {
    return from(definition.unnests().size(), definition.joins().size());
  }

  /** The FROM clause with only the first so many UNNESTs and joins. */
  String from(int unnests, int joins) {
    StringBuilder from = new StringBuilder(" FROM ");
    from.append(definition.fact().toSql() + " AS " + Names.quote(definition.factAlias()));
    for (ModelDefinition.Unnest unnest : definition.unnests().subList(0, unnests)) {
      from.append(" " + unnest.type() + " JOIN UNNEST(" + expand(unnest.list()) + ")");
      from.append(unnest.withOrdinality() ? " WITH ORDINALITY AS " : " AS ")
          .append(Names.quote(unnest.alias()));
      if (!unnest.columns().isEmpty()) {
        from.append("(" + String.join(", ", Lists.map(unnest.columns(), Names::quote)) + ")");
      }
      from.append(" ON TRUE");
    }
    for (ModelDefinition.Join join : definition.joins().subList(0, joins)) {
      from.append(" " + join.type() + " JOIN " + join.table().toSql());
      from.append(" AS " + Names.quote(join.alias()) + " ON " + expand(join.on()));
    }
    return from.toString();
  }

  String where() {
    return definition.filter() == null ? "" : " WHERE " + expand(definition.filter());
  }

  String expand(String expression) {
    return SqlExpressions.expand(expression, definition.computedColumns());
  }
}
