package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.ssb.StarQuery;
import io.halite.sample.ssb.StarQuery.Measure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Random queries that a cuboid covers, no two of which differ only in their literals. */
final class NewShapes {
  private static final Pattern LITERAL = Pattern.compile("'[^']*'|\\d+");

  private final List<List<String>> cuboids;
  private final Random random;
  private final Map<String, List<String>> sortedLiterals = new HashMap<>();
  private final Set<String> seen = new HashSet<>();

  NewShapes(List<List<String>> cuboids, Connection duckdb, SummaryTables summaries, Random random)
      throws SQLException {
    this.cuboids = cuboids;
    this.random = random;
    for (String column : cuboids.stream().flatMap(List::stream).distinct().toList()) {
      Answer values =
          Answer.of(
              duckdb,
              summaries.route(new StarQuery(List.of(column), List.of(), List.of(), column)));
      sortedLiterals.put(
          column,
          values.rows().stream()
              .map(row -> row[0] instanceof String text ? "'" + text + "'" : String.valueOf(row[0]))
              .toList());
    }
  }

  StarQuery next() {
    while (true) {
      List<String> columns = cuboids.get(random.nextInt(cuboids.size()));
      List<String> groups = some(columns, 0, 2);
      StarQuery query =
          new StarQuery(
              groups,
              some(List.of(Measure.values()), 1, 3),
              some(columns, 1, 3).stream().map(this::filter).toList(),
              groups.isEmpty() ? "" : String.join(", ", groups) + " LIMIT 100");
      if (seen.add(LITERAL.matcher(query.sql()).replaceAll("?"))) {
        return query;
      }
    }
  }

  private String filter(String column) {
    List<String> literals = Objects.requireNonNull(sortedLiterals.get(column));
    int first = random.nextInt(literals.size());
    int second = random.nextInt(literals.size());
    String low = literals.get(Math.min(first, second));
    String high = literals.get(Math.max(first, second));
    List<String> forms =
        List.of(
            " = " + low,
            " <> " + low,
            " IN (" + low + ", " + high + ")",
            " BETWEEN " + low + " AND " + high);
    return column + forms.get(random.nextInt(forms.size()));
  }

  private <T> List<T> some(List<T> values, int fewest, int most) {
    List<T> shuffled = new ArrayList<>(values);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, random.nextInt(fewest, Math.min(most, values.size()) + 1));
  }
}
