package io.halite.session;

import io.halite.access.User;
import io.halite.catalog.CatalogVersion;
import io.halite.pgcatalog.Client;
import io.halite.pgcatalog.Viewpoint;
import io.halite.session.settings.Settings;
import io.halite.sql.TableLookup;
import io.halite.table.TableName;
import io.halite.table.View;
import io.halite.type.Column;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code pg_catalog} and {@code information_schema} show to a statement. */
record SessionViewpoint(Session session, Settings current, CatalogVersion version)
    implements Viewpoint {

  @Override
  public @Nullable String user() {
    User user = session.user();
    return user == null ? null : user.name();
  }

  @Override
  public boolean isAdmin() {
    return session.privileges(version).isAdmin();
  }

  @Override
  public String currentSchema() {
    return current.schema();
  }

  @Override
  public ZoneId zone() {
    return current.timeZone();
  }

  @Override
  public Map<String, String> settings() {
    return current.texts();
  }

  @Override
  public Client client() {
    return session.client();
  }

  @Override
  public List<String> schemas() {
    return Namespace.schemas(version, session.privileges(version));
  }

  @Override
  public List<TableName> relations() {
    return List.copyOf(tables().names());
  }

  @Override
  public boolean isView(TableName name) {
    return version.view(name).isPresent();
  }

  @Override
  public List<Column> columns(TableName name) {
    return Namespace.columnsIfValid(tables(), name);
  }

  @Override
  public @Nullable String definition(TableName name) {
    return tables().hidesDefinitions() ? null : version.view(name).map(View::sql).orElse(null);
  }

  private TableLookup tables() {
    return session.tables(version, TableName.DEFAULT_SCHEMA);
  }
}
