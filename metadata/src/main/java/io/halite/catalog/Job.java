package io.halite.catalog;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.SegmentChoice;
import io.halite.table.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Work on a model's segments, as it stands. Times are microseconds since 1970 in UTC.
 *
 * @param attempts how often it has started
 * @param crashes how often a process has died while running it, since it was submitted or retried
 * @param rows in the data files that it has written, which take {@code bytes}
 * @param tables those of its model at each attempt, which its counts and its failure tell of
 */
public record Job(
    long id,
    Order order,
    State state,
    int attempts,
    int crashes,
    long createdAt,
    @Nullable Long startedAt,
    @Nullable Long endedAt,
    List<Step> steps,
    long rows,
    long bytes,
    @Nullable Failure failure,
    List<TableName> tables) {

  /** What a job does. */
  public enum Kind {
    BUILD,
    MERGE,
    /** It brings the segments up to date first. */
    FREEZE
  }

  /** Who asked for it. */
  public enum Origin {
    /** A statement that waits for it. */
    SYNC,
    ASYNC,
    TIMER
  }

  /** Where it is in its life. */
  public enum State {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    public boolean hasEnded() {
      return this != QUEUED && this != RUNNING;
    }
  }

  /**
   * All that is needed to do the work in any process.
   *
   * @param modelId tells the model from a later one of the same name
   * @param from microseconds on the model's clock, inclusive; null for no limit
   * @param to exclusive
   * @param only null for every segment between those
   * @param onCluster it runs on Spark, and so waits for a process that has been told of a master
   */
  public record Order(
      Kind kind,
      String model,
      String modelId,
      @Nullable Long from,
      @Nullable Long to,
      @Nullable SegmentChoice only,
      boolean force,
      Origin origin,
      boolean onCluster) {}

  /**
   * One step of the latest attempt, which counts its own units of work.
   *
   * @param rows that it read or wrote, known once it has ended, as {@code bytes} are
   */
  public record Step(String name, long done, long total, long rows, long bytes) {}

  /** Why it failed or was cancelled. */
  public record Failure(String sqlState, String message) {
    public static Failure of(HaliteException thrown) {
      return new Failure(
          thrown.code().sqlState(), Objects.requireNonNullElse(thrown.getMessage(), ""));
    }
  }

  public Job {
    steps = List.copyOf(steps);
    tables = List.copyOf(tables);
  }

  static Job submitted(long id, Order order, long now) {
    return new Job(
        id, order, State.QUEUED, 0, 0, now, null, null, List.of(), 0, 0, null, List.of());
  }

  /** The same in every attempt, and unlike that of any job in another copy of the database. */
  public String name() {
    return id + "-" + createdAt;
  }

  /** Waiting for another attempt. */
  public Job queued(int crashCount) {
    return new Job(
        id,
        order,
        State.QUEUED,
        attempts,
        crashCount,
        createdAt,
        startedAt,
        null,
        steps,
        rows,
        bytes,
        null,
        tables);
  }

  public Job started(long now, Set<TableName> reads) {
    return new Job(
        id,
        order,
        State.RUNNING,
        attempts + 1,
        crashes,
        createdAt,
        now,
        null,
        List.of(),
        rows,
        bytes,
        null,
        Stream.concat(tables.stream(), reads.stream()).distinct().sorted().toList());
  }

  public Job withProgress(List<Step> newSteps, long newRows, long newBytes) {
    return new Job(
        id, order, state, attempts, crashes, createdAt, startedAt, endedAt, newSteps, newRows,
        newBytes, failure, tables);
  }

  /** Succeeded if there is no failure. */
  public Job ended(long now, @Nullable HaliteException thrown) {
    State outcome =
        thrown == null
            ? State.SUCCEEDED
            : thrown.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED;
    Failure reason = thrown == null ? null : Failure.of(thrown);
    return new Job(
        id, order, outcome, attempts, crashes, createdAt, startedAt, now, steps, rows, bytes,
        reason, tables);
  }
}
