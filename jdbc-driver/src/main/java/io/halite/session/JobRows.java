package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import io.halite.catalog.Job;
import io.halite.cluster.Engine;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sys.jobs} and {@code sys.job_steps}. */
final class JobRows {
  static final List<Column> COLUMNS =
      List.of(
          count("job_id"),
          text("kind"),
          text("model"),
          text("state"),
          text("step"),
          new Column("progress", DataType.DOUBLE),
          count("row_count"),
          count("bytes"),
          text("sql_state"),
          text("error"),
          text("origin"),
          new Column("range_start", DataType.TIMESTAMP),
          new Column("range_end", DataType.TIMESTAMP),
          new Column("forced", DataType.BOOLEAN),
          count("attempts"),
          new Column("created_at", DataType.TIMESTAMP_TZ),
          new Column("started_at", DataType.TIMESTAMP_TZ),
          new Column("ended_at", DataType.TIMESTAMP_TZ),
          text("limited_to"),
          text("engine"));

  static final List<Column> STEP_COLUMNS =
      List.of(
          count("job_id"),
          count("step_number"),
          text("step"),
          text("state"),
          count("done"),
          count("total"),
          count("row_count"),
          count("bytes"));

  private JobRows() {}

  static Result of(Job job) {
    return Result.of(COLUMNS, List.of(row(job)));
  }

  static List<@Nullable Object> row(Job job) {
    Job.Order order = job.order();
    Job.Failure failure = job.failure();
    Job.Step step = job.state() == Job.State.SUCCEEDED ? null : currentStep(job);
    double progress = step == null ? 0 : step.done() / (double) Math.max(1, step.total());
    return Result.row(
        job.id(),
        word(order.kind()),
        order.model(),
        word(job.state()),
        step == null ? null : step.name(),
        job.state() == Job.State.SUCCEEDED ? 1.0 : progress,
        job.rows(),
        job.bytes(),
        failure == null ? null : failure.sqlState(),
        failure == null ? null : failure.message(),
        word(order.origin()),
        order.from(),
        order.to(),
        order.force(),
        job.attempts(),
        job.createdAt(),
        job.startedAt(),
        job.endedAt(),
        order.only() == null ? null : order.only().toString(),
        word(order.onCluster() ? Engine.SPARK : Engine.LOCAL));
  }

  static List<List<@Nullable Object>> steps(List<Job> jobs) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Job job : jobs) {
      for (int i = 0; i < job.steps().size(); i++) {
        Job.Step step = job.steps().get(i);
        Job.State state = step.done() < step.total() ? job.state() : Job.State.SUCCEEDED;
        rows.add(
            Result.row(
                job.id(),
                i + 1,
                step.name(),
                word(state),
                step.done(),
                step.total(),
                step.rows(),
                step.bytes()));
      }
    }
    return rows;
  }

  /** The first that is unfinished, or else the last. */
  private static Job.@Nullable Step currentStep(Job job) {
    Job.Step current = null;
    for (Job.Step step : job.steps()) {
      current = step;
      if (step.done() < step.total()) {
        break;
      }
    }
    return current;
  }

  private static String word(Enum<?> value) {
    return Names.fold(value.name());
  }
}
