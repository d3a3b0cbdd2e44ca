package io.halite.benchmark;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A year of taxi trips in order of time, four million for each unit of scale. Unlike the stars,
 * they have doubles, timestamps and text that hardly repeats.
 */
final class Trips implements WrittenByDuckDb {
  private static final int STANDARD_ROWS = 4_000_000;
  private static final int FILES = 6;

  private static final String ROWS =
      """
      SELECT x AS trip_id, TIMESTAMP '2024-01-01' + to_seconds(x * 31622400 // $rows) AS picked_up,
        picked_up + to_seconds(hash(x, 1) % 3600) AS dropped_off,
        ((hash(x, 2) % 1000 / 1000) ** 3 * 264)::INTEGER AS origin,
        ((hash(x, 3) % 1000 / 1000) ** 2 * 264)::INTEGER AS destination,
        md5((hash(x, 4) % $drivers)::VARCHAR)::UUID::VARCHAR AS driver_id,
        CASE WHEN x % 50 > 0 THEN (hash(x, 5) % 6)::INTEGER END AS passengers,
        round((hash(x, 6) % 1000) * (hash(x, 7) % 997) * 3e-5, 2) AS distance,
        round(3 + distance * 2.5 + hash(x, 8) % 500 / 100, 2) AS fare,
        (hash(x, 9) % 1000 / 100)::DECIMAL(8, 2) AS tip,
        ['card', 'card', 'card', 'cash', 'cash', 'app', 'void'][1 + (hash(x, 10) % 7)::INTEGER] AS payment,
        hash(x, 11) % 10 = 0 AS shared,
        'https://' || ['m.', 'www.', 'api.'][1 + x % 3] || 'site' || hash(x, 12) % 300 || '.example/p/'
          || hash(x, 13) % 20000 || '?ref=' || hash(x, 14) % 9 AS url
      FROM range($file * $rows // $files, ($file + 1) * $rows // $files) r(x)
      """;

  private static final String ZONES =
      "SELECT z::INTEGER AS zone_id, 'Zone ' || z AS zone, 'Borough ' || z % 5 AS borough"
          + " FROM range(265) r(z)";

  private static final String DRIVERS =
      "SELECT md5(d::VARCHAR)::UUID::VARCHAR AS driver_id, (d % 7)::INTEGER AS fleet"
          + " FROM range($drivers) r(d)";

  @Override
  public String name() {
    return "trips";
  }

  @Override
  public List<String> rows(double scale) {
    return IntStream.range(0, FILES)
        .mapToObj(file -> fill(ROWS, scale).replace("$file", Integer.toString(file)))
        .toList();
  }

  @Override
  public Map<String, String> lookups(double scale) {
    return Map.of("zones", ZONES, "drivers", fill(DRIVERS, scale));
  }

  private static String fill(String query, double scale) {
    return query
        .replace("$rows", Math.round(scale * STANDARD_ROWS) + "::BIGINT")
        .replace("$files", Integer.toString(FILES))
        .replace("$drivers", Long.toString((long) Math.ceil(scale * 50_000)));
  }
}
