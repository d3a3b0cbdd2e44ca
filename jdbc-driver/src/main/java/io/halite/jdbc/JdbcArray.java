package io.halite.jdbc;

import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ARRAY value. It stays valid after its result set is closed. */
record JdbcArray(List<?> values, DataType type, ZoneId zone) implements Array {
  private DataType element() {
    return type.members().get(0).type();
  }

  private List<?> slice(long first, int count) throws SQLException {
    SqlErrors.checkNotNegative("count of elements", count);
    if (first < 1 || first > values.size() + 1L) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT,
          "There is no element " + first + " in an array of " + values.size());
    }
    return values.subList((int) first - 1, (int) Math.min(values.size(), first - 1 + count));
  }

  @Override
  public String getBaseTypeName() {
    return JdbcTypes.name(element());
  }

  @Override
  public int getBaseType() {
    return JdbcTypes.code(element());
  }

  @Override
  public Object getArray(long first, int count) throws SQLException {
    Object[] objects =
        slice(first, count).stream().map(value -> Cells.toObject(value, element(), zone)).toArray();
    Class<?> usual = JdbcTypes.javaClass(element());
    return Arrays.stream(objects).allMatch(object -> object == null || usual.isInstance(object))
        ? Arrays.copyOf(objects, objects.length, usual.arrayType().asSubclass(Object[].class))
        : objects;
  }

  @Override
  public ResultSet getResultSet(long first, int count) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Object value : slice(first, count)) {
      rows.add(Arrays.asList(first + rows.size(), value));
    }
    List<Column> columns =
        List.of(new Column("INDEX", DataType.INTEGER), new Column("VALUE", element()));
    return new HaliteResultSet(null, Result.of(columns, rows), zone);
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, values.size());
  }

  @Override
  public Object getArray(Map<String, Class<?>> types) throws SQLException {
    return getArray();
  }

  @Override
  public Object getArray(long first, int count, Map<String, Class<?>> types) throws SQLException {
    return getArray(first, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, values.size());
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count, Map<String, Class<?>> types)
      throws SQLException {
    return getResultSet(first, count);
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return TextForms.format(values, type, zone);
  }
}
