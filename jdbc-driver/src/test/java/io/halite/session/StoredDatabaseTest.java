package io.halite.session;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.testing.Client;
import io.halite.testing.Shop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The resource {@code format-1} stands for users' databases, so it is never regenerated. Its model
 * {@code shop} has a frozen January, whose source file is gone, and a fresh February. Its model
 * {@code states} has every kind of measure over a pinned table. A merge is still queued.
 */
class StoredDatabaseTest {
  /** The source files had this time when they were built, and git does not keep it. */
  private static final FileTime BUILT = FileTime.from(Instant.parse("2025-03-01T00:00:00Z"));

  private static final String TOTALS =
      """
      SELECT tier, COUNT(*), SUM(amount), COUNT(DISTINCT buyer), COUNT(DISTINCT customer)
      FROM sales s LEFT JOIN customer c ON s.customer = c.id GROUP BY tier ORDER BY tier
      """;

  private static final String STATES =
      """
      SELECT MIN(buyer), MAX(sold_on), AVG(amount), VAR_POP(customer), COVAR_POP(customer, amount),
        SUM_LC(amount, sold_on), ARG_MAX(buyer, amount), APPROX_COUNT_DISTINCT(buyer),
        PERCENTILE_APPROX(amount, 0.5), APPROX_TOP_K(customer, 1), COLLECT_SET(region),
        SUM(DISTINCT customer), MEDIAN(amount), STRING_AGG(buyer, '' ORDER BY amount)
      FROM february
      """;

  @TempDir Path folder;

  @BeforeEach
  void copyTheDatabase() throws Exception {
    Shop.copy(Path.of(requireNonNull(getClass().getResource("/format-1")).toURI()), folder);
    for (Path source : Shop.files(folder.resolve("sources"))) {
      Files.setLastModifiedTime(source, BUILT);
    }
  }

  @Test
  void itAnswersFromItsCubesAndRemembersItsJobsAndQueries() throws Exception {
    try (Client client = new Client(folder, Map.of("read_only", "true"))) {
      assertThat(client.run("SELECT query, answered_by, row_count FROM sys.query_history").lines())
          .containsExactly("SELECT SUM(amount) FROM sales, index, 1");
      assertThat(client.line("SELECT SUM(hits) FROM sys.layouts")).isEqualTo("1");
      assertThat(client.run("SELECT kind, model, state FROM sys.jobs ORDER BY job_id").lines())
          .containsExactly(
              "build, shop, succeeded",
              "freeze, shop, succeeded",
              "build, states, succeeded",
              "merge, states, queued");
      assertThat(client.run("SELECT model, state FROM sys.segments ORDER BY 1, segment").lines())
          .containsExactly("shop, frozen", "shop, fresh", "states, fresh", "states, fresh");
      checkTotals(
          client, "index", "gold, 4, 150.50, 3, 1", "plain, 3, 90.00, 2, 1", "null, 1, 5.25, 1, 1");
      checkStates(client);
    }
  }

  @Test
  void itGoesOnFromItsDictionariesSnapshotsAndQueue() throws Exception {
    Files.writeString(
        folder.resolve("sources/sales/late.csv"),
        """
        sold_on,region,customer,buyer,amount
        2025-02-20,N,1,ann,1.00
        2025-02-21,S,2,zoe,2.00
        """);
    // No sale refers to the new customer, so the runs' keys show that they still hold.
    Files.writeString(folder.resolve("sources/customer.csv"), "id,tier\n1,gold\n2,plain\n7,new\n");
    String[] totals = {"gold, 5, 151.50, 3, 1", "plain, 4, 92.00, 3, 1", "null, 1, 5.25, 1, 1"};
    try (Client client = new Client(folder)) {
      checkTotals(client, "index+source", totals);
      assertThat(client.line("BUILD MODEL shop"))
          .as("one file of two rows is read")
          .startsWith("shop, 1, 1, 1, 2,");
      checkTotals(client, "index", totals);
      client.awaitJobs();
      assertThat(client.line("SELECT segments FROM sys.models WHERE model = 'states'"))
          .isEqualTo("1");
      checkStates(client);
    }
  }

  private static void checkTotals(Client client, String answeredBy, String... totals)
      throws SQLException {
    assertThat(client.run(TOTALS).lines()).containsExactly(totals);
    assertThat(client.answeredBy()).isEqualTo(answeredBy);
  }

  private static void checkStates(Client client) throws SQLException {
    assertThat(client.line("VERIFY " + STATES)).startsWith("query, same, index");
  }
}
