package io.halite.benchmark;

import io.halite.sample.Star;
import io.halite.sample.Star.Lookup;
import io.halite.sample.Star.Measure;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A quarter's requests to a service, three million for each unit of scale. The keys are long text,
 * and their frequencies follow Zipf's law: 100,000 accounts for each unit, and 20,000 paths.
 */
final class Requests implements WrittenByDuckDb {
  static final Star STAR =
      new Star(
          "requests",
          List.of(
              new Lookup("accounts", "account_", "caller = account_key"),
              new Lookup("endpoints", "endpoint_", "path = endpoint_path")),
          Map.of(
              "served_month", "MONTH(served_on)",
              "served_day", "DAY(served_on)",
              "served_weekday", "DAYOFWEEK(served_on)"),
          List.of(
              new Measure("traffic", "SUM(size)", "BIGINT"),
              new Measure("waited", "SUM(millis)", "BIGINT"),
              Measure.FACTS));

  static final Dashboard DASHBOARD =
      new Dashboard(STAR)
          .all("account", "served_on", "traffic, facts", "caller = ?")
          .all("path", "status", "waited, facts", "path = ?")
          .all(
              "services",
              "endpoint_service",
              "waited, facts",
              "account_plan = ?",
              "served_on BETWEEN ? AND ?")
          .all("errors", "served_on, status", "facts", "endpoint_service = ?", "status <> ?")
          .top("callers", "caller", "traffic", "account_country = ?")
          .top("paths", "path", "waited", "endpoint_service = ?", "status = ?")
          .top("usage", "path", "facts", "caller = ?")
          .top("companies", "account_company", "facts", "served_on = ?");

  private static final int FILE_ROWS = 3_000_000;
  private static final int PATHS = 20_000;

  /** A rank's key. Hashing keeps the frequent ones apart in the order of text. */
  private static final String ACCOUNT = "'acct_' || md5(a::VARCHAR)[:24]";

  private static final String PATH =
      "'/api/v' || 1 + p % 3 || '/service-' || hash(p) % 40 || '/resources/' || md5(p::VARCHAR)[:12]";

  /** A number raised to a uniform power has a density of 1 / rank. */
  private static final String ROWS =
      """
      SELECT DATE '2025-01-01' + (x * 90 // $rows)::INTEGER AS served_on, $account AS caller,
        $path AS path,
        CASE WHEN s < 900 THEN 'ok' WHEN s < 960 THEN 'not modified' WHEN s < 990 THEN 'not found'
          WHEN s < 998 THEN 'throttled' ELSE 'failed' END AS status,
        floor(100000 ** (hash(x, 4) % 1000 / 1000))::INTEGER AS size,
        floor(2000 ** (hash(x, 5) % 1000 / 1000))::INTEGER AS millis
      FROM (
        SELECT x, floor($accounts ** (hash(x, 1) % 1000000007 / 1000000007))::BIGINT AS a,
          floor($paths ** (hash(x, 2) % 1000000007 / 1000000007))::BIGINT AS p, hash(x, 3) % 1000 AS s
        FROM range($first, least($rows, $first + $size)) r(x))
      """;

  private static final String ACCOUNTS =
      """
      SELECT $account AS account_key, 'Company ' || md5((a // 20)::VARCHAR)[:10] AS account_company,
        'country ' || floor(150 ** (hash(a // 20) % 1000 / 1000))::INTEGER AS account_country,
        ['free', 'free', 'free', 'team', 'business'][1 + (hash(a) % 5)::INTEGER] AS account_plan
      FROM range(1, $accounts + 1) r(a)
      """;

  private static final String ENDPOINTS =
      "SELECT $path AS endpoint_path, 'service-' || hash(p) % 40 AS endpoint_service"
          + " FROM range(1, $paths + 1) r(p)";

  @Override
  public String name() {
    return "requests";
  }

  @Override
  public List<String> rows(double scale) {
    String rows =
        fill(ROWS, scale)
            .replace("$rows", Long.toString(Math.round(scale * FILE_ROWS)))
            .replace("$size", Integer.toString(FILE_ROWS));
    return IntStream.range(0, (int) Math.ceil(scale))
        .mapToObj(file -> rows.replace("$first", Long.toString((long) file * FILE_ROWS)))
        .toList();
  }

  @Override
  public Map<String, String> lookups(double scale) {
    return Map.of("accounts", fill(ACCOUNTS, scale), "endpoints", fill(ENDPOINTS, scale));
  }

  @Override
  public List<String> models() {
    return List.of("usage");
  }

  private static String fill(String query, double scale) {
    return query
        .replace("$accounts", Long.toString((long) Math.ceil(scale * 100_000)))
        .replace("$paths", Integer.toString(PATHS))
        .replace("$account", ACCOUNT)
        .replace("$path", PATH);
  }
}
