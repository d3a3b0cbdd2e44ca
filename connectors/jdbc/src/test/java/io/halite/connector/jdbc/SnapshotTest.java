package io.halite.connector.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.halite.testing.Child;
import io.halite.testing.Client;
import io.halite.testing.Loopback;
import io.halite.testing.SourcePage;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest extends WithPostgres {
  /** A variable that every test's process has. */
  private static final String PASSWORD = System.getenv("PATH");

  @Test
  void aModelJoinsParquetFactsToALookupThatMovesOnRefresh() throws Exception {
    postgres.execute(
        "CREATE TABLE shop (id int, city char(12)); INSERT INTO shop VALUES (0, 'Lyon'), (1, 'Kraków'), (2, 'Lyon')");
    warehouse.table("sale", "SELECT range % 4 AS shop_id, range AS amount FROM range(1000)");
    warehouse.duckdb(
        "CREATE TABLE shop AS FROM (VALUES (0, 'Lyon'), (1, 'Kraków'), (2, 'Lyon')) t(id, city)");
    create("shop", "table 'shop'");
    String sql = "SELECT city, SUM(amount) FROM sale JOIN shop ON shop_id = id GROUP BY city";
    warehouse.cube("AS SELECT SUM(amount) FROM sale JOIN shop ON shop_id = id GROUP BY city");
    warehouse.check("index", sql);

    postgres.execute("INSERT INTO shop VALUES (9, 'Oslo')");
    warehouse.run("REFRESH TABLE shop");
    warehouse.check("index", sql);

    String move = "UPDATE shop SET city = 'Nice' WHERE id = 2";
    postgres.execute(move);
    warehouse.check("index", sql);
    warehouse.run("REFRESH TABLE shop");
    warehouse.duckdb(move);
    warehouse.check("source", sql);
    warehouse.run("BUILD MODEL m");
    warehouse.check("index", sql);

    warehouse.run("DROP TABLE shop CASCADE");
    assertThat(folder.resolve("db/_tables")).isEmptyDirectory();
  }

  @Test
  void sysTablesShowsItsAge() throws Exception {
    create("t", "query 'SELECT 1 AS x; '");
    String sql = "SELECT refreshed_at FROM sys.tables";
    List<String> before = lines(sql);
    warehouse.run("REFRESH TABLE t");
    assertThat(lines(sql)).isNotEqualTo(before);
    assertThat(
            lines(
                "SELECT format, location, row_count, age_seconds BETWEEN 0 AND 600 FROM sys.tables"))
        .containsExactly("JDBC, " + postgres.url() + ", 1, true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true                                          | BOOLEAN         | true
          (-32768)::int2                                | SMALLINT        | -32768
          9223372036854775807                           | BIGINT          | 9223372036854775807
          0.1::float4                                   | FLOAT           | 0.1
          'NaN'::float8                                 | DOUBLE          | nan
          (10::numeric ^ 35 + 0.01)::numeric(38, 2)     | DECIMAL(38,2)   | 100000000000000000000000000000000000.01
          'ż😀 '::text                                  | VARCHAR         | `ż😀 `
          'a'::char(4)                                  | VARCHAR         | a
          '{"a": 1}'::jsonb                             | VARCHAR         | {"a": 1}
          'ab'::bytea                                   | VARBINARY       | ab
          DATE '1582-10-10'                             | DATE            | 1582-10-10
          TIME '23:59:59.999999'                        | TIME            | 23:59:59.999999
          TIMESTAMP '1986-01-01 00:05:00.000001'        | TIMESTAMP       | 1986-01-01 00:05:00.000001
          TIMESTAMPTZ '2025-03-01 01:00:00.5+02'        | TIMESTAMP WITH TIME ZONE | 2025-02-28 23:00:00.5
          (TIMESTAMPTZ '2025-03-01 23:00+00')::date     | DATE            | 2025-03-01
          ARRAY[1, NULL, 3]                             | INTEGER ARRAY   | [1, NULL, 3]
          ARRAY[DATE '2025-01-02']                      | DATE ARRAY      | [2025-01-02]
          ARRAY[]::text[]                               | VARCHAR ARRAY   | []
          """)
  void eachTypeArrivesExactly(String value, String type, String text) throws Exception {
    postgres.execute(
        "CREATE TABLE t AS SELECT " + value + " AS x LIMIT 0; INSERT INTO t VALUES (NULL)");
    create(
        "t", "query '" + ("SELECT " + value + " AS x UNION ALL TABLE t").replace("'", "''") + "'");
    assertThat(lines("DESCRIBE t")).containsExactly("x, " + type);
    List<String> values = lines("SELECT CAST(x AS VARCHAR) FROM t ORDER BY x");
    assertThat(values.get(0).replace("+00", "")).isEqualTo(text);
    assertThat(values.get(1)).isEqualTo("null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1.5::numeric                | ``                | 0A000
          1::numeric(40)              | ``                | 0A000
          1::money                    | ``                | 0A000
          INTERVAL '1 day'            | ``                | 0A000
          TIMETZ '01:00+01'           | ``                | 0A000
          B'101'                      | ``                | 0A000
          1.005::numeric              | (x DECIMAL(9, 2)) | 22003
          3000000000                  | (x INTEGER)       | 22003
          'NaN'::numeric(9, 2)        | ``                | 22P02
          'infinity'::timestamp       | ``                | 22008
          '-infinity'::timestamptz    | ``                | 22008
          'infinity'::date            | ``                | 22008
          TIME '24:00'                | ``                | 22008
          ARRAY[['a']]                | ``                | 42804
          now()                       | (x TIMESTAMP)     | 42804
          1 AS "X", 2                 | ``                | 42701
          """)
  void whatCannotArriveExactlyIsRefusedByName(String value, String columns, String state) {
    String query = "query 'SELECT " + value.replace("'", "''") + " AS x'";
    assertThat(assertState(state, () -> create("t " + columns, query)).getMessage())
        .contains("column \"x\"", postgres.url());
  }

  @Test
  void declaredColumnsChooseAndConvert() throws Exception {
    postgres.execute(
        "CREATE TABLE t AS SELECT 1.50::numeric AS \"Price\", INTERVAL '1 day' AS i, point(1, 2) AS p");
    create("t (i VARCHAR, price DECIMAL(9, 1))", "table 't'");
    assertThat(lines("SELECT * FROM t")).containsExactly("1 day, 1.5");
    postgres.execute("ALTER TABLE t DROP COLUMN i");
    assertState("42703", () -> warehouse.run("REFRESH TABLE t"));
    assertThat(lines("SELECT * FROM t")).containsExactly("1 day, 1.5");
  }

  @Test
  void aTableLargerThanTheHeapStreams() throws Exception {
    String create =
        "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION '%s' OPTIONS (user 'owner', query 'SELECT i, repeat(md5(i::text), 200) AS text FROM generate_series(1, 50000) i')";
    try (Child child = new Child(folder.resolve("small"))) {
      assertThat(child.run(create.formatted(postgres.url()))).isEmpty();
      assertThat(child.run("SELECT COUNT(*), SUM(i) FROM t")).isEqualTo("50000, 1250025000");
    }
  }

  @Test
  void theSourceIsOnlyReadAndItsErrorsKeepTheirState() throws Exception {
    postgres.execute("CREATE SEQUENCE s");
    assertState("25006", () -> create("t", "query 'SELECT nextval(''s'')'"));
    assertState("42P01", () -> create("t", "table 'absent'"));
    assertState("22023", () -> create("t", "table 'a', query 'b'"));
    assertState("22023", () -> create("t", "tabel 'a'"));
    assertThat(lines("SHOW TABLES")).isEmpty();
  }

  @Test
  void aTimeoutStopsAQueryThatTheSourceIsStillRunning() throws Exception {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      String sql =
          "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION '%s' OPTIONS (user 'owner', query 'SELECT 1 AS x FROM pg_sleep(600)')";
      assertState("57014", () -> statement.execute(sql.formatted(postgres.url())));
    }
  }

  @Test
  void aSourceThatIsDownIsNamedAndTheSnapshotStays() throws Exception {
    create("t", "query 'SELECT 1 AS x'");
    postgres.stop();
    try {
      assertThat(assertState("HV00N", () -> warehouse.run("REFRESH TABLE t")).getMessage())
          .contains(postgres.url());
      assertThat(lines("SELECT x FROM t")).containsExactly("1");
    } finally {
      postgres.start();
    }
    try (ServerSocket silent = Loopback.silentServer()) {
      String url = "jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/x";
      String sql =
          "CREATE EXTERNAL TABLE u STORED AS JDBC LOCATION '%s' OPTIONS (table 'u', timeout '1 second')";
      assertThat(assertState("HV00N", () -> warehouse.run(sql.formatted(url))).getMessage())
          .contains(url);
    }
  }

  @Test
  void aPasswordComesFromTheEnvironmentAndIsNeverStoredOrShown() throws Exception {
    createReader();
    String sql =
        "CREATE EXTERNAL TABLE t STORED AS JDBC LOCATION '%s' OPTIONS (query 'SELECT current_user::text AS u', user 'reader'%s)";
    String url = postgres.url();
    for (String bad :
        List.of(
            sql.formatted(url + "?password=hunter2", ""),
            sql.formatted(url.replace("//", "//reader:hunter2@"), ""),
            sql.formatted(url, ", password 'hunter2'"))) {
      assertThat(assertState("22023", () -> warehouse.run(bad)).getMessage())
          .doesNotContain("hunter2");
    }
    assertState(
        "HV00N", () -> warehouse.run(sql.formatted(url, ", password_env 'NOT_SET_AT_ALL'")));
    warehouse.run(sql.formatted(url, ", password_env 'PATH'"));
    assertThat(lines("SELECT u FROM t")).containsExactly("reader");
    warehouse.reopen();
    for (Path file : MoreFiles.fileTraverser().breadthFirst(folder.resolve("db"))) {
      if (Files.isRegularFile(file) && !file.endsWith("lock")) {
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(PASSWORD, "hunter2");
      }
    }
  }

  @Test
  void onlyAnAdminNamesASourceAndOnlyItsOwnVariables() throws Exception {
    warehouse.run("CREATE USER ann");
    warehouse.run("CREATE USER root");
    warehouse.run("GRANT ADMIN ON DATABASE TO root");
    warehouse.actAs("ann", Map.of());
    assertState("42501", () -> create("t", "query 'SELECT 1 AS x'"));
    warehouse.actAs("root", Map.of());
    assertState("42501", () -> create("t", "query 'SELECT 1 AS x', password_env 'PATH'"));
    create("t", "query 'SELECT 1 AS x'");
    warehouse.run("GRANT QUERY ON TABLE t TO ann");
    warehouse.actAs("ann", Map.of());
    assertThat(lines("SELECT location, age_seconds >= 0 FROM sys.tables"))
        .containsExactly("null, true");
    assertState("42501", () -> warehouse.run("REFRESH TABLE t"));
  }

  @Test
  void anotherProcessSeesARefresh() throws Exception {
    postgres.execute("CREATE TABLE t AS SELECT 1 AS x");
    create("t", "table 't'");
    try (Client reader = new Client(folder.resolve("db"), Map.of("read_only", "true"))) {
      assertThat(reader.line("SELECT x FROM t")).isEqualTo("1");
      postgres.execute("UPDATE t SET x = 2");
      warehouse.run("REFRESH TABLE t");
      assertThat(reader.line("SELECT x FROM t")).isEqualTo("2");
    }
  }

  @Test
  void thePageRuns() throws Exception {
    createReader();
    postgres.execute(
        """
        CREATE TABLE shops AS SELECT * FROM (VALUES (1, 'Lyon', true), (2, 'Paris', true)) t(id, city, open);
        CREATE TABLE orders AS SELECT 1::bigint AS id, 2.5::numeric AS total, now() AS updated_at;
        GRANT USAGE ON SCHEMA public TO reader; GRANT SELECT ON shops, orders TO reader""");
    warehouse.table("sales", "SELECT 1 + range % 2 AS shop_id, range AS amount FROM range(4)");
    assertThat(
            SourcePage.run(
                "databases.md",
                warehouse,
                Map.of(
                    "jdbc:postgresql://db:5432/shop",
                    postgres.url(),
                    "HALITE_SOURCE_SHOP",
                    "PATH")))
        .hasSize(2)
        .startsWith(List.of("Lyon, 2", "Paris, 4"));
  }

  private static void createReader() throws SQLException {
    postgres.execute(
        "DROP ROLE IF EXISTS reader; CREATE ROLE reader LOGIN PASSWORD $$" + PASSWORD + "$$");
  }
}
