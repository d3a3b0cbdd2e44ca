package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.halite.server.testing.Served;
import io.halite.testing.Rows;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PSQLException;

/** What a program sees through PostgreSQL's JDBC driver. */
class DriverTest extends WithPostgres {
  private static final String ALWAYS_BINARY = "prepareThreshold=-1";

  private Connection admin;

  @BeforeEach
  void start() throws Exception {
    start(new Served(folder, "ann"));
    admin = connect(Served.ADMIN);
  }

  @AfterEach
  void disconnect() throws SQLException {
    admin.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepareThreshold=0", ALWAYS_BINARY})
  void valuesComeBackAsTheyWereSent(String mode) throws SQLException {
    List<Object> values =
        List.of(
            true,
            7,
            Long.MIN_VALUE,
            1.5f,
            1e-300,
            Double.NEGATIVE_INFINITY,
            "żółw 🐢",
            new BigDecimal("-12345678901234567890123456.789012"),
            new BigDecimal("0.00001"),
            new BigDecimal("0.00"),
            new BigDecimal("10000"),
            LocalDate.of(2025, 1, 31),
            LocalDate.of(-43, 3, 15),
            LocalTime.of(1, 2, 3, 4000),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_000),
            LocalDateTime.of(-43, 3, 15, 12, 0),
            OffsetDateTime.of(2025, 6, 1, 0, 0, 0, 0, ZoneOffset.UTC),
            new PGInterval(1, 2, -3, 4, 5, 6.5));
    try (Connection connection = connect("ann", mode)) {
      PreparedStatement all =
          connection.prepareStatement("SELECT ?" + ", ?".repeat(values.size() + 3));
      List<Object> arrays =
          List.of(
              new byte[] {0, -1, '\\'},
              new long[] {1, -2},
              new String[] {"", "NULL", null, "a,\"b\\ {'}"},
              connection.createArrayOf(
                  "numeric", new Object[] {new BigDecimal("1.25"), BigDecimal.TEN}));
      int index = 0;
      for (Object value : Iterables.concat(values, arrays)) {
        all.setObject(++index, value);
      }
      ResultSet row = all.executeQuery();
      assertThat(row.next()).isTrue();
      index = 0;
      for (Object value : values) {
        assertThat((Object) row.getObject(++index, value.getClass())).isEqualTo(value);
      }
      assertThat(row.getBytes(++index)).isEqualTo(arrays.get(0));
      assertThat((Object[]) row.getArray(++index).getArray()).containsExactly(1L, -2L);
      assertThat(row.getArray(++index).getArray()).isEqualTo(arrays.get(2));
      assertThat((Object[]) row.getArray(++index).getArray())
          .containsExactly(new BigDecimal("1.25"), new BigDecimal("10.00"));
    }
  }

  /** The texts are what PostgreSQL 15 gives for the same values. */
  @Test
  void textHasPostgresForms() throws SQLException {
    ResultSet row =
        admin
            .createStatement()
            .executeQuery(
                "SELECT 2::DOUBLE, 'nan'::DOUBLE, INTERVAL '-14 months 3 days -1 second', INTERVAL 0 DAY, [true, NULL],"
                    + " [TIMESTAMP '2025-01-01'], TIMESTAMPTZ '2025-01-01 00:00Z' AT TIME ZONE 'UTC', {'a': [[1]], 'b': MAP {'k': 1.5}}");
    assertThat(row.next()).isTrue();
    List<String> texts = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      texts.add(row.getString(i));
    }
    assertThat(texts)
        .containsExactly(
            "2",
            "NaN",
            "-1 years -2 mons +3 days -00:00:01",
            "00:00:00",
            "{t,NULL}",
            "{\"2025-01-01 00:00:00\"}",
            "2025-01-01 00:00:00",
            "{\"a\":[[1]],\"b\":{\"k\":1.5}}");
  }

  @Test
  void parametersWithNoTypeTakeThatOfTheirPlace() throws SQLException {
    try (Connection connection = connect(Served.ADMIN, "stringtype=unspecified")) {
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT x FROM t WHERE x < ? AND k = ANY (?) AND DATE '2025-01-01' + x >= ? AND TIMESTAMP '2025-01-01 10:00' = ? ORDER BY x LIMIT ?");
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= 5; i++) {
        types.add(query.getParameterMetaData().getParameterTypeName(i));
      }
      assertThat(types).containsExactly("int8", "_int8", "date", "timestamp", "int8");
      query.setString(1, "10");
      query.setString(2, "{0,1}");
      query.setDate(3, Date.valueOf("2025-01-03"));
      query.setTimestamp(4, Timestamp.valueOf("2025-01-01 10:00:00"));
      query.setString(5, "3");
      assertThat(column(query.executeQuery(), "x")).containsExactly("3", "4", "6");
      query.setString(1, "3.5");
      assertThat(refusal("22P02", query::execute).getMessage()).contains("$1");
    }
  }

  @Test
  void aPreparedStatementSurvivesNullsAndANewDefinition() throws SQLException {
    execute(admin, "CREATE VIEW v AS SELECT 1 AS a");
    PreparedStatement query = admin.prepareStatement("SELECT COALESCE(?, a) AS b, ? AS c FROM v");
    for (int i = 0; i < 7; i++) {
      query.setLong(1, 5);
      query.setString(2, "text");
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("5, text");
    }
    query.setNull(1, Types.BIGINT);
    query.setNull(2, Types.VARCHAR);
    assertThat(column(query.executeQuery(), "b")).containsExactly("1");
    execute(admin, "CREATE OR REPLACE VIEW v AS SELECT 1.5 AS a");
    assertThat(column(query.executeQuery(), "b")).containsExactly("1.5");
  }

  /** The driver keeps the first description, and rounds a number in text to the scale there. */
  @Test
  void theFirstRunOfAStatementDoesNotNarrowTheLaterOnes() throws SQLException {
    execute(admin, "CREATE VIEW v AS SELECT 1.5 AS a");
    try (Connection connection =
        connect(Served.ADMIN, "prepareThreshold=1", "binaryTransfer=false")) {
      PreparedStatement view = connection.prepareStatement("SELECT a FROM v");
      assertThat(Rows.read(view.executeQuery()).lines()).containsExactly("1.5");
      execute(admin, "CREATE OR REPLACE VIEW v AS SELECT 1.125 AS a");
      assertThat(Rows.read(view.executeQuery()).lines()).containsExactly("1.125");

      // Here the driver cannot prepare a statement again.
      connection.setAutoCommit(false);
      PreparedStatement query = connection.prepareStatement("SELECT 1.5 * ?, COALESCE(?, 1)");
      query.setBigDecimal(1, BigDecimal.ONE);
      query.setNull(2, Types.BIGINT);
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("1.5, 1");
      query.setBigDecimal(1, new BigDecimal("0.001"));
      query.setLong(2, 5_000_000_000L);
      assertThat(Rows.read(query.executeQuery()).lines()).containsExactly("0.0015, 5000000000");
    }
  }

  @Test
  void rowsComeInPartsFromPortalsAndCursors() throws SQLException {
    admin.setAutoCommit(false);
    Statement first = admin.createStatement();
    first.setFetchSize(7);
    ResultSet rows = first.executeQuery("SELECT x FROM t ORDER BY x");
    execute(
        admin,
        "DECLARE \"C\" NO SCROLL CURSOR WITH HOLD FOR SELECT x FROM t WHERE x < 5 ORDER BY x");
    assertThat(lines(admin, "FETCH FORWARD 2 FROM \"C\"")).containsExactly("0", "1");
    assertThat(column(rows, "x")).isEqualTo(run("SELECT x FROM t ORDER BY x"));
    admin.setAutoCommit(true);
    assertThat(lines(admin, "FETCH ALL \"C\"")).containsExactly("2", "3", "4");
    refusal("0A000", () -> execute(admin, "FETCH PRIOR \"C\""));
    execute(admin, "CLOSE \"C\"");
    refusal("34000", () -> execute(admin, "FETCH \"C\""));
    refusal("22012", () -> execute(admin, FAILS_LATE));
    assertThat(lines(admin, "SELECT 1")).containsExactly("1");
  }

  @Test
  void errorsPointIntoTheClientsOwnText() throws SQLException {
    String sql = "SELECT $tag$ '🐢 $tag$, /* a /* nested */ one */\n'a' LIKE 'a\\_', y FROM t";
    PSQLException failure = refusal("42703", () -> execute(admin, sql));
    assertThat(failure.getServerErrorMessage().getPosition())
        .isEqualTo(sql.codePointCount(0, sql.indexOf("y FROM")) + 1);
    assertThat(failure.getServerErrorMessage().getMessage()).startsWith("there is no column");
  }

  @Test
  void backslashesMeanWhatTheyDoInPostgres() throws SQLException {
    assertThat(lines(admin, "SELECT hex('\\x00ff'::bytea), length('\\x00ff')"))
        .containsExactly("00FF, 6");
    for (String bytes :
        List.of("bytea '\\x00 ff'", "E'\\\\x00ff'::bytea", "CAST($$\\000\\377$$ AS bytea)")) {
      assertThat(lines(admin, "SELECT hex(" + bytes + ")")).as(bytes).containsExactly("00FF");
    }
    String hashes =
        " FROM (VALUES (unhex('00ff'), '\\x00ff'), (unhex('006666'), '')) t(hash, note)";
    for (String test :
        List.of(
            "hash = '\\x00ff'",
            "hash IN ('\\x0102', E'\\\\x00FF')",
            "hash = ('\\x00ff')::bytea",
            "hash = COALESCE(NULLIF(hash, hash), '\\x00ff')",
            "hash = ANY('{\"\\\\x00ff\", NULL}'::bytea[])",
            "note = '\\x00ff'")) {
      assertThat(lines(admin, "SELECT hex(hash)" + hashes + " WHERE " + test))
          .as(test)
          .containsExactly("00FF");
    }
    assertThat(
            lines(
                admin,
                "SELECT 'a_'~~'a\\_', 'A_' !~~* ('a' || '\\_'), 'a_' OPERATOR(pg_catalog.~~) 'a\\_'"))
        .containsExactly("true, false, true");
    assertThat(
            lines(
                admin,
                "SELECT 'a_' LIKE 'a\\_', 'ab' LIKE 'a' || ('\\') || '_' AS b, 'a\\b' LIKE 'a\\_' ESCAPE '!',"
                    + " CASE WHEN 'A%' ILIKE CASE WHEN 'x' LIKE 'x' THEN lower('A\\%') END THEN 1 END,"
                    + " '%' NOT LIKE '\\%'::character varying"))
        .containsExactly("true, false, true, 1, false");
  }

  @Test
  void aTransactionBoundsSettingsAndSaysWhatItCannotUndo() throws SQLException {
    admin.setAutoCommit(false);
    execute(admin, "SET indexes = off; SET LOCAL TIME ZONE 'Europe/Paris'");
    Savepoint savepoint = admin.setSavepoint();
    execute(admin, "SET threads = 7");
    refusal("42P01", () -> execute(admin, "SELECT * FROM nothing"));
    refusal("25P02", () -> execute(admin, "SELECT 1"));
    admin.rollback(savepoint);
    assertThat(lines(admin, "SELECT current_setting('threads') = '7', current_setting('timezone')"))
        .containsExactly(
            Runtime.getRuntime().availableProcessors() == 7
                ? "true, Europe/Paris"
                : "false, Europe/Paris");
    admin.commit();
    assertThat(lines(admin, "SELECT current_setting('indexes')")).containsExactly("off");
    assertThat(lines(admin, "SHOW TIME ZONE")).doesNotContain("Europe/Paris");

    execute(admin, "CREATE SCHEMA s");
    admin.rollback();
    assertThat(admin.getWarnings().getMessage()).contains("not rolled back");
    for (String lasting :
        List.of(
            "DROP SCHEMA s",
            "/* again */ create or replace view s.v as select 1",
            "CREATE USER intruder",
            "GRANT QUERY ON DATABASE TO public")) {
      refusal("25001", () -> execute(admin, lasting));
      admin.rollback();
    }
    admin.setReadOnly(true);
    refusal("25006", () -> execute(admin, "DROP SCHEMA s"));
    admin.setAutoCommit(true);

    execute(admin, "SET search_path TO \"$user\", s, public");
    assertThat(admin.getSchema()).isEqualTo("s");
    execute(admin, "BEGIN; COMMIT; DISCARD ALL");
    assertThat(lines(admin, "SELECT current_schema, current_setting('indexes')"))
        .containsExactly("main, on");
    refusal("3F000", () -> execute(admin, "SET search_path = nowhere"));
    refusal("22023", () -> execute(admin, "SET client_encoding = 'LATIN1'"));
    refusal("42704", () -> execute(admin, "SHOW nothing"));
    execute(admin, "SET TIME ZONE 'GMT-02:00'");
    assertThat(lines(admin, "SELECT TIMESTAMPTZ '2025-01-01 00:00Z'::text"))
        .containsExactly("2025-01-01 02:00:00+02");
  }

  @Test
  void commandsGiveTheirRowsInEveryMode() throws SQLException {
    execute(admin, "CREATE MODEL m AS SELECT SUM(x) FROM t GROUP BY k");
    assertThat(lines(admin, "BUILD MODEL m")).hasSize(1);
    for (String mode : List.of("preferQueryMode=simple", ALWAYS_BINARY)) {
      try (Connection connection = connect(Served.ADMIN, mode)) {
        assertThat(column(connection.prepareStatement("SHOW MODELS").executeQuery(), "model"))
            .containsExactly("m");
        assertThat(lines(connection, "SELECT SUM(x) FROM t WHERE k = 1")).containsExactly("166167");
        assertThat(lines(connection, "SELECT answered_by FROM sys.last_query"))
            .containsExactly("index");
      }
    }
  }

  @Test
  void everyMetadataCallAnswers() throws Exception {
    run(
        "CREATE VIEW a_b AS SELECT 1.50 AS price, ['x'] AS tags",
        "CREATE VIEW axb AS SELECT 1 AS one");
    DatabaseMetaData meta = admin.getMetaData();
    assertThat(column(meta.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "main", "pg_catalog", "sys");
    assertThat(column(meta.getTables(null, "main", "%", new String[] {"TABLE"}), "TABLE_NAME"))
        .containsExactly("t");
    ResultSet price = meta.getColumns(admin.getCatalog(), "main", "a\\_b", "%");
    assertThat(price.next()).isTrue();
    assertThat(
            List.of(
                price.getInt("DATA_TYPE"),
                price.getInt("COLUMN_SIZE"),
                price.getInt("DECIMAL_DIGITS")))
        .containsExactly(Types.NUMERIC, 3, 2);
    assertThat(column(price, "TYPE_NAME")).containsExactly("_text");
    assertThat(meta.getSQLKeywords()).contains("qualify").doesNotContain("select");

    for (Method method : DatabaseMetaData.class.getMethods()) {
      if (method.getDeclaringClass() != DatabaseMetaData.class) {
        continue;
      }
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(
                  type ->
                      type == int.class
                          ? (Object) 0
                          : type == boolean.class ? (Object) false : null)
              .toArray();
      if (arguments.length >= 3 && method.getParameterTypes()[2] == String.class) {
        arguments[2] = "t";
      }
      try {
        method.invoke(meta, arguments);
      } catch (InvocationTargetException failure) {
        // Those that the driver itself lacks.
        assertThat(failure.getCause())
            .as(method + ": " + failure.getCause())
            .isInstanceOf(SQLFeatureNotSupportedException.class);
      }
    }
  }

  @Test
  void theCatalogShowsAUserOnlyWhatWasGranted() throws SQLException {
    run(
        "CREATE SCHEMA secret",
        "CREATE VIEW secret.v AS SELECT 1 AS hush",
        "CREATE VIEW open AS SELECT x FROM t");
    String oid = lines(admin, "SELECT 'secret.v'::regclass").get(0);
    String all =
        "SELECT relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid"
            + " WHERE relnamespace::regnamespace NOT IN ('pg_catalog', 'information_schema', 'sys') ORDER BY 1, 2";
    assertThat(lines(admin, all)).containsExactly("open, x", "t, k", "t, x", "v, hush");
    try (Connection ann = connect("ann")) {
      assertThat(lines(ann, all)).isEmpty();
      refusal("42P01", () -> execute(ann, "SELECT * FROM t"));
      execute(admin, "GRANT QUERY (k) ON TABLE t TO ann; GRANT QUERY ON TABLE open TO ann");
      assertThat(lines(ann, all)).containsExactly("open, x", "t, k");
      assertThat(
              lines(
                  ann,
                  "SELECT column_name FROM information_schema.columns WHERE table_name IN ('t', 'v')"))
          .containsExactly("k");
      assertThat(column(ann.getMetaData().getSchemas(), "TABLE_SCHEM")).doesNotContain("secret");
      assertThat(
              lines(
                  ann,
                  "SELECT "
                      + oid
                      + "::regclass, pg_get_viewdef('open') IS NULL, definition IS NULL FROM pg_views"))
          .containsExactly(oid + ", true, true");
      assertThat(lines(ann, "SELECT rolname FROM pg_roles WHERE rolcanlogin"))
          .containsExactly("ann");
      refusal("42P01", () -> execute(ann, "SELECT 'secret.v'::regclass"));
      refusal("42501", () -> execute(ann, "DROP VIEW open"));
      refusal("42501", () -> execute(ann, "SET memory_limit = '1GB'"));
      refusal("42501", () -> connect("ann", "options=-c%20memory_limit=1GB"));
      execute(admin, "REVOKE QUERY ON TABLE open FROM ann");
      assertThat(lines(ann, all)).containsExactly("t, k");
      execute(admin, "DROP USER ann");
      refusal("28000", () -> execute(ann, "SELECT 1"));
    }
  }

  @Test
  void aStatementIsStoppedOnlyByItsOwnUser() throws Exception {
    Statement statement = admin.createStatement();
    String pid = lines(admin, "SELECT pg_backend_pid()").get(0);
    CompletableFuture<?> running =
        CompletableFuture.runAsync(() -> refusal("57014", () -> statement.execute(ENDLESS)));
    awaitEndless(1, "TRUE");
    try (Connection ann = connect("ann")) {
      assertThat(
              lines(
                  ann, "SELECT pg_terminate_backend(" + pid + "), COUNT(*) FROM pg_stat_activity"))
          .containsExactly("false, 1");
    }
    statement.cancel();
    running.get();

    execute(admin, "SET statement_timeout = '20ms'");
    assertThat(refusal("57014", () -> statement.execute(ENDLESS)).getMessage())
        .contains("statement_timeout");
    execute(admin, "RESET statement_timeout");

    // As Superset stops a query.
    running = CompletableFuture.runAsync(() -> refusal("57P01", () -> statement.execute(ENDLESS)));
    awaitEndless(1, "sql_state IS NULL");
    try (Connection other = connect(Served.ADMIN)) {
      assertThat(
              lines(
                  other,
                  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = '"
                      + pid
                      + "'"))
          .containsExactly("true");
    }
    running.get();
  }
}
