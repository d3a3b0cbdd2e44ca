package io.halite.session;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.Halite;
import io.halite.testing.Client;
import io.halite.testing.Rows;
import io.halite.testing.Shop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The resources {@code format-N} stand for users' databases, so they are never regenerated.
 *
 * <p>In the first, the model {@code shop} has a frozen January, whose source file is gone, and a
 * fresh February. The model {@code states} has every kind of measure over a pinned table. A merge
 * is still queued. The second has the advisor's indexes, a table index, a view and a restricted
 * user. The third has digests where those have copies of their lookups.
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

  private void copy(int format) throws Exception {
    Shop.copy(Path.of(requireNonNull(getClass().getResource("/format-" + format)).toURI()), folder);
    for (Path source : Shop.files(folder.resolve("sources"))) {
      Files.setLastModifiedTime(source, BUILT);
    }
  }

  @Test
  void itAnswersFromItsCubesAndRemembersItsJobsAndQueries() throws Exception {
    copy(1);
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
    copy(1);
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

  @Test
  void itKnowsWhoseIndexesTheyAreAndWhatItsUsersMaySee() throws Exception {
    copy(2);
    try (Client client = new Client(folder)) {
      // A commit writes the catalog again, and must carry everything over.
      client.run("ALTER MODEL revenue ADD INDEX (region) MEASURES (SUM(amount))");
    }
    try (Client client = new Client(folder)) {
      assertThat(client.run("SELECT dimensions, defined_by FROM sys.layouts").lines())
          .containsExactlyInAnyOrder(
              "shop_id, advisor",
              "buyer, advisor",
              "region, person",
              "region, city, person",
              "buyer, sold_on, amount, person");
      assertThat(client.line("SELECT defined_by FROM sys.bloom_indexes")).isEqualTo("advisor");
      checkFromIndex(
          client,
          "SELECT SUM(amount) FROM sales JOIN shops ON shop_id = id WHERE city = 'Oslo'",
          "57.0");
      checkFromIndex(client, "SELECT MAX(amount) FROM sales WHERE shop_id = 2", "20.5");
      checkFromIndex(client, "SELECT buyer FROM big_sales WHERE sold_on = DATE '2025-02-11'", "cy");
      assertThat(client.line("SELECT shop_id FROM sales WHERE buyer = 'cy'")).isEqualTo("1");
    }
    try (Halite owner = Halite.open(folder);
        Halite reader = owner.as("reader", Map.of());
        Connection connection = reader.getConnection();
        Statement statement = connection.createStatement()) {
      assertThat(Rows.read(statement.executeQuery("SELECT * FROM sales")).lines())
          .containsExactlyInAnyOrder("N, 10.0", "N, 5.25", "N, 7.0");
    }
  }

  @ParameterizedTest
  @CsvSource({"2, false", "2, true", "3, false"})
  void itKnowsWhichRunsAChangedLookupAffects(int format, boolean builtAgain) throws Exception {
    copy(format);
    try (Client client = new Client(folder)) {
      if (builtAgain) {
        assertThat(client.line("BUILD MODEL revenue")).startsWith("revenue, 0, 2, 0, 0,");
        assertThat(Shop.files(folder)).noneMatch(file -> file.endsWith("lookup-0.parquet"));
      }
      // Only February has sales of the third shop.
      Path shops = folder.resolve("sources/shops.csv");
      Files.writeString(shops, Files.readString(shops).replace("3,Oslo", "3,Rome"));
      assertThat(
              client
                  .run("SELECT state FROM sys.segments WHERE model = 'revenue' ORDER BY segment")
                  .lines())
          .containsExactly("fresh", "stale");
      assertThat(
              client.line(
                  "SELECT SUM(amount) FROM sales JOIN shops ON shop_id = id WHERE city = 'Oslo'"))
          .isEqualTo("50.0");
      assertThat(client.answeredBy()).isEqualTo("index+source");
    }
  }

  private static void checkFromIndex(Client client, String query, String answer)
      throws SQLException {
    assertThat(client.line(query)).isEqualTo(answer);
    assertThat(client.answeredBy()).isEqualTo("index");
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
