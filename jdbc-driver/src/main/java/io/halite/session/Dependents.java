package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.ModelDefinition;
import io.halite.sql.TableLookup;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.storage.kept.Meeting;
import io.halite.table.TableName;
import io.halite.table.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views and models that stand on some relations, directly or through other views. */
record Dependents(List<TableName> views, List<String> models) {
  static Dependents of(CatalogVersion version, Set<TableName> relations) {
    Namespace namespace = new Namespace(version);
    List<TableName> views = new ArrayList<>();
    for (View view : version.views()) {
      if (!relations.contains(view.name())
          && !Collections.disjoint(namesIn(view, namespace), relations)) {
        views.add(view.name());
      }
    }
    List<String> models =
        version.models().stream()
            .filter(
                model ->
                    model.definition().relations().stream()
                        .anyMatch(table -> relations.contains(table) || views.contains(table)))
            .map(DataModel::name)
            .toList();
    return new Dependents(views, models);
  }

  /** The tables and views that a model reads, directly or through views and streams. */
  static Set<TableName> readBy(ModelDefinition model, CatalogVersion version) {
    Set<TableName> read = new HashSet<>(model.relations());
    for (TableName name : model.relations()) {
      version.view(name).ifPresent(view -> read.addAll(namesIn(view, new Namespace(version))));
    }
    return withHistories(read, version);
  }

  /** Some tables, and those whose rows they have as their history. */
  static Set<TableName> withHistories(Set<TableName> tables, CatalogVersion version) {
    Set<TableName> all = new HashSet<>(tables);
    for (TableName table : tables) {
      Meeting.historyOf(table, version).ifPresent(history -> all.add(history.name()));
    }
    return all;
  }

  /** Watches what analysis looks up, which works even for a view that a new table has broken. */
  static Set<TableName> namesIn(View view, Namespace namespace) {
    Set<TableName> found = new HashSet<>();
    TableLookup watched =
        new TableLookup() {
          @Override
          public @Nullable Entry find(TableName name) {
            Entry entry = namespace.find(name);
            if (entry != null) {
              found.add(entry.name());
            }
            return entry;
          }

          @Override
          public Collection<TableName> names() {
            return List.of();
          }
        };
    try {
      new QueryAnalyzer(watched).viewColumns(new TableLookup.View(view.name(), view.sql()));
      return found;
    } catch (HaliteException broken) {
      return found;
    }
  }

  boolean isEmpty() {
    return views.isEmpty() && models.isEmpty();
  }

  CatalogVersion dropFrom(CatalogVersion version) {
    CatalogVersion rest = version;
    for (String model : models) {
      rest = rest.withoutModel(model);
    }
    for (TableName view : views) {
      rest = rest.withoutRelation(view);
    }
    return rest;
  }

  @Override
  public String toString() {
    return String.join(
        ", ",
        Stream.concat(
                views.stream().map(view -> "view \"" + view + "\""),
                models.stream().map(model -> "model \"" + model + "\""))
            .toList());
  }
}
