package example;

import com.zaxxer.hikari.HikariDataSource;
import io.halite.Halite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Builds a cube over the shop's files, and serves several requests at once from a pool. */
public final class Dashboard {
  private static final String REVENUE =
      "SELECT SUM(amount) FROM sales JOIN shops ON shop_id = id WHERE country = ?";

  private Dashboard() {}

  /** Takes the folder of the shop's files, and a folder for the database. */
  public static void main(String[] args) throws Exception {
    report(Path.of(args[0]), Path.of(args[1])).forEach(System.out::println);
  }

  public static List<String> report(Path shop, Path database) throws Exception {
    ExecutorService requests = Executors.newCachedThreadPool();
    // Halite outlives the pool's connections, so its caches stay warm as they come and go.
    try (Halite halite = Halite.open(database);
        HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(halite);
      pool.setMaximumPoolSize(4);
      prepare(pool, shop);

      List<Callable<String>> tiles = new ArrayList<>();
      for (String country : List.of("France", "Poland", "Portugal")) {
        tiles.add(() -> revenue(pool, country));
      }
      List<String> lines = new ArrayList<>();
      for (Future<String> tile : requests.invokeAll(tiles)) {
        lines.add(tile.get());
      }
      return lines;
    } finally {
      requests.shutdown();
    }
  }

  /** Safe at every start: the build computes only what is missing or stale. */
  private static void prepare(DataSource pool, Path shop) throws SQLException {
    String files = shop.toString().replace("'", "''");
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE EXTERNAL TABLE IF NOT EXISTS shops STORED AS CSV LOCATION '%s/shops.csv'"
              .formatted(files));
      statement.execute(
          """
          CREATE EXTERNAL TABLE IF NOT EXISTS sales (
            sold_on DATE, shop_id BIGINT, product_id BIGINT, quantity INTEGER, amount DECIMAL(9, 2)
          ) STORED AS CSV LOCATION '%s/sales'
          """
              .formatted(files));
      statement.execute(
          """
          CREATE MODEL IF NOT EXISTS by_place PARTITION BY sold_on EVERY MONTH AS
            SELECT SUM(amount) FROM sales JOIN shops ON shop_id = id GROUP BY ROLLUP(country, city)
          """);
      statement.execute("BUILD MODEL by_place");
    }
  }

  private static String revenue(DataSource pool, String country) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement revenue = connection.prepareStatement(REVENUE);
        PreparedStatement how =
            connection.prepareStatement("SELECT answered_by FROM sys.last_query")) {
      revenue.setString(1, country);
      return country + ": " + only(revenue) + ", from the " + only(how);
    }
  }

  private static String only(PreparedStatement query) throws SQLException {
    try (ResultSet rows = query.executeQuery()) {
      rows.next();
      return rows.getString(1);
    }
  }
}
