package io.halite.jdbc;

import io.halite.session.Backend;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.type.Column;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Gives Avatica our classes. Whatever is asked for, results are forward-only and read-only. */
final class HaliteFactory implements AvaticaFactory {
  @Override
  public int getJdbcMajorVersion() {
    return 4;
  }

  @Override
  public int getJdbcMinorVersion() {
    return 2;
  }

  @Override
  public AvaticaConnection newConnection(
      UnregisteredDriver driver, AvaticaFactory factory, String url, @Nullable Properties info)
      throws SQLException {
    Backend backend = HaliteDriver.open(url, info);
    // Tools show and log a connection's URL, and it may hold passwords.
    String shown =
        backend.isLocal() && !Names.fold(url).contains("password") ? url : url.split(";", 2)[0];
    return new HaliteConnection(driver, factory, shown, backend);
  }

  @Override
  public AvaticaStatement newStatement(
      AvaticaConnection connection,
      Meta.@Nullable StatementHandle handle,
      int type,
      int concurrency,
      int holdability) {
    return new HaliteStatement((HaliteConnection) connection, handle, holdability);
  }

  @Override
  public AvaticaPreparedStatement newPreparedStatement(
      AvaticaConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    throw SqlErrors.unsupported("preparing a statement other than through its connection");
  }

  @Override
  public AvaticaResultSet newResultSet(
      AvaticaStatement statement,
      QueryState state,
      Meta.Signature signature,
      TimeZone zone,
      Meta.Frame frame)
      throws SQLException {
    throw SqlErrors.unsupported("making a result other than through its statement");
  }

  /** The rows of a DatabaseMetaData call, which come whole in the first frame. */
  static Result rows(Meta.Signature signature, Meta.Frame frame) {
    List<Column> columns = columns(signature);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<Object> row :
        MetaImpl.collect(signature.cursorFactory, frame.rows, new ArrayList<>())) {
      rows.add(Result.row(row.toArray()));
    }
    return Result.of(columns, rows);
  }

  @Override
  public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
    return new HaliteDatabaseMetaData(connection);
  }

  @Override
  public ResultSetMetaData newResultSetMetaData(
      AvaticaStatement statement, Meta.Signature signature) {
    return new HaliteResultSetMetaData(columns(signature));
  }

  private static List<Column> columns(Meta.Signature signature) {
    return signature.columns.stream()
        .map(
            column ->
                new Column(column.label, Objects.requireNonNull(JdbcTypes.of(column.type.id))))
        .toList();
  }
}
