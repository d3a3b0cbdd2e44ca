package io.halite.benchmark;

import java.util.List;

/**
 * A year of visits to a site.
 *
 * @param visits how many there are for each unit of scale
 * @param visitor the SQL for the id of visit {@code x}
 */
record Visits(String name, double visits, String visitor) implements WrittenByDuckDb {
  private static final String ROWS =
      """
      SELECT DATE '2025-01-01' + (x * 365 // $rows)::INTEGER AS day,
        ['web', 'shop', 'app', 'phone'][1 + (hash(x, 1) % 4)::INTEGER] AS channel,
        id * 1000003 AS visitor, id::INTEGER AS account, 'user' || id AS login,
        floor(20000 ** (hash(x, 3) % 1000000 / 1000000))::INTEGER AS page,
        -100 * ln((1 + hash(x, 4) % 1000000) / 1000000) AS wait,
        ((hash(x, 5) % 10000) / 100)::DECIMAL(9, 2) AS amount
      FROM (SELECT x, ($visitor)::BIGINT AS id FROM range($rows) r(x))
      """;

  /** Each unit of scale is ten million, by one million visitors. */
  Visits() {
    this("visits", 1e7, "hash(x, 2) % greatest(1, $rows // 10)");
  }

  /** Each unit is fifteen million, by five million visitors who each come at least once. */
  static Visits byManyVisitors() {
    return new Visits(
        "visitors",
        15e6,
        "if(x % 3 = 0, x // 3 * 2654435761, hash(x, 2)) % greatest(1, $rows // 3)");
  }

  @Override
  public String table() {
    return "visits";
  }

  @Override
  public List<String> rows(double scale) {
    return List.of(
        ROWS.replace("$visitor", visitor)
            .replace("$rows", Long.toString(Math.round(scale * visits))));
  }
}
