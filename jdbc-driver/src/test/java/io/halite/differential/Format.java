package io.halite.differential;

import static java.util.stream.Collectors.joining;

import io.halite.differential.Table.Column;
import java.util.List;
import java.util.Locale;

/** How Halite is given a table's rows, and the ways in which DuckDB may write such a file. */
enum Format {
  PARQUET(
      "",
      "ROW_GROUP_SIZE {2048;122880}, COMPRESSION {snappy;snappy;zstd;uncompressed},"
          + " PARQUET_VERSION {v1;v1;v2}{;;, DICTIONARY_SIZE_LIMIT 0}"),
  CSV(
      " OPTIONS (allow_quoted_nulls 'false', blank_rows 'keep', by_name 'true')",
      "DELIMITER {',';',';'|';'\\t'}, NEW_LINE {'\\n';'\\r\\n'}{;;;, FORCE_QUOTE *},"
          + " COMPRESSION {none;none;none;gzip;zstd}"),
  JSON("", "ARRAY {false;false;true}, COMPRESSION {none;none;none;gzip}");

  private static final int SEEDS_PER_TEXT = 3;

  /** What follows the location in Halite's declaration. */
  final String tableOptions;

  private final String copyOptions;

  Format(String tableOptions, String copyOptions) {
    this.tableOptions = tableOptions;
    this.copyOptions = copyOptions;
  }

  /** Those that a seed's tables choose from. {@code -Dformat} gives every table the same. */
  static List<Format> of(long seed) {
    String chosen = System.getProperty("format");
    if (chosen != null) {
      return List.of(valueOf(chosen));
    }
    return seed % SEEDS_PER_TEXT == 0 ? List.of(CSV, CSV, JSON, PARQUET) : List.of(PARQUET);
  }

  /** The path of the file in this format that has the rows of a Parquet one. */
  String twinOf(String parquet) {
    return parquet.replace(".parquet", "." + name().toLowerCase(Locale.ROOT));
  }

  String copy(String rows, String parquet, Dice dice) {
    return "COPY (%s) TO '%s' (FORMAT %s, %s)"
        .formatted(rows, twinOf(parquet), this, dice.spell(copyOptions));
  }

  /** A query for a Parquet file's rows, with the columns in any order and in other spellings. */
  String spelt(Table table, String parquet, Dice dice) {
    return (dice.percent(30) ? dice.shuffled(table.columns()) : table.columns())
        .stream()
            .map(
                column ->
                    spelling(column, dice).replace("$", column.name()) + " AS " + column.name())
            .collect(joining(", ", "SELECT ", " FROM '" + parquet + "'"));
  }

  private String spelling(Column column, Dice dice) {
    if (dice.percent(50)) {
      return "$";
    }
    return dice.spell(
        switch (column.kind()) {
          case DOUBLE -> this == CSV ? "printf('{%.16f;%.2f;%e}', $)" : "$";
          case DATE -> "strftime($, '{%Y/%-m/%-d;%d %b %Y}')";
          case TIMESTAMP -> "strftime($, '{%Y-%m-%dT;%Y-%m-%d ;%b %d, %Y }%H:%M:%S.%f')";
          case INSTANT ->
              "strftime($ AT TIME ZONE 'UTC', '%Y-%m-%d{T; }%H:%M:%S.%f{Z;+00;+00:00}')";
          default -> "$";
        });
  }
}
