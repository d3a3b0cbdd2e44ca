package io.halite.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.halite.sample.Answer;
import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.Ssb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Debian's psql, SQLAlchemy, psycopg2 and pandas, against a server process with SSB's cube. */
@Tag("cluster")
@Timeout(300)
class PostgresClientsTest {
  private static final String ANALYST = "analyst";
  private static final String PASSWORD = "hér secret";
  private static final List<Sample.Query> QUERIES = new Ssb().queries();

  @TempDir static Path folder;
  private static Engines engines;
  private static ServerProcess server;
  private static String uri;

  @BeforeAll
  static void serve() throws Exception {
    engines = new Engines(SampleFiles.generate(new Ssb(), 0.01, folder));
    engines.buildModel();
    server = new ServerProcess(engines.folder);
    uri = server.printed("(postgresql://\\S+)");
    assertThat(
            psql(
                ServerProcess.USER,
                server.password(),
                "CREATE SCHEMA secret; CREATE VIEW secret.plans AS SELECT 1 AS one",
                "CREATE VIEW prices AS SELECT 1.50 AS price, ['a b'] AS tags, DATE '2025-01-31' AS day",
                "CREATE USER " + ANALYST + " PASSWORD '" + PASSWORD + "'",
                "GRANT QUERY ON SCHEMA main TO " + ANALYST))
        .containsExactly("CREATE SCHEMA", "CREATE VIEW", "CREATE VIEW", "CREATE USER", "GRANT");
  }

  @AfterAll
  static void stop() throws Exception {
    if (server != null) {
      server.close();
    }
    engines.close();
  }

  @Test
  void psqlBrowsesWhatItsUserWasGranted() throws Exception {
    List<String> tables =
        engines.files.tables().stream().map(table -> "main|" + table + "|table|halite").toList();
    assertThat(asAnalyst("\\dt")).isEqualTo(tables);
    assertThat(asAnalyst("\\d"))
        .containsAll(tables)
        .contains("main|prices|view|halite")
        .hasSize(tables.size() + 1);
    assertThat(asAnalyst("\\d prices"))
        .containsExactly("price|numeric(3,2)|||", "tags|text[]|||", "day|date|||");
    assertThat(asAnalyst("\\d part"))
        .contains("p_partkey|integer|||", "p_name|text|||")
        .noneMatch(line -> line.contains("ERROR"));
    assertThat(asAnalyst("\\dn")).containsExactly("main|halite", "sys|halite");
    assertThat(asAnalyst("\\l")).singleElement().asString().startsWith("halite|halite|UTF8|");
    assertThat(asAnalyst("\\dv secret.*", "SELECT * FROM secret.plans"))
        .noneMatch(line -> line.contains("|"))
        .anyMatch(line -> line.contains("no table or view"));

    assertThat(
            psql(
                ServerProcess.USER,
                server.password(),
                "\\d+ secret.plans",
                "\\d+ part",
                "\\dt+",
                "\\dn+",
                "\\l+",
                "\\du",
                "\\df",
                "\\di"))
        .contains("one|integer||||plain|", "secret|halite||")
        .noneMatch(line -> line.contains("ERROR"));
  }

  @Test
  void psqlWithNoPasswordOrAWrongOneStaysOut() throws Exception {
    assertThat(psql(ANALYST, "", "SELECT 1"))
        .singleElement()
        .asString()
        .contains("no password supplied");
    assertThat(psql(ANALYST, "wrong", "SELECT 1")).first().asString().contains("password is wrong");
  }

  @Test
  void psqlRunsTheQueries() throws Exception {
    assertThat(asAnalyst(QUERIES.stream().map(Sample.Query::sql).toArray(String[]::new)))
        .containsExactlyInAnyOrderElementsOf(expected());
    assertThat(asAnalyst("\\set FETCH_COUNT 2", "SELECT * FROM range(3) ORDER BY 1"))
        .containsExactly("0", "1", "2");
    assertThat(asAnalyst(QUERIES.get(0).sql(), "SELECT answered_by FROM sys.last_query"))
        .endsWith("index");
  }

  @Test
  void sqlAlchemyReflectsAndPandasRunsTheQueries() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "/usr/bin/python3",
                "-c",
                Resources.toString(Resources.getResource(getClass(), "reflect.py"), UTF_8),
                uri));
    QUERIES.forEach(query -> command.add(query.sql()));
    assertThat(run(ANALYST, PASSWORD, command)).containsExactlyInAnyOrderElementsOf(expected());
  }

  @Test
  void theJdbcDriverRunsTheQueries() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:" + uri, ANALYST, PASSWORD)) {
      for (Sample.Query query : QUERIES) {
        Engines.check(
            Answer.of(connection, query.sql()), Answer.of(engines.duckdb, query.sql()), query);
      }
    }
  }

  /** DuckDB's rows for all the queries, as psql prints them. */
  private static List<String> expected() throws SQLException {
    List<String> lines = new ArrayList<>();
    for (Sample.Query query : QUERIES) {
      for (Object[] row : Answer.of(engines.duckdb, query.sql()).rows()) {
        lines.add(Stream.of(row).map(cell -> Objects.toString(cell, "")).collect(joining("|")));
      }
    }
    assertThat(lines).hasSizeGreaterThan(QUERIES.size());
    return lines;
  }

  private static List<String> asAnalyst(String... commands) throws Exception {
    return psql(ANALYST, PASSWORD, commands);
  }

  private static List<String> psql(String user, String password, String... commands)
      throws Exception {
    // From a file, since the encoding of arguments depends on the locale.
    Path script = Files.createTempFile(folder, "commands", ".sql");
    Files.write(
        script,
        Stream.of(commands).map(line -> line.startsWith("\\") ? line : line + ";").toList());
    return run(user, password, List.of("psql", "-XAtw", "-f", script.toString(), uri));
  }

  private static List<String> run(String user, String password, List<String> command)
      throws Exception {
    Path passwords = Files.createTempFile(folder, "passwords", "");
    Files.writeString(passwords, password.isEmpty() ? "" : "*:*:*:*:" + password);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("PG") || name.startsWith("PYTHON"));
    builder
        .environment()
        .putAll(Map.of("PGUSER", user, "PGPASSFILE", passwords.toString(), "LC_ALL", "C"));
    Process process = builder.start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    process.waitFor();
    return lines;
  }
}
