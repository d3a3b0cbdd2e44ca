package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each method of each JDBC interface answers, or throws an SQLException that has an SQLSTATE. */
class EveryMethodTest {
  private static final String QUERY = "SELECT 1 AS x, ARRAY[1] AS a";

  private interface Opener<T> {
    T open(Connection connection) throws SQLException;
  }

  @TempDir Path folder;
  private final Set<String> faults = new TreeSet<>();

  @Test
  void noRefusalLacksAState() throws Exception {
    try (Halite halite = Halite.open(folder.resolve("db"))) {
      call(halite, DataSource.class, connection -> halite);
      call(halite, Driver.class, connection -> new HaliteDriver());
      call(halite, Connection.class, connection -> connection);
      call(halite, DatabaseMetaData.class, Connection::getMetaData);
      call(halite, Statement.class, Connection::createStatement);
      call(halite, PreparedStatement.class, connection -> connection.prepareStatement("SELECT ?"));
      call(
          halite,
          ParameterMetaData.class,
          connection -> connection.prepareStatement("SELECT ?").getParameterMetaData());
      call(halite, ResultSet.class, EveryMethodTest::firstRow);
      call(halite, ResultSet.class, connection -> firstRow(connection).getArray(2).getResultSet());
      call(halite, ResultSetMetaData.class, connection -> firstRow(connection).getMetaData());
      call(halite, Array.class, connection -> firstRow(connection).getArray(2));
      call(halite, Struct.class, connection -> connection.createStruct("s", new Object[] {1}));
    }
    assertThat(faults).isEmpty();
  }

  Connection connect(Halite halite) throws SQLException {
    return halite.getConnection();
  }

  private static ResultSet firstRow(Connection connection) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(QUERY);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  /** With fitting and unfitting arguments, and once more after its connection is closed. */
  private <T> void call(Halite halite, Class<T> type, Opener<T> opener) throws Exception {
    for (Method method : type.getMethods()) {
      for (int number : List.of(1, -9, 0)) {
        try (Connection connection = connect(halite)) {
          T target = opener.open(connection);
          if (number == 0) {
            connection.abort(Runnable::run);
          }
          Object result =
              method.invoke(
                  target,
                  Arrays.stream(method.getParameterTypes())
                      .map(parameter -> argument(parameter, number))
                      .toArray());
          if (result instanceof Connection opened) {
            opened.close();
          }
        } catch (InvocationTargetException thrown) {
          if (!(thrown.getCause() instanceof SQLException refusal)
              || refusal.getSQLState() == null
              || !refusal.getSQLState().matches("(?!00|XX)[0-9A-Z]{5}")) {
            faults.add(method.toGenericString() + ": " + thrown.getCause());
          }
        }
      }
    }
  }

  private static @Nullable Object argument(Class<?> type, int number) {
    Map<Class<?>, Object> values = new HashMap<>();
    List.<Class<?>>of(int.class, long.class, float.class, double.class, Object.class)
        .forEach(numeric -> values.put(numeric, number));
    values.put(byte.class, (byte) number);
    values.put(short.class, (short) number);
    values.put(boolean.class, number > 0);
    values.put(String.class, number > 0 ? "x" : QUERY);
    values.put(Class.class, number > 0 ? Object.class : Thread.class);
    values.put(Map.class, Map.of());
    values.put(Properties.class, new Properties());
    values.put(SQLType.class, JDBCType.INTEGER);
    values.put(Executor.class, (Executor) Runnable::run);
    values.put(InputStream.class, new ByteArrayInputStream(new byte[] {'a'}));
    values.put(Reader.class, new StringReader("a"));
    return type.isArray()
        ? java.lang.reflect.Array.newInstance(type.getComponentType(), 0)
        : values.get(type);
  }
}
