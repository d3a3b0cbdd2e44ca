package io.halite.differential;

import io.halite.differential.Table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes thousands of rows out of a table's few, for the paths that only size opens: searches, radix
 * sorts, grids, several threads and spills.
 */
final class Crowd {
  /**
   * More values for some columns. {@code $} is one of the few, and {@code @} a random number below
   * the count of people.
   */
  private static final Map<String, String> SPREAD =
      Map.of(
          "sales.buyer_id", "$ + @ // 4 * 4",
          "sales.points", "CASE WHEN $ BETWEEN 0 AND 12 THEN $ + @ % 300 ELSE $ END",
          "sales.region", "CASE WHEN @ % 3 = 0 THEN $ || (@ // 2) ELSE $ END",
          "person.id", "range",
          "person.tier", "CASE WHEN @ % 2 = 0 THEN $ || range ELSE $ END");

  /** For the last rows of a file: values that come after a table of groups has settled. */
  private static final Map<String, String> LATE =
      Map.of(
          "sales.qty", "CASE WHEN $ BETWEEN 0 AND 12 THEN $ + 13 ELSE $ END",
          "sales.variant", "$ || '!'",
          "sales.sold_on", "$ + 3");

  private Crowd() {}

  /** Whether it is one of the fact table's columns that have more values than the few. */
  static boolean hasManyValues(Term column) {
    return SPREAD.containsKey(column.sql().replace("f#.", "sales."));
  }

  /** A query for the rows of one file, given one for the few. Most tables stay as they are. */
  static String of(Table table, String few, Size size, Dice dice) {
    int rows =
        switch (table.name()) {
          case "sales" -> dice.pick(size.sales);
          case "person" -> size.people;
          default -> 0;
        };
    if (rows == 0) {
      return few;
    }
    int salt = dice.between(0, 1_000_000);
    int firstLate = dice.percent(50) ? rows - rows / 20 : rows;
    List<String> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      // Columns of one family come from the same row, so some depend on others.
      String pick = "(hash(range, %s, %s) %% n + 1)::INT".formatted(salt, dice.between(0, 3));
      String name = table.name() + "." + column.name();
      String usual = SPREAD.getOrDefault(name, "$");
      String value =
          "IF(range < %s, %s, %s)"
              .formatted(firstLate, usual, LATE.getOrDefault(name, usual))
              .replace("$", column.name() + "[" + pick + "]")
              .replace(
                  "@",
                  "(hash(range, %s, 9) %% %s)::INT"
                      .formatted(salt + dice.between(0, 1), size.people));
      columns.add("CAST(%s AS %s) AS %s".formatted(value, column.type(), column.name()));
    }
    return "SELECT %s FROM (SELECT list(COLUMNS(*)), COUNT(*) AS n FROM (%s) HAVING n > 0), range(%s)%s"
        .formatted(String.join(", ", columns), few, rows, dice.percent(30) ? " ORDER BY ALL" : "");
  }
}
