package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.sql.TableLookup;
import io.halite.table.ExternalTable;
import io.halite.table.Relation;
import io.halite.table.TableName;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The tables and views of one version of the catalog, for analysis. */
public record CatalogTables(CatalogVersion version) implements TableLookup {
  @Override
  public @Nullable Entry find(TableName name) {
    Relation relation = version.relation(name).orElse(null);
    if (relation instanceof ExternalTable table) {
      return new Table(table.name(), table.columns());
    }
    return relation instanceof io.halite.table.View view ? new View(view.name(), view.sql()) : null;
  }

  @Override
  public Collection<TableName> names() {
    return version.relations().stream().map(Relation::name).toList();
  }
}
