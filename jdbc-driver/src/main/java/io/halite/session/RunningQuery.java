package io.halite.session;

import io.halite.catalog.Lease;
import io.halite.engine.tablet.LargeScans;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.HaliteException;
import io.halite.planner.BoundQuery;
import io.halite.session.result.Result;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query's batches. It holds the catalog version that it reads, and writes its history. It
 * supplies its own result, since a capturing lambda is slow to make until the code is compiled.
 */
final class RunningQuery implements Cursor<Batch>, Supplier<Result> {
  private final Request request;
  private final Queries queries;
  private final PlanCache.Entry plan;
  private final Lease lease;
  private final QueryRecord record;
  private final Attempts attempts;
  private Cursor<Batch> batches = Result.NONE.batches();

  /** What was read before the result was handed over: rows, and then perhaps the query's error. */
  private final Queue<Batch> ahead = new ArrayDeque<>(2);

  private @Nullable HaliteException errorAhead;
  private long rows;

  private RunningQuery(
      Request request, Queries queries, PlanCache.Entry plan, PlanCache.Found found, Lease lease) {
    this.request = request;
    this.queries = queries;
    this.plan = plan;
    this.lease = lease;
    record = new QueryRecord(request, found, plan.secrecy());
    attempts = new Attempts(request, lease.version());
  }

  /** Runs as far as the first rows, and takes over the lease unless it fails. */
  static Result start(
      Request request, Queries queries, PlanCache.Entry plan, PlanCache.Found found, Lease lease) {
    RunningQuery query = new RunningQuery(request, queries, plan, found, lease);
    request.clearance().note(lease.version(), plan.tables());
    if (!plan.readsSystem()) {
      request.session().record(query.record);
    }
    try {
      return query.attempts.run(query);
    } catch (RuntimeException | Error failure) {
      query.record.finish(0, failure);
      throw failure;
    }
  }

  /** One attempt. */
  @Override
  public Result get() {
    BoundQuery bound = attempts.note(queries.bind(plan.query(), lease.version()));
    List<BoundQuery.LayoutUse> layouts = attempts.layouts();
    record.setRoute(bound);
    LargeScans scans = ScanRun.of(request, bound);
    try {
      batches =
          scans == null ? bound.open(request.execution()) : scans.open(request.execution(), null);
    } finally {
      record.setScans(scans, request.settings().scans());
    }
    try {
      // Once a row is out, the query cannot start again without a damaged file. A short result is
      // spared the check of whole files, by being read to its end.
      if (readAhead(1)
          && !layouts.isEmpty()
          && !bound.readsAllFirst()
          && readsOn(request.execution().batchSize())) {
        attempts.verify(bound);
      }
    } catch (RuntimeException | Error failure) {
      ahead.clear();
      endReading();
      throw failure;
    }
    request.database().history().hit(layouts);
    return new Result(plan.columns(), this, record.partial());
  }

  /** Reads this many more rows at least. Returns whether there may be others. */
  private boolean readAhead(int wanted) {
    for (int left = wanted; left > 0; ) {
      Batch batch = batches.next();
      if (batch == null) {
        endReading();
        return false;
      }
      if (batch.size() > 0) {
        ahead.add(batch);
        left -= batch.size();
      }
    }
    return true;
  }

  /** The same, but an error in the data comes after the rows before it, as it would have. */
  private boolean readsOn(int wanted) {
    try {
      return readAhead(wanted);
    } catch (HaliteException error) {
      if (!error.code().sqlState().startsWith("22")) {
        throw error;
      }
      errorAhead = error;
      endReading();
      return false;
    }
  }

  private void endReading() {
    batches.close();
    batches = Result.NONE.batches();
  }

  @Override
  public @Nullable Batch next() {
    try {
      if (ahead.isEmpty() && errorAhead != null) {
        throw errorAhead;
      }
      Batch batch = ahead.isEmpty() ? batches.next() : ahead.remove();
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
