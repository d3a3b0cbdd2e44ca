package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.Star;
import io.halite.sample.Star.Measure;
import io.halite.sample.StarQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;

/** The values of dimensions, each drawn as often as the facts have it, so that skew shows. */
final class Literals {
  /** In order of value, with the number of facts up to and including each. */
  private record Domain(List<String> literals, long[] factsThrough) {}

  private final Map<String, Domain> domains = new HashMap<>();

  /** Asks DuckDB for each dimension's values, in the text that {@code route} gives. */
  Literals(
      Star star,
      Collection<String> dimensions,
      Connection duckdb,
      Function<StarQuery, String> route)
      throws SQLException {
    for (String dimension : dimensions) {
      StarQuery counts =
          star.query(
              List.of(dimension),
              List.of(Measure.FACTS),
              List.of(dimension + " IS NOT NULL"),
              dimension);
      List<String> literals = new ArrayList<>();
      Answer answer = Answer.of(duckdb, route.apply(counts));
      long[] facts = new long[answer.rows().size()];
      for (Object[] row : answer.rows()) {
        facts[literals.size()] = Long.parseLong(String.valueOf(row[1]));
        literals.add(literal(Objects.requireNonNull(row[0])));
      }
      Arrays.parallelPrefix(facts, Long::sum);
      domains.put(dimension, new Domain(literals, facts));
    }
  }

  /** Some values of a dimension in ascending order, as SQL. */
  List<String> draw(String dimension, int count, Random random) {
    Domain domain = Objects.requireNonNull(domains.get(dimension));
    long[] facts = domain.factsThrough;
    return random
        .longs(count, 1, facts[facts.length - 1] + 1)
        .sorted()
        .mapToInt(fact -> Arrays.binarySearch(facts, fact))
        .mapToObj(found -> domain.literals.get(found < 0 ? -found - 1 : found))
        .toList();
  }

  private static String literal(Object value) {
    if (value instanceof Number) {
      return value.toString();
    }
    String quoted = "'" + value.toString().replace("'", "''") + "'";
    return value instanceof String ? quoted : "DATE " + quoted;
  }
}
