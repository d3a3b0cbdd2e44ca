package io.halite.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.catalog.PastQuery;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Scratch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.job.Chore;
import io.halite.model.Span;
import io.halite.planner.AnsweredBy;
import io.halite.session.settings.Setting;
import io.halite.session.settings.SettingValues;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies the advice for the history now and then, if it has been given a budget. It works only in
 * models that are the advisor's alone, and leaves most of the time and half of the cores to
 * queries.
 */
final class AutoAdvisor implements AutoCloseable {
  static final String DEFAULT_INTERVAL = "1 minute";

  private static final Duration TICK = Duration.ofMillis(250);

  /** It rests for at least this many times as long as its latest round took. */
  private static final int REST = 4;

  private final Database database;
  private final Chore ticks;

  private @Nullable Long budget;
  private Duration interval = Span.parse(DEFAULT_INTERVAL).orElseThrow().length();
  private long restedAt = System.nanoTime();
  private long endedAt = restedAt;
  private @Nullable Execution running;

  // Only rounds use these, one after another.
  private long latestQuery;
  private long latestBudget = -1;

  AutoAdvisor(Database database, Chore.Clock clock) {
    this.database = database;
    ticks = new Chore(clock, TICK.toNanos(), this::tick);
  }

  /** Takes a size, or off. */
  synchronized void setBudget(Setting setting, String text) {
    if (text.equalsIgnoreCase("off")) {
      budget = null;
      stop("auto_advise was turned off");
      return;
    }
    long bytes = SettingValues.size(text);
    if (bytes < 0) {
      throw SettingValues.invalid(setting, text, "off, or a budget such as '2GB'");
    }
    database.catalog().checkWritable();
    budget = bytes;
    ticks.request();
  }

  synchronized void setInterval(Setting setting, String text) {
    interval =
        Span.parse(text)
            .filter(span -> span.count() > 0)
            .orElseThrow(() -> SettingValues.invalid(setting, text, "a time such as '10 minutes'"))
            .length();
  }

  private synchronized boolean tick() {
    Long bytes = budget;
    long now = System.nanoTime();
    if (bytes != null
        && running == null
        && now - restedAt >= 0
        && Duration.ofNanos(now - endedAt).compareTo(interval) >= 0) {
      Workers workers = database.workers();
      Execution execution =
          database.newExecution(
              workers.jobHelpers(), workers.threadsPerJob(), Execution.DEFAULT_BATCH_SIZE);
      running = execution;
      workers.advisor().execute(() -> round(execution, bytes, now));
    }
    return bytes != null;
  }

  private void round(Execution execution, long bytes, long startedAt) {
    try (Scratch unused = execution.scratch()) {
      Session session = Session.ofDatabase(database);
      List<PastQuery> history = Workload.history(session);
      boolean news =
          bytes != latestBudget
              || history.stream()
                  .anyMatch(
                      query ->
                          query.id() > latestQuery
                              && !AnsweredBy.INDEX.label().equals(query.answeredBy()));
      latestBudget = bytes;
      latestQuery = history.stream().mapToLong(PastQuery::id).max().orElse(latestQuery);
      if (news) {
        Request request = Request.startingNow(session, "ADVISE", List.of(), execution);
        for (AdviceRunner.Step step : AdviseCommand.applyUnasked(request, history, bytes)) {
          if (step.advice().statement() != null && !step.applied()) {
            warn(step.reason());
          }
        }
      }
    } catch (HaliteException failure) {
      if (failure.code() != ErrorCode.CANCELLED) {
        warn(String.valueOf(failure.getMessage()));
      }
    } finally {
      ended(startedAt);
    }
  }

  private static void warn(String reason) {
    System.getLogger(AutoAdvisor.class.getName())
        .log(System.Logger.Level.WARNING, "auto_advise failed: {0}", reason);
  }

  private synchronized void ended(long startedAt) {
    endedAt = System.nanoTime();
    restedAt = endedAt + (endedAt - startedAt) * REST;
    running = null;
  }

  private synchronized void stop(String reason) {
    if (running != null) {
      running.cancel(reason);
    }
  }

  /** Returns once no round is running. */
  @Override
  public void close() {
    ticks.close();
    stop("The database is closing");
    database.workers().advisor().shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(database.workers().advisor());
  }
}
