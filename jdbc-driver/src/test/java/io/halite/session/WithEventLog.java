package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Batch;
import io.halite.model.Span;
import io.halite.segment.KeptRows;
import io.halite.session.result.Result;
import io.halite.storage.ingest.Compactor;
import io.halite.storage.ingest.KeptStore;
import io.halite.storage.ingest.KeptWriter;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.testing.WithWarehouse;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A base for tests that fill a stream's log themselves. DuckDB has the same rows as a view. */
abstract class WithEventLog extends WithWarehouse {
  static final TableName EVENTS = TableName.of("events");
  static final long NOW = Times.micros(Instant.parse("2025-02-01T12:00:00Z"));
  static final long FIRST_DAY = LocalDate.of(2025, 1, 1).toEpochDay();
  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", DataType.BIGINT),
          new Column("sold_on", DataType.DATE),
          new Column("shop", DataType.VARCHAR),
          new Column(
              "item",
              DataType.struct(
                  List.of(
                      new Column("price", DataType.BIGINT), new Column("size", DataType.BIGINT)))));

  /** A hundred rows make a day, and every seventh comes two days late. */
  static final String ROWS =
      """
      SELECT range AS id, DATE '2025-01-01' + (range // 100 - IF(range %% 7 = 0, 2, 0))::INT AS sold_on,
        's' || range %% 3 AS shop, {price: range * 2, size: range %% 5} AS item FROM range(%d, %d)""";

  static final String MODEL =
      "PARTITION BY sold_on EVERY DAY AS SELECT SUM(item.price), COUNT(DISTINCT id) FROM events"
          + " GROUP BY sold_on, shop";
  static final String TOTALS =
      "SELECT sold_on, shop, COUNT(*), SUM(item.price), COUNT(DISTINCT id) FROM events GROUP BY 1, 2";

  Session session;
  Catalog catalog;
  private ExternalTable table;

  @BeforeEach
  void createTable() {
    session = Session.open(folder.resolve("db"), Map.of());
    catalog = session.database().catalog();
    define(Map.of());
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  void define(Map<String, String> options) {
    Map<String, String> all = new HashMap<>(options);
    all.put("paused", "true");
    table = new ExternalTable(EVENTS, FileFormat.KAFKA, "127.0.0.1:1/events", all, COLUMNS);
    catalog.commit(version -> StreamTables.define(version, table, null));
  }

  KeptRows rows() {
    return catalog.current().requireKept(EVENTS);
  }

  void append(int count) throws SQLException {
    long first = rows().nextRow();
    List<List<Object>> added =
        LongStream.range(first, first + count)
            .mapToObj(
                id ->
                    List.<Object>of(
                        id,
                        FIRST_DAY + id / 100 - (id % 7 == 0 ? 2 : 0),
                        "s" + id % 3,
                        List.of(id * 2, id % 5)))
            .toList();
    try (Workspace workspace = catalog.newWorkspace("events");
        KeptWriter writer =
            new KeptStore(
                    table, session.database().storage(), workspace, Execution.singleThreaded())
                .newWriter(rows())) {
      for (Batch batch : Result.source(COLUMNS, added).batches()) {
        writer.write(batch);
      }
      // All on one day, even if the test runs at midnight.
      KeptRows longer =
          rows()
              .appending(
                  writer.finish().stream()
                      .map(part -> new KeptRows.Part(part.file(), part.firstRow(), NOW))
                      .toList());
      catalog.commit(version -> version.withKept(EVENTS, longer));
    }
    warehouse.duckdb("CREATE OR REPLACE VIEW events AS " + ROWS.formatted(0, first + count));
  }

  /** As two days from now. */
  void compactAll(String retention) {
    compactor(retention).run(NOW + 2 * Times.DAY, Execution.singleThreaded());
    catalog.collectGarbage();
  }

  Compactor compactor(String retention) {
    Span span = retention == null ? null : Span.parse(retention).orElseThrow();
    return new Compactor(catalog, session.database().storage(), table, span);
  }
}
