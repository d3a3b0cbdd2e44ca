package io.halite.server.core;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Clearance;
import io.halite.session.Failures;
import io.halite.session.Session;
import io.halite.session.result.Description;
import io.halite.session.result.Result;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a client's statement, within the server's limits. It takes a turn only while the
 * engine works on it, so a result that is read slowly holds nobody up. Any thread may cancel it.
 */
public final class ServedStatement {
  private final Admission admission;
  private final Session session;
  private final Protocol protocol;
  private final BooleanSupplier clientIsGone;
  private final Execution execution;
  private final Clearance clearance;
  private volatile long nanos;
  private volatile long turnStart;
  private volatile boolean working;
  private long rows;

  ServedStatement(
      Admission admission, Session session, Protocol protocol, BooleanSupplier clientIsGone) {
    this.admission = admission;
    this.session = session;
    this.protocol = protocol;
    this.clientIsGone = clientIsGone;
    execution = session.newExecution();
    clearance = new Clearance(session);
  }

  /** As {@link Session#execute}. The result must be read to its end or closed. */
  public Result execute(String sql, List<@Nullable Literal> parameters) {
    admission.add(this);
    Result result = inTurn(true, () -> session.execute(sql, parameters, execution, clearance));
    if (!result.hasRows()) {
      end(null);
      return result;
    }
    return result.through(new Batches(result));
  }

  /** As {@link Session#describe}, in place of {@link #execute}. */
  public Description describe(String sql, List<@Nullable Literal> parameters) {
    admission.add(this);
    Description description = inTurn(true, () -> session.describe(sql, parameters));
    admission.remove(this);
    return description;
  }

  /** Before rows that the client asks for later. After a refusal, the result must be closed. */
  public void checkStillGranted() {
    try {
      clearance.check();
    } catch (HaliteException refused) {
      end(refused.code());
      throw refused;
    }
  }

  /** It fails with this message and SQLSTATE 57014, even while it waits for its turn. */
  public void cancel(String reason) {
    execution.cancel(reason);
  }

  private final class Batches implements Cursor<Batch> {
    private final Result result;

    Batches(Result result) {
      this.result = result;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch;
      try {
        batch = ServedStatement.this.<@Nullable Batch>inTurn(false, result.batches()::next);
      } catch (HaliteException failure) {
        result.close();
        throw failure;
      }
      if (batch == null) {
        end(null);
      } else {
        rows += batch.size();
      }
      return batch;
    }

    @Override
    public void close() {
      try {
        result.close();
      } finally {
        end(null);
      }
    }
  }

  private <T extends @Nullable Object> T inTurn(boolean isNew, Supplier<T> work) {
    try {
      admission.awaitTurn(execution, isNew, nanos);
      turnStart = System.nanoTime();
      working = true;
      try {
        return work.get();
      } finally {
        working = false;
        nanos = System.nanoTime() - turnStart + nanos();
        admission.endTurn();
      }
    } catch (RuntimeException | Error thrown) {
      HaliteException failure = Failures.explain(thrown);
      end(failure.code());
      throw failure;
    }
  }

  private long nanos() {
    long ended = nanos;
    return working ? ended + System.nanoTime() - turnStart : ended;
  }

  private void end(@Nullable ErrorCode error) {
    if (admission.remove(this)) {
      admission.metrics().statementEnded(protocol, error, nanos, rows);
    }
  }

  /** Cancels it if it has run too long, or if nobody is left to read it. */
  void watch(Duration limit) {
    if (nanos() > limit.toNanos()) {
      cancel("The statement ran past the server's limit of " + limit.toMillis() / 1e3 + " s");
    } else if (session.isClosed()) {
      cancel("The connection was closed");
    } else if (clientIsGone.getAsBoolean()) {
      cancel("The client has gone");
    }
  }
}
