package io.halite.differential;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes, rewrites and removes the Parquet files of a trial's tables. */
final class TableFiles {
  private final Schema schema;
  private final Dice dice;
  private final Transcript transcript;
  private final Map<Table, List<String>> files = new HashMap<>();
  private int filesWritten;

  TableFiles(Schema schema, Dice dice, Transcript transcript) {
    this.schema = schema;
    this.dice = dice;
    this.transcript = transcript;
  }

  void create(Table table) throws SQLException, IOException {
    files.put(table, new ArrayList<>());
    for (int i = table.equals(schema.fact) ? dice.between(1, 3) : 1; i > 0; i--) {
      write(table, newFile(table));
    }
  }

  void change(Table table) throws SQLException, IOException {
    List<String> present = files.get(table);
    String file = dice.pick(present);
    if (present.size() > 1 && dice.percent(30)) {
      present.remove(file);
      transcript.perform("remove", file);
    } else if (dice.percent(table.equals(schema.fact) ? 10 : 60)) {
      // The rows of some keys stay as they were.
      int kept = dice.between(2, 5);
      transcript.perform(
          "duckdb", "CREATE OR REPLACE TABLE kept AS FROM '" + file + "' LIMIT " + kept);
      transcript.perform(
          "duckdb",
          "COPY (FROM kept UNION ALL (FROM (%s) OFFSET %s)) TO '%s'"
              .formatted(rows(table), kept, file));
    } else {
      write(table, dice.percent(table.equals(schema.fact) ? 60 : 10) ? newFile(table) : file);
    }
  }

  private String newFile(Table table) {
    String file = glob(table).replace("*", String.valueOf(filesWritten++));
    files.get(table).add(file);
    return file;
  }

  static String glob(Table table) {
    return "${dir}/" + table.name() + "-*.parquet";
  }

  private void write(Table table, String file) throws SQLException, IOException {
    String options =
        dice.spell(
            "ROW_GROUP_SIZE {2048;122880}, COMPRESSION {snappy;snappy;zstd;uncompressed},"
                + " PARQUET_VERSION {v1;v1;v2}{;;, DICTIONARY_SIZE_LIMIT 0}");
    transcript.perform("duckdb", "COPY (%s) TO '%s' (%s)".formatted(rows(table), file, options));
  }

  private String rows(Table table) {
    String few = table.rows(dice);
    return schema.values.crowded() ? Crowd.of(table, few, schema.values.size(), dice) : few;
  }
}
