package io.halite;

import io.halite.testing.WithWarehouse;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Random paths through random operators, since pruning renumbers columns and changes their types.
 */
class LeafPruningTest extends WithWarehouse {
  private static final int QUERIES = Integer.getInteger("queries", 60);

  private static final List<String> VALUES =
      List.of(
          "id",
          "s",
          "s.a",
          "s.t",
          "s.t.b",
          "s.t.l",
          "s.t.l[1]",
          "s.t.l[2].c",
          "s.t IS NULL",
          "l",
          "l[1]",
          "l[-1].x",
          "l[2].u.z",
          "l[1].w[1]",
          "len(l)",
          "l[2:3][1].u",
          "m",
          "m['k'].p",
          "map_keys(m)",
          "map_values(m)[1].q",
          "m IS NULL");
  private static final List<String> NUMBERS =
      List.of("id", "s.a", "s.t.l[1].c", "l[1].x", "l[2].u.y", "m['k'].p", "len(l)");

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void answersAreDuckDbs() throws Exception {
    warehouse.table(
        "t",
        """
        SELECT i AS id,
          CASE WHEN i % 5 > 0 THEN {'a': i % 4, 't': CASE WHEN i % 3 > 0 THEN {'b': 'b' || i % 2,
            'l': [{'c': j, 'd': 'd' || i} FOR j IN range(i % 4)]} END} END AS s,
          CASE WHEN i % 7 > 0 THEN [CASE WHEN (i + j) % 6 > 0 THEN {'x': (i + j) % 5, 'u': {'y': j, 'z': i / 2},
            'w': range(j)} END FOR j IN range(i % 5)] END AS l,
          CASE WHEN i % 4 > 0 THEN MAP {'k': {'p': i % 3, 'q': 'q' || i}} END AS m
        FROM range(14) t(i)
        """);
    for (int i = 0; i < QUERIES; i++) {
      warehouse.check(
          "any",
          "SELECT %s, %s FROM %s".formatted(any(VALUES), any(VALUES), rows(1 + random.nextInt(3))));
    }
  }

  /** A relation with the table's columns. */
  private String rows(int depth) {
    if (depth == 0) {
      return "t";
    }
    String input = rows(depth - 1);
    String number = any(NUMBERS);
    String query =
        switch (random.nextInt(9)) {
          case 0 -> "SELECT * FROM %s WHERE %s <> 1".formatted(input, number);
          case 1 ->
              "SELECT * FROM %s UNION ALL SELECT * FROM t WHERE %s < 2".formatted(input, number);
          case 2 -> "SELECT * FROM %s ORDER BY %s, id, s, l, m LIMIT 9".formatted(input, number);
          case 3 ->
              "SELECT a.id, b.s, a.l, b.m FROM (SELECT *, %s AS k FROM %s) a %s JOIN t b ON a.k = b.s.a"
                  .formatted(number, input, any(List.of("INNER", "LEFT", "RIGHT", "FULL")));
          case 4 ->
              "SELECT %s AS id, s, l, m FROM %s %s JOIN UNNEST(l) u(e) ON TRUE"
                  .formatted(
                      any(List.of("id", "e.x", "e.u.y", "len(e.w)")),
                      input,
                      any(List.of("INNER", "LEFT")));
          case 5 ->
              "SELECT COUNT(%s) OVER (PARTITION BY %s) AS id, s, l, m FROM %s"
                  .formatted(any(VALUES), number, input);
          case 6 ->
              "SELECT COUNT(%s) AS id, s, MAX(l) AS l, m FROM %s GROUP BY s, m"
                  .formatted(any(VALUES), input);
          case 7 ->
              "SELECT (SELECT %s FROM UNNEST(l) u(e) WHERE e.u.y <= s.a) AS id, s, l, m FROM %s"
                  .formatted(any(List.of("MAX(e.x)", "COUNT(*)", "COUNT(DISTINCT e.w)")), input);
          default ->
              "SELECT id, {'a': %s, 't': s.t} AS s, l[2:] AS l, m FROM %s".formatted(number, input);
        };
    return "(" + query + ")";
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
