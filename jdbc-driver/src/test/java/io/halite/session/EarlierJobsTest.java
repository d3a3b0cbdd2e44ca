package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Jobs that ran while their model had other tables. */
class EarlierJobsTest extends WithWarehouse {
  @Test
  void aFailureIsShownOnlyToThoseWhoMayReadWhatItQuotes() throws Exception {
    warehouse.table("open", "SELECT 'north' AS word");
    warehouse.table("closed", "SELECT 'classified' AS word");
    for (String table : new String[] {"closed", "open"}) {
      warehouse.run(
          "CREATE OR REPLACE MODEL m AS SELECT SUM(CAST(word AS INT)) FROM \"" + table + "\"");
      assertState("22P02", () -> warehouse.run("BUILD MODEL m"));
    }
    assertThat(warehouse.run("CANCEL JOB 1").lines().get(0)).contains("classified");
    warehouse.run("CREATE USER u");
    warehouse.run("GRANT QUERY, BUILD ON \"open\" TO u");
    warehouse.reopen();

    warehouse.actAs("u", Map.of());
    assertThat(warehouse.run("SELECT error LIKE '%north%' FROM sys.jobs ORDER BY job_id").lines())
        .containsExactly("null", "true");
    assertThat(warehouse.run("CANCEL JOB 1").lines().get(0)).doesNotContain("classified");
  }
}
