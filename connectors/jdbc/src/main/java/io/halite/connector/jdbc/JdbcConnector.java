package io.halite.connector.jdbc;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.segment.KeptRows;
import io.halite.storage.ingest.KeptStore;
import io.halite.storage.ingest.KeptWriter;
import io.halite.storage.ingest.SnapshotConnector;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** STORED AS JDBC. */
public final class JdbcConnector implements SnapshotConnector {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public List<Column> columns(ExternalTable table, Execution execution) {
    JdbcOptions options = JdbcOptions.of(table);
    try (Remote remote = new Remote(table.location(), options, execution)) {
      return new RemoteTable(remote, options.from()).naturalColumns();
    }
  }

  @Override
  public KeptRows refresh(KeptStore store, KeptRows held) {
    JdbcOptions options = JdbcOptions.of(store.table());
    Watermark watermark = Watermark.of(store.table(), options);
    long now = Times.micros(Instant.now());
    try (Remote remote = new Remote(store.table().location(), options, store.execution())) {
      RemoteTable source = new RemoteTable(remote, options.from());
      if (watermark == null) {
        return copy(source, store).reaching(Map.of(), now);
      }
      KeptRows rows = Increment.apply(source, store, held, watermark);
      Watermark.Tally tally = rows == null ? null : watermark.tally(store, rows);
      // Rows below the watermark have come or gone unless the two sides add up alike.
      if (rows == null || tally == null || !watermark.agrees(tally, source)) {
        rows = copy(source, store);
        tally = watermark.tally(store, rows);
      }
      return rows.reaching(watermark.position(tally), now);
    }
  }

  private static KeptRows copy(RemoteTable source, KeptStore store) {
    KeptRows none = KeptRows.empty();
    try (KeptWriter writer = store.newWriter(none)) {
      source.read(store.table().columns(), "", writer::write);
      return none.appending(writer.finish());
    }
  }
}
