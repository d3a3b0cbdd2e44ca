package io.halite.benchmark;

import java.util.List;

/** Shopping sessions as nested records of 30 leaves. Each unit of scale is five million. */
final class Sessions implements WrittenByDuckDb {
  private static final String ROWS =
      """
      SELECT x AS id, TIMESTAMP '2025-01-01' + to_seconds(x * 6) AS started,
        {'id': v, 'name': 'user' || v, 'country': 'country ' || v % 60,
          'tongue': 'language ' || v % 17, 'joined': DATE '2020-01-01' + (v % 1800)::INTEGER,
          'age': (18 + v % 60)::INTEGER} AS visitor,
        {'kind': ['phone', 'tablet', 'desktop'][1 + a % 3], 'platform': 'system ' || a % 7,
          'build': (a % 40) || '.' || (a % 9),
          'screen': {'width': (320 + a % 50 * 32)::INTEGER,
            'height': (480 + a % 30 * 24)::INTEGER}} AS device,
        {'url': '/product/' || b % 200000, 'title': 'Page ' || b % 2000,
          'millis': (b // 7 % 5000)::INTEGER, 'referrer': 'site' || b % 300 || '.example'} AS page,
        CASE WHEN c % 10 < 7 THEN
          {'total': (c // 10 % 100000 / 100)::DECIMAL(12, 2),
            'tax': (c // 10 % 20000 / 100)::DECIMAL(12, 2),
            'currency': ['EUR', 'USD', 'JPY'][1 + c % 3],
            'coupon': CASE WHEN c % 13 = 0 THEN 'SAVE' || c % 50 END} END AS purchase,
        list_transform(list_transform(range(d % 6), lambda i: (hash(x, i, 9) >> 1)::BIGINT), lambda h:
          {'sku': h % 1000000, 'name': 'item ' || h % 5000, 'quantity': (1 + h % 9)::INTEGER,
            'price': (h // 9 % 50000 / 100)::DECIMAL(9, 2), 'discount': h // 11 % 30 / 100,
            'tags': list_transform(range(h % 3), lambda t: 'tag' || (h // 3 + t) % 100)}) AS items,
        MAP {'campaign': 'c' || d // 6 % 500, 'variant': 'v' || d // 6 % 4} AS attributes,
        list_transform(range(d // 6 % 4), lambda i: hash(x, i, 8) % 1000000 / 1000000) AS scores
      FROM (
        SELECT x, (hash(x, 1) % 1000000)::BIGINT AS v, (hash(x, 2) >> 1)::BIGINT AS a,
          (hash(x, 3) >> 1)::BIGINT AS b, (hash(x, 4) >> 1)::BIGINT AS c,
          (hash(x, 5) >> 1)::BIGINT AS d
        FROM range($rows) r(x))
      """;

  @Override
  public String name() {
    return "sessions";
  }

  @Override
  public List<String> rows(double scale) {
    return List.of(ROWS.replace("$rows", Long.toString(Math.round(scale * 5e6))));
  }
}
