package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.WithWarehouse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The catalog and SHOW CREATE MODEL give back each model that was accepted. */
class StoredModelsTest extends WithWarehouse {
  @BeforeEach
  void declare() throws Exception {
    warehouse.table("t", "SELECT 1 AS x, 'a' AS s, DATE '2025-01-05' AS day, [1, 2] AS items");
  }

  @Test
  void oneThatCouldNotBeReadAgainIsRefused() throws Exception {
    warehouse.run("CREATE MODEL m AS SELECT SUM(x) FROM t");
    for (String statement :
        List.of(
            "CREATE MODEL k AS SELECT x + 1 AS y, x + 2 AS \"Y\" FROM t GROUP BY 1, 2",
            "CREATE MODEL k AS SELECT SUM(x) AS \" \" FROM t",
            "CREATE MODEL k AS SELECT SUM(x) FROM t AS \" \"",
            "CREATE MODEL \" \" AS SELECT SUM(x) FROM t",
            "ALTER MODEL m ADD MEASURE \" \" AS MAX(x)")) {
      assertState("42P17", () -> warehouse.run(statement));
    }
    warehouse.reopen();
    assertThat(warehouse.run("SELECT model FROM sys.models").lines()).containsExactly("m");
  }

  @Test
  void oddTextsSurvive() throws Exception {
    warehouse.cube(
        "PARTITION BY day EVERY YEAR TIME ZONE '+05:30' AS SELECT x + 1 AS \"a.\"\"b\","
            + " COUNT(CASE WHEN s = '"
            + "a".repeat(50_001)
            + "' THEN 1 END), COUNT(*) FILTER (WHERE s = '\uD83D\uDE00''\\'),"
            + " SUM(x -- a comment\n + item)"
            + " FROM t AS \"f.g\" LEFT JOIN UNNEST(items) AS u(item) ON TRUE"
            + " GROUP BY 1, ROLLUP(s, item)");
    warehouse.run("ALTER MODEL m DROP LAYOUT 1");
    List<String> layouts = warehouse.run("SELECT * FROM sys.layouts").lines();
    String shown = warehouse.run("SHOW CREATE MODEL m").only().toString();
    warehouse.reopen();
    assertThat(warehouse.run("SHOW CREATE MODEL m").only()).isEqualTo(shown);

    warehouse.run("CREATE OR REPLACE MODEL FROM JSON '" + shown.replace("'", "''") + "'");
    assertThat(warehouse.run("SELECT * FROM sys.layouts").lines()).isEqualTo(layouts);
  }
}
