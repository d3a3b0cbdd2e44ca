package io.halite.benchmark;

import java.util.List;

/** A year of visits to a site. Each unit of scale is ten million, by one million visitors. */
final class Visits implements WrittenByDuckDb {
  private static final String ROWS =
      """
      SELECT DATE '2025-01-01' + (x * 365 // $rows)::INTEGER AS day,
        ['web', 'shop', 'app', 'phone'][1 + (hash(x, 1) % 4)::INTEGER] AS channel,
        id * 1000003 AS visitor, id::INTEGER AS account, 'user' || id AS login,
        floor(20000 ** (hash(x, 3) % 1000000 / 1000000))::INTEGER AS page,
        -100 * ln((1 + hash(x, 4) % 1000000) / 1000000) AS wait,
        ((hash(x, 5) % 10000) / 100)::DECIMAL(9, 2) AS amount
      FROM (SELECT x, (hash(x, 2) % greatest(1, $rows // 10))::BIGINT AS id FROM range($rows) r(x))
      """;

  @Override
  public String name() {
    return "visits";
  }

  @Override
  public List<String> rows(double scale) {
    return List.of(ROWS.replace("$rows", Long.toString(Math.round(scale * 1e7))));
  }
}
