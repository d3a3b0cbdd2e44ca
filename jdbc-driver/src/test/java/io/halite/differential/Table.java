package io.halite.differential;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A table, and how to make up its rows. */
record Table(String name, List<Column> columns, int leastRows, int mostRows) {
  /** {@code value} gives the literal for a row's number. */
  record Column(String name, Kind kind, String type, BiFunction<Integer, Dice, String> value) {}

  /** The range that starts at a row's own boundary ends at the next row's. */
  static String boundary(Values values, int step) {
    List<LocalDate> days = values.days().stream().sorted().toList();
    return "DATE '" + List.of("1900-01-01", days.get(0), days.get(1), "2100-01-01").get(step) + "'";
  }

  List<Term> terms(String alias) {
    return columns.stream()
        .map(column -> new Term(alias + "#." + column.name, column.kind))
        .toList();
  }

  /** A query that gives the rows of one file. */
  String rows(Dice dice) {
    List<String> rows =
        IntStream.range(0, dice.between(leastRows, mostRows))
            .mapToObj(row -> columns.stream().map(column -> column.value.apply(row, dice)).toList())
            .map(row -> "(" + String.join(", ", row) + ")")
            .toList();
    List<String> casts = new ArrayList<>();
    for (Column column : columns) {
      casts.add("col" + casts.size() + "::" + column.type + " AS " + column.name);
    }
    return "SELECT %s FROM (VALUES\n  %s)%s"
        .formatted(
            String.join(", ", casts),
            String.join(",\n  ", rows),
            dice.percent(3) ? " LIMIT 0" : "");
  }
}
