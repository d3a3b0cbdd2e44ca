package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.error.HaliteException;
import io.halite.server.core.ServedStatement;
import io.halite.session.result.Result;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A statement with its values, and once it has started, the rows that are left of it. */
final class Portal implements AutoCloseable {
  /**
   * A statement that has started.
   *
   * @param tag what its completion is called, given how many rows it sent
   * @param served null unless the engine runs it
   * @param cursor the one that a FETCH reads
   */
  record Run(
      Result result,
      LongFunction<String> tag,
      @Nullable ServedStatement served,
      @Nullable Portal cursor) {
    Run(Result result, LongFunction<String> tag, @Nullable ServedStatement served) {
      this(result, tag, served, null);
    }

    static Run done(String tag) {
      return new Run(Result.of(List.of(), List.of()), rows -> tag, null);
    }
  }

  final Prepared prepared;
  final List<@Nullable Literal> values;
  final Formats formats;

  /** Of the message that bound it. */
  final int bytes;

  /** A cursor WITH HOLD outlives its transaction. */
  boolean isHeld;

  /** How many portals its connection had before it. */
  long serial;

  boolean isDescribed;

  /** Its own COMMIT or DISCARD must not close it before it has been answered. */
  boolean isStarting;

  private @Nullable Run run;
  private Batch batch = Batch.EMPTY;
  private int row;
  private boolean ended;
  private @Nullable HaliteException failure;

  Portal(Prepared prepared, List<@Nullable Literal> values, Formats formats, int bytes) {
    this.prepared = prepared;
    this.values = values;
    this.formats = formats;
    this.bytes = bytes;
  }

  boolean hasNull() {
    return values.stream().anyMatch(Objects::isNull);
  }

  @Nullable Run run() {
    return run;
  }

  void start(Run started) {
    run = started;
  }

  /** Before rows that the client asks for later. A refusal stands, whatever is granted later. */
  void checkStillGranted() {
    if (run != null && run.cursor() != null) {
      run.cursor().checkStillGranted();
    }
    if (run == null || run.served() == null || ended) {
      return;
    }
    try {
      run.served().checkStillGranted();
    } catch (HaliteException refused) {
      failure = refused;
      close();
      throw refused;
    }
  }

  /** Up to this many of its next rows; null after the last. */
  @Nullable Batch next(long most, Backend backend) {
    Run running = requireNonNull(run);
    if (failure != null) {
      throw failure;
    }
    if (running.served() != null) {
      backend.work(running.served());
    }
    while (!ended && row == batch.size()) {
      Batch next = read(running.result());
      if (next == null) {
        close();
      } else {
        batch = next;
        row = 0;
      }
    }
    if (ended) {
      return null;
    }
    int from = row;
    row += (int) Math.min(most, batch.size() - from);
    return batch.slice(from, row);
  }

  /** A cursor that has failed must not seem to have ended. */
  private @Nullable Batch read(Result result) {
    try {
      return result.batches().next();
    } catch (HaliteException thrown) {
      failure = thrown;
      throw thrown;
    }
  }

  @Override
  public void close() {
    if (run != null && !ended) {
      ended = true;
      batch = Batch.EMPTY;
      run.result().close();
    }
  }
}
