package io.halite.differential;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The row filters of the user {@code reader}, and the same conditions for DuckDB. */
final class RowFilters {
  /** In each, {@code $} is the column, and {@code @} the text 1 or the attribute that holds it. */
  private static final Map<Kind, List<String>> FORMS =
      Map.of(
          Kind.INTEGER,
          List.of(
              "$ <> CAST(@ AS INTEGER)",
              "$ >= 1",
              "$ IN (0, 1, 2, 3) OR $ IS NULL",
              "$ IN (SELECT id FROM city WHERE CAST(id AS VARCHAR) <> @)",
              "$ > 1 OR $ IN (SELECT MIN(id) FROM city)",
              "@ = '1' OR $ = 0",
              "@ = '2' AND $ = 0"),
          Kind.TEXT,
          List.of("$ <> @", "$ IS DISTINCT FROM 'N'", "$ NOT LIKE 'S%'"),
          Kind.BOOLEAN,
          List.of("$", "$ IS NOT TRUE"),
          Kind.DATE,
          List.of("$ IS NOT NULL", "EXTRACT(DAY FROM $) > 1"));

  private final Map<Table, String> conditions = new HashMap<>();

  /** Mostly on a column that a model has, so that its cubes can answer. */
  String define(Table table, List<Cube> cubes, Dice dice) {
    List<Table.Column> columns =
        table.columns().stream().filter(column -> FORMS.containsKey(column.kind())).toList();
    // A column is here once for each index that has it.
    List<Table.Column> modelled =
        cubes.stream()
            .flatMap(cube -> cube.indexes.stream())
            .flatMap(List::stream)
            .flatMap(
                term ->
                    columns.stream().filter(column -> term.sql().endsWith("#." + column.name())))
            .toList();
    Table.Column column = dice.pick(modelled.isEmpty() || dice.percent(10) ? columns : modelled);
    conditions.put(table, dice.pick(FORMS.get(column.kind())).replace("$", column.name()));
    return "CREATE OR REPLACE ROW FILTER own ON %s TO reader USING (%s)"
        .formatted(table.name(), conditions.get(table).replace("@", "CONNECTION_ATTRIBUTE('one')"));
  }

  /** A filter's subquery reads all of its table. */
  String whereOnDuckdb(Table table, String cityFiles) {
    String condition = conditions.get(table);
    return condition == null
        ? ""
        : " WHERE " + condition.replace("@", "'1'").replace("FROM city", "FROM " + cityFiles);
  }
}
