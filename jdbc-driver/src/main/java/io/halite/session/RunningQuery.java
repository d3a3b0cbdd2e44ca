package io.halite.session;

import io.halite.catalog.Lease;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.PlanRunner;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.planner.BoundQuery;
import io.halite.segment.DataFile;
import io.halite.storage.Storage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query's batches. It holds the catalog version that it reads, and writes its history. */
final class RunningQuery implements Cursor<Batch> {
  /** A file that changes under this many attempts in a row is being written without pause. */
  private static final int MOST_ATTEMPTS = 4;

  private final Lease lease;
  private final QueryRecord record;
  private Cursor<Batch> batches = Result.NONE.batches();
  private List<BoundQuery.LayoutUse> layouts = List.of();
  private @Nullable Batch first;
  private long rows;

  private RunningQuery(Lease lease, QueryRecord record) {
    this.lease = lease;
    this.record = record;
  }

  /** Runs as far as the first rows, and takes over the lease unless it fails. */
  static Result start(
      Request request, Queries queries, PlanCache.Entry plan, boolean cached, Lease lease) {
    RunningQuery query = new RunningQuery(lease, new QueryRecord(request, cached));
    if (!plan.readsSystem()) {
      request.session().record(query.record);
    }
    Storage storage = request.database().storage();
    int sourceChanges = 0;
    int damageFound = 0;
    while (true) {
      Set<String> damaged = storage.damagedFiles();
      try {
        query.open(request, queries.bind(plan.query(), lease.version()));
        return new Result(plan.columns(), query);
      } catch (RuntimeException | Error failure) {
        query.batches.close();
        // Nobody has seen a row. Binding lists the files again, and goes round damaged ones.
        ErrorCode code = Failures.explain(failure).code();
        if (code == ErrorCode.DATA_CORRUPTED && !damaged.containsAll(storage.damagedFiles())) {
          if (++damageFound == MOST_ATTEMPTS) {
            query.findAllDamage(storage, request.execution());
          }
        } else if (code != ErrorCode.CONCURRENT_CHANGE || ++sourceChanges == MOST_ATTEMPTS) {
          query.record.finish(0, failure);
          throw failure;
        }
      }
    }
  }

  /** With a whole folder gone, one attempt for each file would take far longer than this. */
  private void findAllDamage(Storage storage, Execution execution) {
    for (String model : layouts.stream().map(BoundQuery.LayoutUse::model).distinct().toList()) {
      for (DataFile file : lease.version().dataflow(model).allFiles()) {
        execution.checkCancelled();
        storage.checkIndexFile(file);
      }
    }
  }

  private void open(Request request, BoundQuery bound) {
    layouts = bound.layouts();
    record.setRoute(bound.answeredBy(), layouts);
    batches = PlanRunner.open(bound.plan(), request.execution());
    do {
      first = batches.next();
    } while (first != null && first.size() == 0);
    for (BoundQuery.LayoutUse use : layouts) {
      request.database().history().hit(lease.version().requireModel(use.model()), use.layoutId());
    }
    if (first == null) {
      batches.close();
      batches = Result.NONE.batches();
    }
  }

  @Override
  public @Nullable Batch next() {
    try {
      Batch batch = first == null ? batches.next() : first;
      first = null;
      rows += batch == null ? 0 : batch.size();
      return batch;
    } catch (RuntimeException | Error failure) {
      record.finish(rows, failure);
      throw failure;
    }
  }

  @Override
  public void close() {
    try (lease) {
      batches.close();
    } finally {
      record.finish(rows, null);
    }
  }
}
