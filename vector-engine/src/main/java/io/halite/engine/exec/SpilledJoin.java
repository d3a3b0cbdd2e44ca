package io.halite.engine.exec;

import io.halite.engine.expr.Expr;
import io.halite.engine.join.HashJoin;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledParts;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * A join whose build side does not fit. Both sides go to disk in parts by key, and each pair of
 * parts is joined when its rows are asked for.
 */
final class SpilledJoin {
  private final Plan.Join plan;
  private final Execution execution;

  /** What rows are dealt by: the keys that cannot fail, if there are any. */
  private final List<JoinKey> keys;

  SpilledJoin(Plan.Join plan, Execution execution) {
    this.plan = plan;
    this.execution = execution;
    List<JoinKey> safe = plan.keys().stream().filter(key -> !key.canFail()).toList();
    keys = safe.isEmpty() ? plan.keys() : safe;
  }

  /** Closes the build rows. */
  List<Rows> dealBuild(Rows build, int level) {
    try (build) {
      return deal(Pipeline.of(build), plan.build(), JoinKey::build, level);
    }
  }

  List<Rows> dealProbe(Pipeline probe, int level) {
    return deal(probe, plan.probe(), JoinKey::probe, level);
  }

  /** A split for each pair of parts, which were dealt at this level. */
  Pipeline join(List<Rows> build, List<Rows> probe, int level) {
    long buildRows = build.stream().mapToLong(Rows::rowCount).sum();
    return new Pipeline(
        build.size(),
        buildRows + probe.stream().mapToLong(Rows::rowCount).sum(),
        () ->
            part -> {
              Rows own = build.get(part);
              boolean hasOneKey = own.rowCount() == buildRows;
              return open(own, probe.get(part), level + 1, hasOneKey);
            });
  }

  /** The cursor closes both sides. {@code hasOneKey} is a guess. */
  private Cursor<Batch> open(Rows build, Rows probe, int level, boolean hasOneKey) {
    Reservation memory = execution.newReservation();
    Runnable release =
        () -> {
          memory.close();
          build.close();
          probe.close();
        };
    long bytes = HashJoin.workingBytes(plan, build);
    if (!memory.tryWork(bytes)) {
      boolean dealable = !plan.keys().isEmpty() && level < SpilledParts.MAX_LEVELS;
      if ((hasOneKey || !dealable) && takesBuildRowsApart() && build.batchCount() > 1) {
        return halves(build, probe, level).sequential(release);
      }
      if (dealable) {
        List<Rows> probeParts = dealProbe(Pipeline.of(probe), level);
        probe.close();
        return join(dealBuild(build, level), probeParts, level).sequential(release);
      }
      memory.require(
          bytes,
          plan.keys().isEmpty() ? "A join with no equality" : "One key of a join",
          "filter or aggregate the join's smaller side first");
    }
    return Pipeline.of(probe)
        .through(HashJoin.of(plan, build.load(), execution.batchSize()), execution.batchSize())
        .sequential(release);
  }

  /** Whether what a build row yields does not depend on the other build rows. */
  private boolean takesBuildRowsApart() {
    return switch (plan.kind()) {
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> true;
      case LEFT, FULL, SEMI, ANTI -> false;
    };
  }

  /** Reads all the probe rows for each half of the build rows. */
  private Pipeline halves(Rows build, Rows probe, int level) {
    int[] ends = {0, build.batchCount() / 2, build.batchCount()};
    return new Pipeline(
        2,
        probe.rowCount(),
        () ->
            half ->
                open(
                    build.batches(ends[half], ends[half + 1]),
                    probe.batches(0, probe.batchCount()),
                    level,
                    true));
  }

  private List<Rows> deal(Pipeline rows, Plan side, Function<JoinKey, Expr> key, int level) {
    SpilledParts parts = new SpilledParts(side.types(), level, execution);
    List<Expr> expressions = keys.stream().map(key).toList();
    rows.drain(
        execution,
        () -> {
          Projection projection = new Projection(expressions);
          return parts.newWriter(batch -> withSalt(evaluate(projection, batch)));
        });
    return parts.parts();
  }

  /** A key's error counts only on a pair that the rest accepts, which here cannot be known. */
  private static Batch evaluate(Projection projection, Batch rows) {
    try {
      return projection.apply(rows);
    } catch (HaliteException failure) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "A join does not fit in memory, and cannot spill because its key fails on some row ("
              + failure.getMessage()
              + "). Filter such rows out first, or raise memory_limit",
          failure);
    }
  }

  /** A NULL key matches nothing, so one more column spreads such rows over all the parts. */
  private Vector[] withSalt(Batch values) {
    long[] salt = new long[values.size()];
    for (int i = 0; i < keys.size(); i++) {
      boolean[] nulls = keys.get(i).nullsEqual() ? null : Nulls.of(values.column(i));
      for (int row = 0; nulls != null && row < salt.length; row++) {
        salt[row] = nulls[row] ? row : salt[row];
      }
    }
    Vector[] salted = Arrays.copyOf(values.columns(), keys.size() + 1);
    salted[salted.length - 1] = new LongVector(salt, null, salt.length);
    return salted;
  }
}
