package io.halite.jdbc;

import io.halite.type.DataType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/**
 * Each parameter has the type of its value or, until it has one, the type that its place implies.
 */
record HaliteParameterMetaData(List<DataType> types) implements ParameterMetaData {
  private DataType type(int number) throws SQLException {
    SqlErrors.checkNumber("parameter", number, types.size());
    return types.get(number - 1);
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return JdbcTypes.code(type(parameter));
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return JdbcTypes.name(type(parameter));
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return JdbcTypes.javaClass(type(parameter)).getName();
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return JdbcTypes.precision(type(parameter));
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return JdbcTypes.scale(type(parameter));
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return JdbcTypes.isNumber(type(parameter));
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    SqlErrors.checkNumber("parameter", parameter, types.size());
    return parameterNullable;
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    SqlErrors.checkNumber("parameter", parameter, types.size());
    return parameterModeIn;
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
