package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A few sales in January and February, their customers, and what DuckDB makes of them. */
public final class Shop implements AutoCloseable {
  private static final String FROM = " FROM sales s LEFT JOIN customer c ON s.customer = c.id ";
  private static final String MEASURES = "SUM(amount), COUNT(DISTINCT buyer)";
  private static final String CREATE =
      "CREATE OR REPLACE MODEL m PARTITION BY sold_on EVERY MONTH AS SELECT " + MEASURES + FROM;

  public static final String MODEL = CREATE + "GROUP BY region, tier";

  /** It adds a layout that {@link #MODEL}'s is the parent of. */
  public static final String WIDER_MODEL = CREATE + "GROUP BY ROLLUP(region, tier)";

  /** {@link #MODEL}, with a segment for each region of a month. */
  private static final String BY_REGION =
      """
      {"name": "m", "fact": "sales", "fact_as": "s",
       "joins": [{"table": "customer", "as": "c", "type": "left", "on": "s.customer = c.id"}],
       "partition": {"column": "sold_on", "then_by": ["region"]},
       "measures": {"total": "SUM(amount)", "buyers": "COUNT(DISTINCT buyer)"},
       "indexes": [{"dimensions": ["tier"]}]}
      """;

  public static final String QUERY =
      "SELECT region, " + MEASURES + FROM + "WHERE tier <> 'none' GROUP BY region ORDER BY 1";

  private static final Instant LONG_AGO = Instant.parse("2025-03-01T00:00:00Z");

  private final Path folder;
  private final Connection duckdb;
  private Rows expected = new Rows(List.of(), List.of());

  public Shop(Path folder) throws SQLException, IOException {
    this.folder = folder;
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    Files.createDirectories(folder.resolve("sales"));
    write("customer.parquet", "FROM (VALUES (0, 'gold'), (1, 'plain')) t(id, tier)", 0);
    writeSales("first", 0);
  }

  /** Adds or replaces a file with rows in both months, which differ with the seed. */
  public void writeSales(String name, int seed) throws SQLException, IOException {
    write(
        "sales/" + name + ".parquet",
        """
        SELECT DATE '2025-01-26' + CAST(i AS INT) AS sold_on, ['N', 'S'][i %% 2 + 1] AS region,
          CAST(i %% 3 AS INT) AS customer, 'b' || (i + %d) %% 17 AS buyer, CAST(i * 10 + %d AS INT) AS amount
        FROM range(12) r(i)
        """
            .formatted(5 * seed, seed),
        seed);
    try (Statement statement = duckdb.createStatement()) {
      String tables =
          "WITH sales AS (FROM '%s/sales/*.parquet'), customer AS (FROM '%s/customer.parquet') ";
      expected = Rows.read(statement.executeQuery(tables.formatted(folder, folder) + QUERY));
    }
  }

  private void write(String name, String query, int age) throws SQLException, IOException {
    Path file = folder.resolve(name);
    try (Statement statement = duckdb.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "'");
    }
    // A file that has just been written would be read again by every listing.
    Files.setLastModifiedTime(file, FileTime.from(LONG_AGO.plusSeconds(age)));
  }

  /** Declares the tables and creates {@link #MODEL}. */
  public void define(Client client) throws SQLException {
    String table = "CREATE EXTERNAL TABLE %s STORED AS PARQUET LOCATION '%s'";
    client.run(table.formatted("sales", folder.resolve("sales")));
    client.run(table.formatted("customer", folder.resolve("customer.parquet")));
    client.run(MODEL);
  }

  /** The statement that replaces the model with one that has a second partition level. */
  public String modelByRegion() throws IOException {
    return "CREATE OR REPLACE MODEL FROM '"
        + Files.writeString(folder.resolve("m.json"), BY_REGION)
        + "'";
  }

  /** Asserts that {@link #QUERY} gives DuckDB's rows. */
  public void check(Client client) throws SQLException {
    assertThat(client.run(QUERY).lines()).isNotEmpty().isEqualTo(expected.lines());
  }

  public void check(Client client, String answeredBy) throws SQLException {
    check(client);
    assertThat(client.answeredBy()).isEqualTo(answeredBy);
  }

  /** The regular files under a folder, in order; none if it is absent. */
  public static List<Path> files(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  public static Path copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path copy = to.resolve(from.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    return to;
  }

  @Override
  public void close() throws SQLException {
    duckdb.close();
  }
}
