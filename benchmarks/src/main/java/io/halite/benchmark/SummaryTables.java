package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.ssb.StarQuery;
import io.halite.sample.ssb.StarQuery.Measure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * The cube as an expert would keep it in DuckDB: a table in memory for each cuboid, chosen by hand.
 */
final class SummaryTables {
  private record Table(String name, List<String> dimensions, long rows) {}

  private final List<Table> tables = new ArrayList<>();

  /**
   * Builds each cuboid from its smallest parent, sorted, and writes it to the folder as Parquet.
   */
  SummaryTables(Connection duckdb, List<List<String>> cuboids, Path folder) throws SQLException {
    List<Measure> measures = List.of(Measure.values());
    // DuckDB's sums have 128 bits, which would slow its children and its queries.
    String narrowed =
        measures.stream()
            .map(Measure::column)
            .map(column -> column + "::BIGINT AS " + column)
            .collect(joining(", "));
    for (List<String> dimensions :
        cuboids.stream().sorted(Comparator.comparingInt(cuboid -> -cuboid.size())).toList()) {
      String name = "summary" + tables.size();
      StarQuery query =
          new StarQuery(dimensions, measures, List.of(), String.join(", ", dimensions));
      SampleFiles.execute(
          duckdb,
          "CREATE TABLE "
              + name
              + " AS SELECT * REPLACE ("
              + narrowed
              + ") FROM ("
              + route(query)
              + ")");
      SampleFiles.execute(
          duckdb, "COPY " + name + " TO " + SampleFiles.literal(folder.resolve(name + ".parquet")));
      tables.add(
          new Table(name, dimensions, Answer.of(duckdb, "SELECT COUNT(*) FROM " + name).number(0)));
    }
  }

  long rows() {
    return tables.stream().mapToLong(Table::rows).sum();
  }

  /** The query against the smallest table that has its dimensions, or against the source. */
  String route(StarQuery query) {
    Set<String> needed = query.dimensions();
    return tables.stream()
        .filter(table -> table.dimensions.containsAll(needed))
        .min(Comparator.comparingLong(Table::rows))
        .map(table -> query.sqlOver(table.name))
        .orElseGet(query::sql);
  }
}
