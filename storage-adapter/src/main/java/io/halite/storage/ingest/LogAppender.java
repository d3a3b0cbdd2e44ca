package io.halite.storage.ingest;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.segment.KeptRows;
import io.halite.segment.KeptRows.Part;
import io.halite.storage.Storage;
import io.halite.table.ExternalTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Appends a stream's events to a table's log. One commit has the rows, the rejected events and the
 * position after them, and holds only if the position before them is still the table's. So each
 * event counts once, wherever a process dies.
 */
final class LogAppender implements AutoCloseable {
  /** The longest that an event waits for others to be committed with. */
  private static final long BATCH_NANOS = Duration.ofMillis(200).toNanos();

  /** How often a quiet source is checked. */
  private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();

  private static final Duration POLL = Duration.ofMillis(25);

  private final Catalog catalog;
  private final Storage storage;
  private final ExternalTable table;
  private final ExternalTable rejects;
  private final EventStream stream;
  private final Execution execution;
  private final EventDecoder decoder;
  private KeptRows committed;

  /** The caller has the table's claim, and seeks the stream to where it should go on. */
  LogAppender(Log log, KeptRows rows, EventStream stream, Execution execution) {
    catalog = log.catalog();
    storage = log.storage();
    table = log.table();
    rejects = Rejects.tableOf(table);
    committed = rows;
    this.stream = stream;
    this.execution = execution;
    decoder = new EventDecoder(table, log.options().spelling(), execution);
  }

  /** Reads for a moment, or until it is told that it has enough, and commits what came. */
  void appendBatch(BooleanSupplier enough) {
    KeptRows setAside = unchanged(catalog.current()).requireKept(rejects.name());
    Workspace workspace = catalog.newWorkspace(table.name().name());
    try (KeptWriter rows =
            new KeptStore(table, storage, workspace, execution).newWriter(committed);
        KeptWriter rejected =
            new KeptStore(rejects, storage, workspace, execution).newWriter(setAside)) {
      long start = System.nanoTime();
      long limit = IDLE_NANOS;
      while (System.nanoTime() - start < limit && !enough.getAsBoolean()) {
        execution.checkCancelled();
        List<Event> events = stream.poll(POLL);
        if (!events.isEmpty()) {
          decoder.decode(events, rows::write, rejected::write);
          limit = BATCH_NANOS;
        }
      }
      // Only now is it certain that the events did not come from another stream of the same name.
      stream.check();
      Map<String, String> position = stream.position();
      if (!position.equals(committed.position()) || committed.failure() != null) {
        commit(rows.finish(), rejected.finish(), position);
      }
    } finally {
      workspace.release();
    }
  }

  @Override
  public void close() {
    decoder.close();
  }

  private void commit(List<Part> rows, List<Part> rejected, Map<String, String> position) {
    long now = Times.micros(Instant.now());
    committed =
        catalog
            .commitWithoutCleanUp(
                version -> {
                  KeptRows log = unchanged(version).requireKept(table.name());
                  KeptRows setAside = version.requireKept(rejects.name());
                  return version
                      .withKept(table.name(), log.appending(rows).reaching(position, now))
                      .withKept(
                          rejects.name(),
                          rejected.isEmpty()
                              ? setAside
                              : setAside.appending(rejected).reaching(Map.of(), now));
                })
            .requireKept(table.name());
  }

  private CatalogVersion unchanged(CatalogVersion version) {
    KeptRows latest = version.requireKept(table.name());
    if (!version.has(table)
        || !latest.id().equals(committed.id())
        || latest.nextRow() != committed.nextRow()
        || !latest.position().equals(committed.position())) {
      throw ErrorCode.CONCURRENT_CHANGE.error(
          "table " + table.name() + " was replaced while it was reading events");
    }
    return version;
  }
}
