package io.halite.benchmark;

import io.halite.benchmark.Race.Contestant;
import io.halite.benchmark.Race.Rounds;
import io.halite.sample.Star;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Random queries that a cuboid covers, no two of which differ only in their literals. */
final class NewShapes {
  private static final Pattern LITERAL = Pattern.compile("(?:'[^']*')+|-?[\\d.]+");

  private final StarCube cube;
  private final Random random;
  private final Set<String> seen = new HashSet<>();

  NewShapes(StarCube cube, Random random) {
    this.cube = cube;
    this.random = random;
  }

  Times race(Rounds rounds, Contestant<StarQuery> halite, Contestant<StarQuery> duckdb)
      throws IOException, SQLException {
    return Times.mean(
        Race.of(rounds, round -> Map.of("shape " + round, next()), halite, duckdb).values());
  }

  private StarQuery next() {
    Star star = cube.workload().star();
    while (true) {
      List<String> columns = cube.cuboids().get(random.nextInt(cube.cuboids().size()));
      List<String> groups = some(columns, 0, 2);
      StarQuery query =
          star.query(
              groups,
              some(star.measures(), 1, 3),
              some(columns, 1, 3).stream().map(this::filter).toList(),
              groups.isEmpty() ? "" : String.join(", ", groups) + " LIMIT 100");
      if (seen.add(LITERAL.matcher(query.sql()).replaceAll("?"))) {
        return query;
      }
    }
  }

  private String filter(String column) {
    List<String> literals = cube.literals().draw(column, 2, random);
    String low = literals.get(0);
    String high = literals.get(1);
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
