package io.halite.benchmark;

import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fetches whole rows by their ids, each drawn afresh. */
record Lookup(Run run, Engines engines) {
  private static final int WARM_UP_LOOKUPS = 1000;
  private static final int TIMED_LOOKUPS = 31;
  private static final int SCANS = 7;
  private static final String MODEL =
      """
      {"name": "by_id", "fact": "payments", "indexes": [
        {"columns": ["id", "paid_at", "account", "method", "amount"], "sort_by": ["id"]}]}
      """;

  static void measure(Run run) throws IOException, SQLException {
    try (Engines engines = run.open(new Payments(), 1)) {
      Lookup lookup = new Lookup(run, engines);
      lookup.race("No index", "source", 2, SCANS);
      lookup.bloomIndex();
      lookup.tableIndex();
    }
  }

  private void bloomIndex() throws IOException, SQLException {
    create("Bloom index", "CREATE INDEX by_id ON payments USING BLOOM (id)", "sys.bloom_indexes");
    race("Bloom index, the first lookups", "source", 0, SCANS);
    race("Bloom index", "source", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
    SampleFiles.execute(engines.halite, "DROP INDEX by_id");
  }

  private void tableIndex() throws IOException, SQLException {
    Path model = Files.writeString(engines.scratch.resolve("by_id.json"), MODEL);
    SampleFiles.execute(engines.halite, "CREATE MODEL FROM " + SampleFiles.literal(model));
    create("Table index", "BUILD MODEL by_id", "sys.layouts");
    race("Table index, the first lookups", "index", 0, SCANS);
    race("Table index", "index", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
    oneAfterAnother();
    engines.declare("payments", engines.files.folder().resolve("payments"), true);
    race("Table index, pinned file list", "index", WARM_UP_LOOKUPS, TIMED_LOOKUPS);
  }

  /** Runs the statement that builds an index, whose size the {@code listing} table gives. */
  private void create(String name, String statement, String listing) throws SQLException {
    run.report(Row.of(name + ", build", Figure.milliseconds(engines.time(statement))));
    long bytes = Answer.of(engines.halite, "SELECT bytes FROM " + listing).number(0);
    run.report(Row.of(name + ", size", Figure.bytes(bytes)));
  }

  private void race(String name, String answeredBy, int alone, int timed)
      throws IOException, SQLException {
    List<String> queries = queries(alone + timed);
    Map<String, Times> times =
        Race.of(
            run.rounds(alone, 0, timed),
            round -> Map.of(name, queries.get(round)),
            query -> find(query, answeredBy),
            query -> Answer.of(engines.duckdb, query));
    run.report(Times.mean(times.values()).row(name));
  }

  /** Here no scan by DuckDB empties the processor's caches between two lookups. */
  private void oneAfterAnother() throws SQLException {
    Map<String, Answer> expected = new LinkedHashMap<>();
    for (String query : queries(run.repeats(TIMED_LOOKUPS))) {
      expected.put(query, Answer.of(engines.duckdb, query));
    }
    List<Times> times = new ArrayList<>();
    for (Map.Entry<String, Answer> theirs : expected.entrySet()) {
      Answer ours = find(theirs.getKey(), "index");
      Engines.check(ours, theirs.getValue(), theirs.getKey());
      times.add(new Times(ours.milliseconds(), theirs.getValue().milliseconds()));
    }
    run.report(Race.median(times).row("Table index, one lookup after another"));
  }

  private Answer find(String query, String answeredBy) throws SQLException {
    Answer answer = engines.ask(query, answeredBy);
    if (answer.rows().isEmpty()) {
      throw new IllegalStateException("No row: " + query);
    }
    return answer;
  }

  private List<String> queries(int count) throws SQLException {
    long all = (long) Payments.files(run.scaled(1)) * Payments.FILE_ROWS;
    List<Long> rows = run.random().longs(count, 0, all).boxed().toList();
    return Answer.of(
            engines.duckdb, "SELECT " + Payments.ID + " FROM unnest(" + rows + "::BIGINT[]) r(x)")
        .rows()
        .stream()
        .map(id -> "SELECT * FROM payments WHERE id = " + id[0])
        .toList();
  }
}
