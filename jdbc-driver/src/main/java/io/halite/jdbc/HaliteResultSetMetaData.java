package io.halite.jdbc;

import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** A view of the columns that are cached with a plan, so that making one costs nothing. */
record HaliteResultSetMetaData(List<Column> columns) implements ResultSetMetaData {
  private Column column(int number) throws SQLException {
    SqlErrors.checkNumber("column", number, columns.size());
    return columns.get(number - 1);
  }

  private DataType type(int number) throws SQLException {
    return column(number).type();
  }

  private <T> T forAny(int number, T answer) throws SQLException {
    SqlErrors.checkNumber("column", number, columns.size());
    return answer;
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return JdbcTypes.code(type(column));
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return JdbcTypes.name(type(column));
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return JdbcTypes.javaClass(type(column)).getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return JdbcTypes.precision(type(column));
  }

  @Override
  public int getScale(int column) throws SQLException {
    return JdbcTypes.scale(type(column));
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return JdbcTypes.displaySize(type(column));
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return JdbcTypes.isNumber(type(column));
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return type(column).kind() == TypeKind.VARCHAR;
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return forAny(column, columnNullable);
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    return forAny(column, true);
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    return forAny(column, true);
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return SqlErrors.unwrap(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
