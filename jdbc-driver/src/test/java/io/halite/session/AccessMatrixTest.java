package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.error.HaliteException;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.AccessChange;
import io.halite.sql.statement.Statement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of statement, as every role. */
class AccessMatrixTest {
  private static final Map<String, String> ROLES = new LinkedHashMap<>();

  static {
    ROLES.put("nobody", "");
    ROLES.put("columns", "QUERY (region) ON s.t");
    ROLES.put("filtered", "QUERY ON s.t");
    ROLES.put("reader", "QUERY ON SCHEMA s");
    ROLES.put("model_reader", "QUERY ON MODEL m");
    ROLES.put("builder", "BUILD ON SCHEMA s");
    ROLES.put("model_builder", "BUILD ON MODEL m");
    ROLES.put("model_admin", "ADMIN ON MODEL m");
    ROLES.put("table_admin", "ADMIN ON s.t");
    ROLES.put("schema_admin", "ADMIN ON SCHEMA s");
    ROLES.put("elsewhere", "ADMIN ON SCHEMA main");
    ROLES.put("admin", "ADMIN ON DATABASE");
  }

  private static final String ADMIN = "admin";
  private static final String OF_SCHEMA = ADMIN + " schema_admin";
  private static final String OF_TABLE = OF_SCHEMA + " table_admin";
  private static final String OF_MODEL = OF_TABLE + " model_admin";
  private static final String BUILDERS = OF_MODEL + " builder model_builder";
  private static final String READERS = OF_MODEL + " columns filtered reader model_reader";
  private static final String EVERYONE = String.join(" ", ROLES.keySet());

  /** {@code undo} puts back, with every right, what the statement changed. */
  private record Case(String allowed, String sql, List<String> undo) {
    Case(String allowed, String sql, String... undo) {
      this(allowed, sql, List.of(undo));
    }
  }

  private static final String MODEL = "MODEL %s AS SELECT SUM(n) FROM s.t GROUP BY region";
  private static final List<Case> CASES =
      List.of(
          new Case(READERS, "SELECT region FROM s.t"),
          new Case(READERS, "EXPLAIN ANALYZE SELECT region FROM s.t"),
          new Case(READERS, "VERIFY SELECT region FROM s.t"),
          new Case(READERS, "DESCRIBE s.t"),
          new Case(EVERYONE, "ADVISE"),
          new Case(ADMIN, "ADVISE BUDGET '0' APPLY"),
          new Case(ADMIN, "ADVISE FROM '$/t.csv'"),
          new Case(OF_TABLE, "VERIFY MODEL m"),
          new Case(OF_TABLE, "EXPLAIN BUILD MODEL m"),
          new Case(OF_TABLE, "EXPLAIN BUILD " + MODEL.formatted("draft")),
          new Case(ADMIN, "EXPLAIN BUILD MODEL FROM '$/spare.json'"),
          new Case(OF_TABLE, "SHOW CREATE MODEL m"),
          new Case(OF_SCHEMA, "SHOW CREATE VIEW s.v"),
          new Case(ADMIN, "SHOW CREATE TABLE s.t"),
          new Case(EVERYONE, "SHOW TABLES"),
          new Case(EVERYONE, "SET indexes = on"),
          new Case(ADMIN, "SET memory_limit = DEFAULT"),
          new Case(ADMIN, "SET threads = 1024"),
          new Case(EVERYONE, "SET engine = 'local'"),
          new Case(ADMIN, "SET spark.master = 'local'"),
          new Case(ADMIN, "SET spark.halite.staging = '$/staging'"),
          new Case(ADMIN, "SET auto_advise = off"),
          new Case(ADMIN, "SET auto_advise_every = '1 hour'"),
          new Case(ADMIN, "CREATE SCHEMA other"),
          new Case(ADMIN, "CREATE SCHEMA IF NOT EXISTS other FROM HIVE 'thrift://127.0.0.1:1'"),
          new Case(ADMIN, "REFRESH SCHEMA other"),
          new Case(ADMIN, "DROP SCHEMA other"),
          new Case(ADMIN, "CREATE EXTERNAL TABLE s.u STORED AS CSV LOCATION '$/t.csv'"),
          new Case(OF_SCHEMA, "DROP TABLE IF EXISTS s.u"),
          new Case(OF_SCHEMA, "CREATE OR REPLACE VIEW s.v AS SELECT 1 AS one"),
          new Case(OF_SCHEMA, "DROP VIEW s.v FORCE", "CREATE VIEW s.v AS SELECT 1 AS one"),
          new Case(OF_TABLE, "CREATE " + MODEL.formatted("other"), "DROP MODEL other"),
          new Case(OF_TABLE, "CREATE OR REPLACE " + MODEL.formatted("m")),
          new Case(OF_TABLE, "ALTER MODEL m ADD INDEX (n)"),
          new Case(ADMIN, "CREATE MODEL FROM '$/spare.json'"),
          new Case(OF_TABLE, "DROP MODEL spare", "CREATE MODEL FROM '$/spare.json'"),
          new Case(BUILDERS, "BUILD MODEL m"),
          new Case(BUILDERS, "MERGE SEGMENTS OF m"),
          new Case(OF_MODEL, "FREEZE SEGMENTS OF m"),
          new Case(OF_MODEL, "THAW SEGMENTS OF m"),
          new Case(OF_MODEL, "DROP SEGMENTS OF m"),
          new Case(BUILDERS, "CANCEL JOB 1"),
          new Case(BUILDERS, "RETRY JOB 1"),
          new Case(OF_TABLE, "CREATE INDEX IF NOT EXISTS i ON s.t (n)"),
          new Case(OF_TABLE + " builder", "BUILD INDEX i"),
          new Case(OF_TABLE, "DROP INDEX i", "CREATE INDEX i ON s.t (n)"),
          new Case(OF_TABLE + " builder", "REFRESH TABLE s.t"),
          new Case(OF_TABLE, "REFRESH TABLE s.t FORCE"),
          new Case(ADMIN, "COPY (SELECT 1 AS one) TO '$/one.csv'"),
          new Case(ADMIN, "BACKUP TO '$/backup'"),
          new Case(ADMIN, "CREATE USER extra"),
          new Case(ADMIN, "ALTER USER nobody PASSWORD 'no tenant may'"),
          new Case(ADMIN, "CREATE GROUP team"),
          new Case(ADMIN, "ALTER GROUP team ADD USER extra"),
          new Case(ADMIN, "DROP GROUP team"),
          new Case(ADMIN, "GRANT BUILD ON DATABASE TO extra"),
          new Case(OF_SCHEMA, "GRANT QUERY ON SCHEMA s TO extra"),
          new Case(OF_MODEL, "GRANT BUILD ON MODEL m TO extra"),
          new Case(OF_TABLE, "REVOKE IF EXISTS QUERY ON s.t FROM extra"),
          new Case(OF_TABLE, "CREATE OR REPLACE ROW FILTER f ON s.t TO extra USING (n > 1)"),
          new Case(ADMIN, "CREATE OR REPLACE ROW FILTER f ON s.t TO extra USING (n IN (SELECT 1))"),
          new Case(OF_TABLE, "DROP ROW FILTER IF EXISTS f ON s.t"),
          new Case(ADMIN, "DROP USER extra"));

  @Test
  void everyKindOfStatementHasACase() {
    Set<Class<?>> covered = new HashSet<>();
    for (Case each : CASES) {
      Statement statement = StatementParser.parse(each.sql);
      covered.add(
          statement instanceof Statement.ChangeAccess access
              ? access.change().getClass()
              : statement.getClass());
    }
    covered.add(Statement.ChangeAccess.class);
    assertThat(covered).containsAll(kinds(Statement.class)).containsAll(kinds(AccessChange.class));
  }

  private static List<Class<?>> kinds(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(each -> kinds(each).stream()).toList()
        : List.of(type);
  }

  @Test
  void eachRoleRunsWhatItIsGrantedAndNothingElse(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("t.csv"), "region,n,hidden\nN,1,a\nS,2,b\n");
    Files.writeString(
        folder.resolve("spare.json"),
        "{\"name\": \"spare\", \"fact\": \"s.t\", \"indexes\": [{\"dimensions\": [\"n\"]}]}");
    try (Session owner = Session.open(folder.resolve("db"), Map.of())) {
      define(owner, folder);
      SoftAssertions softly = new SoftAssertions();
      for (Case each : CASES) {
        for (String role : ROLES.keySet()) {
          long before = owner.database().catalog().current().number();
          String state = stateAs(role, each.sql, owner, folder);
          if (List.of(each.allowed.split(" ")).contains(role)) {
            // The job did not fail, which only those who may manage it are told.
            softly
                .assertThat(state)
                .as("%s as %s", each.sql, role)
                .isEqualTo(each.sql.startsWith("RETRY") ? "55000" : "");
            each.undo.forEach(undo -> run(owner, undo, folder));
          } else {
            softly
                .assertThat(state)
                .as("%s as %s", each.sql, role)
                .isEqualTo(each.allowed.equals(READERS) ? "42P01" : "42501");
            softly.assertThat(owner.database().catalog().current().number()).isEqualTo(before);
          }
        }
      }
      softly.assertAll();
    }
  }

  private static void define(Session owner, Path folder) {
    run(owner, "CREATE SCHEMA s", folder);
    run(owner, "CREATE EXTERNAL TABLE s.t STORED AS CSV LOCATION '$/t.csv'", folder);
    run(owner, "CREATE VIEW s.v AS SELECT 1 AS one", folder);
    run(owner, "CREATE " + MODEL.formatted("m"), folder);
    run(owner, "BUILD MODEL m", folder);
    ROLES.forEach(
        (role, grant) -> {
          run(owner, "CREATE USER " + role, folder);
          if (!grant.isEmpty()) {
            run(owner, "GRANT " + grant + " TO " + role, folder);
          }
        });
    run(owner, "CREATE ROW FILTER north ON s.t TO filtered USING (region = 'N')", folder);
  }

  /** Empty if it succeeds. */
  private static String stateAs(String role, String sql, Session owner, Path folder) {
    try (Session user = owner.forkAs(owner.accounts().require(role), Map.of(), List.of(folder))) {
      run(user, sql, folder);
      return "";
    } catch (HaliteException failure) {
      return failure.code().sqlState();
    }
  }

  static void run(Session session, String sql, Path folder) {
    session.execute(sql.replace("$", folder.toString()), List.of(), session.newExecution()).close();
  }
}
