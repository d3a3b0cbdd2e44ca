package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import io.halite.sample.Star;
import io.halite.sample.Star.Measure;
import io.halite.sample.StarQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cube as an expert would keep it in DuckDB: a table in memory for each cuboid, chosen by hand.
 */
final class SummaryTables {
  private record Table(String name, List<String> dimensions, long rows, long bytes) {}

  private final List<Table> tables = new ArrayList<>();

  /** Views of the Parquet files of Halite's own cube, in place of tables. */
  SummaryTables(Engines engines, Star star) throws SQLException {
    String count =
        star.measures().stream()
            .filter(Measure.FACTS::equals)
            .map(measure -> ", row_count AS " + measure.column())
            .collect(joining());
    String layouts = "SELECT layout_id, dimensions, row_count, bytes FROM sys.layouts";
    for (@Nullable Object[] layout : Answer.of(engines.halite, layouts).rows()) {
      String name = "layout" + layout[0];
      Path files = engines.folder.resolve("_cubes/*/*/layout-" + layout[0] + "-*.parquet");
      // Listing the files once spares each query a walk of the folders.
      String listed =
          Answer.of(engines.duckdb, "FROM glob(" + SampleFiles.literal(files) + ")").rows().stream()
              .map(file -> SampleFiles.literal(Path.of(String.valueOf(file[0]))))
              .collect(joining(", "));
      SampleFiles.execute(
          engines.duckdb,
          "CREATE VIEW %s AS SELECT *%s FROM read_parquet([%s])".formatted(name, count, listed));
      tables.add(
          new Table(
              name,
              StarQuery.columnsIn(String.valueOf(layout[1])),
              Long.parseLong(String.valueOf(layout[2])),
              Long.parseLong(String.valueOf(layout[3]))));
    }
  }

  /**
   * Builds each cuboid from its smallest parent, sorted, and writes it to the folder as Parquet.
   */
  SummaryTables(Connection duckdb, Star star, List<List<String>> cuboids, Path folder)
      throws IOException, SQLException {
    List<Measure> measures = star.measures();
    // DuckDB's sums have 128 bits, which would slow its children and its queries.
    String narrowed =
        measures.stream()
            .map(each -> each.column() + "::" + each.type() + " AS " + each.column())
            .collect(joining(", "));
    for (List<String> dimensions :
        cuboids.stream().sorted(Comparator.comparingInt(cuboid -> -cuboid.size())).toList()) {
      String name = "summary" + tables.size();
      StarQuery query = star.query(dimensions, measures, List.of(), String.join(", ", dimensions));
      SampleFiles.execute(
          duckdb,
          "CREATE TABLE "
              + name
              + " AS SELECT * REPLACE ("
              + narrowed
              + ") FROM ("
              + route(query)
              + ")");
      Path file = folder.resolve(name + ".parquet");
      SampleFiles.execute(duckdb, "COPY " + name + " TO " + SampleFiles.literal(file));
      long rows = Answer.of(duckdb, "SELECT COUNT(*) FROM " + name).number(0);
      tables.add(new Table(name, dimensions, rows, Files.size(file)));
    }
  }

  long rows() {
    return tables.stream().mapToLong(Table::rows).sum();
  }

  long bytes() {
    return tables.stream().mapToLong(Table::bytes).sum();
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
