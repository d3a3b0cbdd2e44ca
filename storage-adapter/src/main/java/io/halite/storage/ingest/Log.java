package io.halite.storage.ingest;

import io.halite.catalog.Catalog;
import io.halite.catalog.Claim;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.KeptRows;
import io.halite.storage.Storage;
import io.halite.storage.connector.Connectors;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The log of a stream's table, under one definition of that table. */
public final class Log {
  private static final long WAIT_NANOS = Duration.ofMillis(10).toNanos();

  /** Another process may need one timeout to fail, and this one another to get started. */
  private static final int TIMEOUTS_PER_STALL = 3;

  private static final Set<ErrorCode> OUT_OF_REACH =
      Set.of(ErrorCode.SOURCE_UNAVAILABLE, ErrorCode.UNDEFINED_OBJECT);

  private final Catalog catalog;
  private final Storage storage;
  private final ExternalTable table;
  private final StreamOptions options;
  private final List<Compactor> compactors;

  /** Refuses bad options and columns. It needs neither the source nor its connector. */
  public Log(Catalog catalog, Storage storage, ExternalTable table) {
    this.catalog = catalog;
    this.storage = storage;
    this.table = table;
    options = StreamOptions.of(table);
    table.columns().forEach(EventField::named);
    compactors =
        List.of(
            new Compactor(catalog, storage, table, options.retention()),
            new Compactor(catalog, storage, Rejects.tableOf(table), options.retention()));
  }

  /**
   * Where a table starts whose log is empty. Null if it has a position in this very stream, at
   * another address: starting again could pass over events.
   */
  public @Nullable Map<String, String> start(Map<String, String> held, Execution execution) {
    try (EventStream stream = open(execution)) {
      Map<String, String> end = stream.latest();
      if (stream.reaches(end, held)) {
        return null;
      }
      return options.startsAtEnd() ? end : stream.earliest();
    }
  }

  /**
   * Returns once the log has every event that the source has now. It reads them itself unless
   * another thread or process is doing so.
   *
   * @param force whether to go on past events that the source has lost
   */
  public void catchUp(boolean force, Execution execution) {
    try (EventStream stream = open(execution)) {
      Map<String, String> target = stream.latest();
      Stall stall = new Stall();
      while (true) {
        execution.checkCancelled();
        try (Claim claim = tryClaim()) {
          KeptRows rows = rows();
          if (claim != null) {
            read(target, rows, stream, force, execution);
            return;
          }
          if (rows.failure() == null && stream.reaches(rows.position(), target)) {
            return;
          }
          stall.check(rows.position());
        }
        LockSupport.parkNanos(WAIT_NANOS);
      }
    } catch (HaliteException failure) {
      // The source may be gone for good, and the log must not stay shut. If it comes back, the loss
      // is found again.
      if (force && OUT_OF_REACH.contains(failure.code()) && rows().hasLoss()) {
        record(failure);
      }
      throw failure;
    }
  }

  /** Under the claim, so that no loss is recorded after another has gone past it. */
  private void read(
      Map<String, String> target,
      KeptRows rows,
      EventStream stream,
      boolean force,
      Execution execution) {
    try {
      if (force) {
        stream.seekPastLoss(rows.position());
      } else {
        stream.seek(rows.position());
      }
      execution.scoped(scope -> readUpTo(target, rows, stream, scope));
    } catch (HaliteException failure) {
      if (failure.code() == KeptRows.LOSS) {
        record(failure);
      }
      throw failure;
    }
  }

  private @Nullable Void readUpTo(
      Map<String, String> target, KeptRows rows, EventStream stream, Execution execution) {
    Stall stall = new Stall();
    try (LogAppender appender = new LogAppender(this, rows, stream, execution)) {
      do {
        appender.appendBatch(() -> stream.reaches(stream.position(), target));
        stall.check(stream.position());
      } while (!stream.reaches(stream.position(), target));
    }
    compact(execution);
    catalog.collectGarbage();
    return null;
  }

  Catalog catalog() {
    return catalog;
  }

  Storage storage() {
    return storage;
  }

  ExternalTable table() {
    return table;
  }

  StreamOptions options() {
    return options;
  }

  StreamConnector connector() {
    String format = table.format().name();
    return Connectors.require(StreamConnector.class, Names.fold(format), "STORED AS " + format);
  }

  EventStream open(Execution execution) {
    return connector().open(table.location(), options, execution);
  }

  @Nullable Claim tryClaim() {
    return catalog.jobs().tryClaimTable(table.name());
  }

  KeptRows rows() {
    return catalog.current().requireKept(table.name());
  }

  void compact(Execution execution) {
    long now = Times.micros(Instant.now());
    compactors.forEach(compactor -> compactor.run(now, execution));
  }

  /** Shows every process why ingestion has stopped. */
  void record(HaliteException failure) {
    catalog.commit(
        version ->
            version.has(table)
                ? version.withKept(
                    table.name(), version.requireKept(table.name()).withFailure(failure))
                : version);
  }

  /** Fails once a position has stood still for too long. */
  private final class Stall {
    private Map<String, String> last = Map.of();
    private long since = System.nanoTime();

    void check(Map<String, String> position) {
      if (!position.equals(last)) {
        last = position;
        since = System.nanoTime();
      } else if (System.nanoTime() - since > TIMEOUTS_PER_STALL * options.timeout().toNanos()) {
        throw ErrorCode.SOURCE_UNAVAILABLE.error(
            table.location() + " has more events for " + table.name() + ", but none arrives");
      }
    }
  }
}
