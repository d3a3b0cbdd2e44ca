package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import io.halite.build.BuildProgress;
import io.halite.build.BuildRequest;
import io.halite.build.BuildResult;
import io.halite.build.CubeBuilder;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Job;
import io.halite.cluster.Engine;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.job.JobQueue;
import io.halite.segment.SegmentChoice;
import io.halite.session.result.Columns;
import io.halite.session.result.Result;
import io.halite.sql.statement.Statement.BuildModel;
import io.halite.sql.statement.Statement.ChangeSegments;
import io.halite.sql.statement.Statement.MergeSegments;
import io.halite.sql.statement.Statement.RetryJob;
import io.halite.sql.statement.Statement.TimeRange;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that change segments, and that start and stop jobs. */
final class JobCommands {
  private static final List<Column> BUILD_COLUMNS =
      List.of(
          text("model"),
          count("segments_built"),
          count("segments_kept"),
          count("source_files"),
          count("source_rows"),
          count("layouts"),
          count("row_count"),
          count("bytes"),
          Columns.elapsed(),
          count("segments_merged"),
          count("segments_frozen"),
          count("segments_expired"),
          count("files_damaged"),
          count("job_id"));

  private JobCommands() {}

  static Result build(Request request, BuildModel statement) {
    BuildRequest work = check(request, statement.model(), statement.range(), statement.force());
    return start(request, Job.Kind.BUILD, work, statement.async());
  }

  static Result merge(Request request, MergeSegments statement) {
    BuildRequest work = check(request, statement.model(), statement.range(), /* force= */ false);
    return start(request, Job.Kind.MERGE, work, statement.async());
  }

  static Result change(Request request, ChangeSegments statement) {
    BuildRequest work = check(request, statement.model(), statement.range(), statement.force());
    // So that a forgotten range does not mean all of them.
    if (work.to() == null
        && work.only().equals(SegmentChoice.ANY)
        && request.catalog().current().requireModel(work.model()).definition().partition()
            != null) {
      throw ErrorCode.SYNTAX_ERROR.error(
          statement.change()
              + " SEGMENTS needs TO, UNDATED or WHERE, since the model has a partition column");
    }
    CubeBuilder builder = new CubeBuilder(request.catalog(), request.database().storage());
    return switch (statement.change()) {
      case FREEZE -> start(request, Job.Kind.FREEZE, work, /* async= */ false);
      case DROP -> changed(work, "segments_dropped", builder.drop(work));
      case THAW -> changed(work, "segments_thawed", builder.thaw(work));
    };
  }

  private static Result changed(BuildRequest work, String column, int segments) {
    return Result.of(
        List.of(text("model"), count(column)), List.of(Result.row(work.model(), segments)));
  }

  static Result cancel(Request request, long id) {
    return JobRows.of(request.database().jobs().cancel(id, request.execution()));
  }

  static Result retry(Request request, RetryJob statement) {
    JobQueue jobs = request.database().jobs();
    BuildProgress progress = progress(request, jobs.require(statement.id()).order().model());
    return JobRows.of(jobs.retry(statement.id(), statement.async(), request.execution(), progress));
  }

  /** A mistake in the statement is its own error, not a job that fails later. */
  private static BuildRequest check(Request request, String name, TimeRange range, boolean force) {
    CatalogVersion version = request.catalog().current();
    BuildRequest work =
        new BuildRequest(
            version.requireModel(name).name(),
            time(range.from()),
            time(range.to()),
            range.only(),
            force,
            null);
    CubeBuilder.check(work, version);
    return work;
  }

  private static Result start(Request request, Job.Kind kind, BuildRequest work, boolean async) {
    String modelId = request.catalog().current().requireModel(work.model()).id();
    Job.Origin origin = async ? Job.Origin.ASYNC : Job.Origin.SYNC;
    SegmentChoice only = work.only().equals(SegmentChoice.ANY) ? null : work.only();
    Job.Order order =
        new Job.Order(
            kind,
            work.model(),
            modelId,
            work.from(),
            work.to(),
            only,
            work.force(),
            origin,
            request.settings().engine() == Engine.SPARK);
    JobQueue jobs = request.database().jobs();
    if (async) {
      return JobRows.of(jobs.submit(order));
    }
    JobQueue.Finished finished =
        jobs.run(order, request.execution(), progress(request, order.model()));
    BuildResult built = finished.result();
    return Result.of(
        BUILD_COLUMNS,
        List.of(
            Result.row(
                order.model(),
                built.segmentsBuilt(),
                built.segmentsKept(),
                built.sourceFiles(),
                built.sourceRows(),
                built.layouts(),
                built.rows(),
                built.bytes(),
                Columns.milliseconds(System.nanoTime() - request.startNanos()),
                built.upkeep().segmentsMerged(),
                built.upkeep().segmentsFrozen(),
                built.upkeep().segmentsExpired(),
                built.upkeep().filesDamaged(),
                finished.job().id())));
  }

  private static BuildProgress progress(Request request, String model) {
    BuildListener listener = request.session().buildListener();
    return (stage, done, total) -> listener.progress(model, stage, done, total);
  }

  private static @Nullable Long time(@Nullable String text) {
    return text == null ? null : (Long) TextForms.parse(text, DataType.TIMESTAMP);
  }
}
