package io.halite.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.server.testing.Served;
import io.halite.testing.Rows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a connection holds from before its user's rights changed. */
class ChangedRightsTest extends WithPostgres {
  private static final String DECLARE =
      "DECLARE c CURSOR WITH HOLD FOR SELECT x FROM %s ORDER BY x";

  @BeforeEach
  void start() throws Exception {
    start(new Served(folder, "ann"));
    run("CREATE VIEW v AS SELECT x FROM t");
  }

  private record Loss(String table, String given, String taken) {}

  @Test
  void aCursorEndsWhenItsUserLosesWhatItReads() throws Exception {
    List<Loss> losses =
        List.of(
            new Loss("t", "GRANT QUERY ON t TO ann", "REVOKE QUERY ON t FROM ann"),
            new Loss("t", "GRANT QUERY (x, k) ON t TO ann", "REVOKE QUERY (x) ON t FROM ann"),
            new Loss("t", "GRANT ADMIN ON DATABASE TO ann", "REVOKE ADMIN ON DATABASE FROM ann"),
            new Loss(
                "v", "GRANT QUERY ON v TO ann", "CREATE ROW FILTER f ON t TO ann USING (k = 0)"));
    try (Connection ann = connect("ann")) {
      for (Loss loss : losses) {
        run(loss.given);
        execute(ann, DECLARE.formatted(loss.table));
        run("CREATE VIEW other AS SELECT 1", "GRANT QUERY ON other TO ann", "DROP VIEW other");
        assertThat(lines(ann, "FETCH 2 c")).as(loss.given).containsExactly("0", "1");
        run(loss.taken);
        refusal("42501", () -> execute(ann, "FETCH c"));
        refusal("42501", () -> execute(ann, "FETCH c"));
        execute(ann, "CLOSE c");
      }
      execute(ann, DECLARE.formatted("v"));
      run("DROP ROW FILTER f ON t");
      assertThat(lines(ann, "FETCH 2 c")).containsExactly("0", "3");
      run("DROP USER ann");
      refusal("28000", () -> execute(ann, "FETCH c"));
    }
  }

  @Test
  void soDoesAResultThatIsFetchedInParts() throws Exception {
    try (Connection postgres = connect("ann");
        Connection avatica = served.avatica("ann", "protobuf")) {
      postgres.setAutoCommit(false);
      for (Connection ann : List.of(postgres, avatica)) {
        run("GRANT QUERY ON t TO ann");
        Statement statement = ann.createStatement();
        statement.setFetchSize(7);
        ResultSet rows = statement.executeQuery("SELECT a.x FROM t a, t b WHERE b.x < 20");
        assertThat(rows.next()).isTrue();
        run("REVOKE QUERY ON t FROM ann");
        assertThatThrownBy(() -> Rows.read(rows)).hasMessageContaining("Permission denied");
      }
    }
  }

  @Test
  void aPreparedStarGivesNoColumnUnderAnothersName() throws Exception {
    run("GRANT QUERY (x) ON t TO ann");
    try (Connection ann = connect("ann", "prepareThreshold=1")) {
      PreparedStatement query = ann.prepareStatement("SELECT * FROM t ORDER BY 1 DESC LIMIT 1");
      for (int i = 0; i < 3; i++) {
        assertThat(column(query.executeQuery(), "x")).containsExactly("999");
      }
      run("REVOKE QUERY (x) ON t FROM ann", "GRANT QUERY (k) ON t TO ann");
      assertThat(column(query.executeQuery(), "k")).containsExactly("2");
      run("REVOKE QUERY ON t FROM ann");
      refusal("42P01", query::execute);
    }
  }
}
