package io.halite.differential;

import static io.halite.differential.Format.PARQUET;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes, rewrites and removes the files of a trial's tables. A text file has a Parquet twin, which
 * is what DuckDB reads, so that no second parser's habits come into the comparison.
 */
final class TableFiles {
  private final Schema schema;
  private final Dice dice;
  private final Transcript transcript;
  private final Map<Table, Format> formats = new HashMap<>();
  private final Map<Table, List<String>> files = new HashMap<>();
  private int filesWritten;

  TableFiles(Schema schema, List<Format> choices, Dice dice, Transcript transcript) {
    this.schema = schema;
    this.dice = dice;
    this.transcript = transcript;
    schema.tables.forEach(table -> formats.put(table, dice.pick(choices)));
  }

  /** Writes a table's first files, and declares it to Halite. */
  void create(Table table) throws SQLException, IOException {
    files.put(table, new ArrayList<>());
    for (int i = table.equals(schema.fact) ? dice.between(1, 3) : 1; i > 0; i--) {
      write(table, rows(table), newFile(table));
    }
    if (formats.get(table) == PARQUET) {
      declare(table, table.name());
    } else {
      declare(table, table.name() + listed(table, " (", "%s %s", ")"));
      checkInference(table);
    }
  }

  private void declare(Table table, String heading) throws SQLException, IOException {
    Format format = formats.get(table);
    transcript.perform(
        "halite",
        "CREATE OR REPLACE EXTERNAL TABLE %s STORED AS %s LOCATION '%s'%s"
            .formatted(heading, format, format.twinOf(glob(table)), format.tableOptions));
  }

  /** Inference may choose other types than the declared ones, and must change no value. */
  private void checkInference(Table table) throws SQLException, IOException {
    if (!transcript.holds("SELECT COUNT(*) > 0 FROM " + table.name())) {
      return;
    }
    declare(table, "inferred");
    transcript.perform(
        "true",
        "SELECT COUNT(*) = 0 FROM ((%1$s EXCEPT ALL %2$s) UNION ALL (%2$s EXCEPT ALL %1$s)) AS t"
            .formatted(
                listed(table, "SELECT ", "CAST(%s AS %s)", " FROM inferred"),
                "SELECT * FROM " + table.name()));
    transcript.perform("halite", "DROP TABLE inferred");
  }

  private static String listed(Table table, String before, String nameAndType, String after) {
    return table.columns().stream()
        .map(column -> nameAndType.formatted(column.name(), column.type()))
        .collect(joining(", ", before, after));
  }

  void change(Table table) throws SQLException, IOException {
    List<String> present = files.get(table);
    String file = dice.pick(present);
    if (present.size() > 1 && dice.percent(30)) {
      present.remove(file);
      transcript.perform("remove", file);
      if (formats.get(table) != PARQUET) {
        transcript.perform("remove", formats.get(table).twinOf(file));
      }
    } else if (dice.percent(table.equals(schema.fact) ? 10 : 60)) {
      // The rows of some keys stay as they were.
      int kept = dice.between(2, 5);
      transcript.perform(
          "duckdb", "CREATE OR REPLACE TABLE kept AS FROM '" + file + "' LIMIT " + kept);
      write(table, "FROM kept UNION ALL (FROM (%s) OFFSET %s)".formatted(rows(table), kept), file);
    } else {
      boolean isNew = dice.percent(table.equals(schema.fact) ? 60 : 10);
      write(table, rows(table), isNew ? newFile(table) : file);
    }
  }

  private String newFile(Table table) {
    String file = glob(table).replace("*", String.valueOf(filesWritten++));
    files.get(table).add(file);
    return file;
  }

  /** Of the Parquet files. */
  static String glob(Table table) {
    return "${dir}/" + table.name() + "-*.parquet";
  }

  private void write(Table table, String rows, String file) throws SQLException, IOException {
    transcript.perform("duckdb", PARQUET.copy(rows, file, dice));
    Format format = formats.get(table);
    if (format != PARQUET) {
      transcript.perform("duckdb", format.copy(format.spelt(table, file, dice), file, dice));
    }
  }

  private String rows(Table table) {
    String few = table.rows(dice);
    return schema.values.crowded() ? Crowd.of(table, few, schema.values.size(), dice) : few;
  }
}
