package io.halite.benchmark;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Payments in order of time, whose ids are hashes, so that every file's bounds span nearly all of
 * them. Each unit of scale is 60 million, in 500 files.
 */
final class Payments implements WrittenByDuckDb {
  static final int FILE_ROWS = 120_000;

  /** The id of the row with the number {@code x}, in DuckDB's SQL. */
  static final String ID = "(hash(x::BIGINT) >> 1)::BIGINT";

  private static final String ROWS =
      """
      SELECT $id AS id, TIMESTAMP '2025-01-01' + to_milliseconds(x * 500) AS paid_at,
        (hash(x, 1) % 1000000)::INTEGER AS account,
        ['card', 'transfer', 'wallet', 'cash'][1 + (hash(x, 2) % 4)::INTEGER] AS method,
        ((hash(x, 3) % 100000) / 100)::DECIMAL(9, 2) AS amount
      FROM range($first, $first + $rows) r(x)
      """;

  static int files(double scale) {
    return (int) Math.ceil(scale * 500);
  }

  @Override
  public String name() {
    return "payments";
  }

  @Override
  public List<String> rows(double scale) {
    String rows = ROWS.replace("$id", ID).replace("$rows", Integer.toString(FILE_ROWS));
    return IntStream.range(0, files(scale))
        .mapToObj(file -> rows.replace("$first", Long.toString((long) file * FILE_ROWS)))
        .toList();
  }
}
