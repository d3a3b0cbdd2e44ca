package io.halite.server.avatica;

import io.halite.jdbc.JdbcTypes;
import io.halite.session.Failures;
import io.halite.type.Column;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/** The metadata calls that the protocol has, answered as an embedded connection answers them. */
abstract class ListingMeta extends MetaImpl {
  private interface Listing {
    ResultSet of(DatabaseMetaData metadata) throws SQLException;
  }

  @SuppressWarnings("NullAway") // Nothing that needs a connection is left to Avatica.
  ListingMeta() {
    super(null);
  }

  abstract AvaticaSession session(String connectionId);

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
    try {
      DatabaseMetaData metadata = session(handle.id).embedded().getMetaData();
      return Map.of(
          DatabaseProperty.GET_S_Q_L_KEYWORDS, metadata.getSQLKeywords(),
          DatabaseProperty.GET_NUMERIC_FUNCTIONS, metadata.getNumericFunctions(),
          DatabaseProperty.GET_STRING_FUNCTIONS, metadata.getStringFunctions(),
          DatabaseProperty.GET_TIME_DATE_FUNCTIONS, metadata.getTimeDateFunctions(),
          DatabaseProperty.GET_SYSTEM_FUNCTIONS, metadata.getSystemFunctions(),
          DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION, Connection.TRANSACTION_NONE);
    } catch (SQLException failure) {
      throw Failures.explain(failure);
    }
  }

  @Override
  public MetaResultSet getCatalogs(ConnectionHandle handle) {
    return list(handle, DatabaseMetaData::getCatalogs);
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schemas) {
    return list(handle, metadata -> metadata.getSchemas(catalog, schemas.s));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return list(handle, DatabaseMetaData::getTableTypes);
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    return list(handle, DatabaseMetaData::getTypeInfo);
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schemas,
      Pat tables,
      @Nullable List<String> types) {
    String[] wanted = types == null ? null : types.toArray(String[]::new);
    return list(handle, metadata -> metadata.getTables(catalog, schemas.s, tables.s, wanted));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schemas, Pat tables, Pat columns) {
    return list(handle, metadata -> metadata.getColumns(catalog, schemas.s, tables.s, columns.s));
  }

  private MetaResultSet list(ConnectionHandle handle, Listing listing) {
    AvaticaSession session = session(handle.id);
    try (ResultSet listed = listing.of(session.embedded().getMetaData())) {
      ResultSetMetaData described = listed.getMetaData();
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= described.getColumnCount(); i++) {
        columns.add(
            new Column(
                described.getColumnLabel(i),
                Objects.requireNonNull(JdbcTypes.of(described.getColumnType(i)))));
      }
      List<Object> rows = new ArrayList<>();
      while (listed.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          row.add(listed.getObject(i));
        }
        rows.add(row);
      }
      return MetaResultSet.create(
          handle.id,
          session.newId(),
          true,
          AvaticaTypes.signature(columns, List.of()),
          new Frame(0, true, rows));
    } catch (SQLException failure) {
      throw Failures.explain(failure);
    }
  }
}
