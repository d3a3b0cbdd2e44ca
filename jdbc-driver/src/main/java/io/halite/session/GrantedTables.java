package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.pgcatalog.CatalogTable;
import io.halite.sql.TableLookup;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.table.View;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views as one user finds them. What has not been granted does not exist.
 *
 * @param lent those that the view being read opens to its readers. Row filters still apply to them
 */
record GrantedTables(Namespace all, Privileges privileges, Predicate<TableName> lent)
    implements TableLookup {
  static TableLookup of(CatalogVersion version, String schema, Privileges privileges) {
    Namespace all = new Namespace(version, schema);
    return privileges.isAdmin() ? all : new GrantedTables(all, privileges, name -> false);
  }

  @Override
  public @Nullable Entry find(TableName name) {
    boolean open = lent.test(name) || privileges.reads(name) || CatalogTable.find(name) != null;
    return open ? all.find(name) : null;
  }

  @Override
  public Collection<TableName> names() {
    return all.names().stream().filter(privileges::reads).toList();
  }

  @Override
  public String currentSchema() {
    return all.currentSchema();
  }

  @Override
  public @Nullable Restriction restriction(TableName name) {
    if (CatalogTable.find(name) != null) {
      return null;
    }
    String condition = privileges.condition(name);
    return privileges.readsEveryColumn(name, lent) && condition == null
        ? null
        : new Restriction(column -> privileges.reads(name, column, lent), condition);
  }

  @Override
  public TableLookup inside(View view) {
    boolean confined = all.version().view(view.name()).orElseThrow().confined();
    return new GrantedTables(
        all, privileges, name -> !confined || Names.same(name.schema(), view.name().schema()));
  }

  @Override
  public boolean lendsTables(View view) {
    return !privileges.readsAllBeneath(view.name());
  }

  @Override
  public TableLookup unrestricted() {
    return all.unrestricted();
  }

  @Override
  public boolean hidesDefinitions() {
    return true;
  }
}
