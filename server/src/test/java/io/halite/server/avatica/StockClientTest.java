package io.halite.server.avatica;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static io.halite.testing.WithWarehouse.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Rows;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StockClientTest extends WithServer {
  private static volatile boolean loadedByName;

  static final class NamedInASignature {
    static {
      loadedByName = true;
    }

    private NamedInASignature() {}
  }

  @BeforeEach
  void startServer() throws Exception {
    start(new Served(folder, "ann"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"protobuf", "json"})
  void everyTypeComesAndEveryParameterGoes(String serialization) throws Exception {
    try (Connection connection = served.avatica(ADMIN, serialization)) {
      checkTypes(connection);
      checkParameters(connection);
      checkArraysOfNumbers(connection, serialization);
      checkMetadata(connection.getMetaData());
    }
  }

  private static void checkTypes(Connection connection) throws SQLException {
    ResultSet row =
        connection
            .createStatement()
            .executeQuery(
                """
                SELECT TRUE, CAST(-7 AS TINYINT), 9007199254740993, CAST(1.5 AS FLOAT), 0.1e0,
                  12345678901234567890123456789.50, 'Łódź 🐢', X'00FF', DATE '1969-12-31',
                  TIME '23:59:59.123', TIMESTAMP '1969-12-31 23:59:59.999',
                  TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00.000001+02', INTERVAL '2' DAY,
                  ARRAY[1.5, NULL], ARRAY[DATE '2025-01-02'], ARRAY[ARRAY['a'], NULL],
                  MAP_FROM_ARRAYS(ARRAY['k'], ARRAY[CAST(ROW(1) AS ROW(n INTEGER))]), CAST(NULL AS DATE), CAST(NULL AS INTEGER ARRAY)
                """);
    assertThat(row.next()).isTrue();
    assertThat(row.getBoolean(1)).isTrue();
    assertThat(row.getByte(2)).isEqualTo((byte) -7);
    assertThat(row.getLong(3)).isEqualTo(9007199254740993L);
    assertThat(row.getFloat(4)).isEqualTo(1.5f);
    assertThat(row.getDouble(5)).isEqualTo(0.1);
    assertThat(row.getBigDecimal(6)).isEqualTo("12345678901234567890123456789.50");
    assertThat(row.getString(7)).isEqualTo("Łódź 🐢");
    assertThat(row.getBytes(8)).containsExactly(0, -1);
    assertThat(row.getString(9)).isEqualTo("1969-12-31");
    assertThat(row.getString(10)).isEqualTo("23:59:59.123");
    assertThat(row.getTimestamp(11)).isEqualTo(Timestamp.valueOf("1969-12-31 23:59:59.999"));
    assertThat(row.getString(12)).isEqualTo("2024-12-31 22:00:00.000001+00");
    assertThat(row.getString(13)).isEqualTo("2 days");
    assertThat((Object[]) row.getArray(14).getArray()).containsExactly(new BigDecimal("1.5"), null);
    assertThat(Arrays.toString((Object[]) row.getArray(15).getArray())).isEqualTo("[2025-01-02]");
    assertThat(row.getString(16)).isEqualTo("[[\"a\"],null]");
    assertThat(row.getString(17)).isEqualTo("{\"k\":{\"n\":1}}");
    assertThat(row.getDate(18)).isNull();
    assertThat(row.getArray(19)).isNull();
    assertThat(row.getMetaData().getColumnType(6)).isEqualTo(Types.DECIMAL);
  }

  private static void checkParameters(Connection connection) throws SQLException {
    PreparedStatement echo = connection.prepareStatement("SELECT CAST(? AS VARCHAR)");
    for (Object value :
        new Object[] {
          true,
          (short) 2,
          4L,
          2.5,
          new BigDecimal("12345678901234567890.120"),
          "it's ?",
          Date.valueOf("2025-01-31"),
          Time.valueOf("23:59:59"),
          Timestamp.valueOf("2025-01-31 01:02:03.004")
        }) {
      echo.setObject(1, value);
      assertThat(Rows.read(echo.executeQuery()).only()).isEqualTo(value.toString());
    }
    echo.setBytes(1, new byte[] {'a', 0});
    assertThat(Rows.read(echo.executeQuery()).only()).isEqualTo("a\\x00");
    echo.setArray(1, connection.createArrayOf("DATE", new Object[] {Date.valueOf("2025-01-31")}));
    assertThat(Rows.read(echo.executeQuery()).only()).isEqualTo("[2025-01-31]");
    echo.setNull(1, Types.INTEGER);
    assertThat(Rows.read(echo.executeQuery()).only()).isNull();
    echo.addBatch();
    assertThat(echo.executeBatch()).containsExactly(0);

    PreparedStatement sum = connection.prepareStatement("SELECT ? + ?");
    sum.setInt(1, 1);
    assertThatThrownBy(sum::executeQuery).isInstanceOf(SQLException.class);
    sum.setInt(2, 2);
    assertThat(Rows.read(sum.executeQuery()).lines()).containsExactly("3");
    assertThat(connection.prepareStatement("CREATE SCHEMA s").execute()).isFalse();
  }

  private static void checkArraysOfNumbers(Connection connection, String serialization)
      throws SQLException {
    PreparedStatement echo = connection.prepareStatement("SELECT CAST(? AS VARCHAR)");
    echo.setArray(1, connection.createArrayOf("DOUBLE", new Object[] {0.25, 0.5, 1e-30}));
    assertThat(Rows.read(echo.executeQuery()).only()).isEqualTo("[0.25, 0.5, 1e-30]");
    echo.setArray(1, connection.createArrayOf("DECIMAL", new Object[] {new BigDecimal("1.5")}));
    if (serialization.equals("json")) {
      assertThat(Rows.read(echo.executeQuery()).only()).isEqualTo("[1.5]");
    } else {
      assertState("0A000", echo::executeQuery);
    }
  }

  private static void checkMetadata(DatabaseMetaData metadata) throws SQLException {
    assertThat(Rows.read(metadata.getSchemas()).lines()).anyMatch(line -> line.startsWith("sys"));
    ResultSet tables = metadata.getTables(null, "main", "%", new String[] {"TABLE"});
    assertThat(tables.next()).isTrue();
    assertThat(tables.getString("TABLE_NAME")).isEqualTo("t");
    ResultSet columns = metadata.getColumns(null, "main", "t", "k");
    assertThat(columns.next()).isTrue();
    assertThat(columns.getInt("ORDINAL_POSITION")).isEqualTo(2);
    assertThat(metadata.getTypeInfo().next()).isTrue();
    assertThat(metadata.getCatalogs().next()).isFalse();
    assertThat(metadata.getSQLKeywords()).contains("MODEL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"protobuf", "json"})
  void rowsComeInFramesAndFailuresKeepTheirState(String serialization) throws Exception {
    try (Connection connection = served.avatica(ADMIN, serialization)) {
      Statement statement = connection.createStatement();
      statement.setFetchSize(777);
      ResultSet rows = statement.executeQuery("SELECT a.x FROM t a, t b WHERE b.x < 12");
      long sum = 0;
      while (rows.next()) {
        sum += rows.getLong(1);
      }
      assertThat(sum).isEqualTo(12 * 499_500);
      assertThatThrownBy(() -> Rows.read(statement.executeQuery(FAILS_LATE)))
          .hasMessageContaining("by zero");
      statement.setMaxRows(5);
      assertThat(Rows.read(statement.executeQuery("SELECT a.x FROM t a, t b")).lines()).hasSize(5);
      assertThat(assertState("42P01", () -> statement.execute("SELECT * FROM tt")).getMessage())
          .contains("did you mean");

      statement.execute("SET schema = sys");
      connection.setAutoCommit(false);
      assertThat(connection.getSchema()).isEqualTo("sys");
      connection.setSchema("main");
      FutureTask<SQLException> running =
          new FutureTask<>(() -> assertState("57014", () -> statement.execute(ENDLESS)));
      new Thread(running).start();
      awaitEndless(1, "TRUE");
      connection.close();
      assertThat(running.get().getMessage()).contains("closed");
    }
  }

  @Test
  void microsecondsAreCutOnlyForAClientThatAsks() throws Exception {
    String stamp = "SELECT TIMESTAMP '1969-12-31 23:59:59.999999'";
    try (Connection connection = served.avatica(ADMIN, "protobuf")) {
      for (String sql : List.of(stamp, "SELECT [TIME '00:00:00.000001']")) {
        assertThat(assertState("22008", () -> lines(connection, sql)).getMessage())
            .contains("cut_to_milliseconds");
      }
    }
    Properties properties = new Properties();
    properties.setProperty("cut_to_milliseconds", "true");
    try (Connection connection =
        DriverManager.getConnection(served.avaticaUrl(ADMIN, "protobuf"), properties)) {
      assertThat(lines(connection, stamp)).containsExactly("1969-12-31T23:59:59.999");
    }
  }

  @Test
  void onlyAConnectionsOwnSettingsAreTakenFromItsProperties() throws Exception {
    Properties properties = new Properties();
    properties.setProperty("time_zone", "Asia/Tokyo");
    properties.setProperty("model", "inline:{version: '1.0', schemas: []}");
    properties.setProperty("lex", "JAVA");
    try (Connection connection =
        DriverManager.getConnection(served.avaticaUrl(ADMIN, "protobuf"), properties)) {
      assertThat(
              lines(connection, "SELECT TIMESTAMP WITH TIME ZONE '2025-01-01 00:00:00+00' \"a\""))
          .containsExactly("2025-01-01 09:00:00+09");
    }
    assertThat(ask(ADMIN, "openConnection", "'info': {'memory_limit': '1GB'}").path("sqlState"))
        .hasToString("\"42501\"");
  }

  @Test
  void aConnectionIsOnlyItsOwnUsersAndARequestLoadsNoClass() throws Exception {
    ask(ADMIN, "openConnection", "'info': {}");
    ask(ADMIN, "prepare", "'sql': 'SELECT x FROM t'");
    String execute =
        "'statementHandle': {'connectionId': 'c', 'id': 0, 'signature': {'cursorFactory':"
            + " {'style': 'RECORD', 'clazz': '"
            + NamedInASignature.class.getName()
            + "'}}}, 'parameterValues': [], 'maxRowCount': 2";
    assertThat(
            send(ADMIN, "{'request': 'execute', " + execute + "}").at("/results/0/firstFrame/rows"))
        .hasToString("[[0],[1]]");
    assertThat(loadedByName).isFalse();

    String fetch = "'statementId': 0, 'offset': 2, 'fetchMaxRowCount': 1";
    assertThat(ask("ann", "fetch", fetch).path("sqlState").asText()).isEqualTo("08003");
    ask("ann", "closeConnection", "");
    assertThat(ask(ADMIN, "fetch", fetch).at("/frame/rows")).hasToString("[[2]]");
    assertThat(ask(ADMIN, "fetch", fetch).path("sqlState").asText()).isEqualTo("24000");

    ask(ADMIN, "closeConnection", "");
    JsonNode refusal = ask(ADMIN, "fetch", "'offset': []");
    assertThat(refusal.path("sqlState").asText()).isEqualTo("08P01");
    assertThat(refusal.path("exceptions")).isEmpty();
  }

  private JsonNode ask(String user, String request, String fields) throws Exception {
    String rest = fields.isEmpty() ? "" : ", " + fields;
    return send(user, "{'request': '" + request + "', 'connectionId': 'c'" + rest + "}");
  }

  private JsonNode send(String user, String body) throws Exception {
    return json(served.send(user, "POST", "/", body.replace('\'', '"')));
  }
}
