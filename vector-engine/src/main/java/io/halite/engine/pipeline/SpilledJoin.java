package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Projection;
import io.halite.engine.join.HashJoin;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledParts;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/**
 * A join whose build side does not fit. Both sides go to disk in parts by key, and each pair of
 * parts is joined when its rows are asked for. Rows that no key divides are joined piece by piece.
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

  /** Whether the probe rows can be dealt as they come, with no need to read them again. */
  boolean dealsSafely() {
    return !keys.isEmpty() && !keys.get(0).canFail();
  }

  List<Rows> dealBuild(Rows build, int level) {
    return deal(Pipeline.of(build), plan.build(), JoinKey::build, level);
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
    if (!memory.tryWork(bytes) && build.batchCount() > 1) {
      return divide(build, probe, level, hasOneKey).sequential(release);
    }
    memory.set(bytes);
    return Pipeline.of(probe)
        .through(HashJoin.of(plan, build.load(), execution), execution.batchSize())
        .sequential(release);
  }

  /** The join as smaller ones. Both sides must last until they have run, unless it closes them. */
  Pipeline divide(Rows build, Rows probe, int level, boolean hasOneKey) {
    if (!hasOneKey && !keys.isEmpty() && level < SpilledParts.MAX_LEVELS) {
      try {
        Pipeline parts = join(dealBuild(build, level), dealProbe(Pipeline.of(probe), level), level);
        build.close();
        probe.close();
        return parts;
      } catch (FailedKey failure) {
        return whole(HashJoin.withoutFailingKeys(plan), build, probe, level);
      }
    }
    // What a build row yields must not depend on the others, or else the sides change places.
    return switch (plan.kind()) {
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> halves(build, probe, level);
      case LEFT, SEMI, ANTI -> whole(mirrored(plan.kind().mirrored()), probe, build, level);
      case FULL ->
          Pipeline.concat(
              List.of(
                  whole(
                      new Plan.Join(
                          JoinKind.RIGHT,
                          plan.probe(),
                          plan.build(),
                          plan.keys(),
                          plan.conjuncts(),
                          plan.outputs()),
                      build,
                      probe,
                      level),
                  whole(mirrored(JoinKind.RIGHT_ANTI), probe, build, level)));
    };
  }

  /** Another join of the same rows, as one split. */
  private Pipeline whole(Plan.Join other, Rows built, Rows probed, int level) {
    SpilledJoin join = new SpilledJoin(other, execution);
    return new Pipeline(
        1,
        built.rowCount() + probed.rowCount(),
        () -> split -> join.open(built.view(), probed.view(), level, false));
  }

  private Plan.Join mirrored(JoinKind kind) {
    int probeWidth = plan.probe().types().size();
    int buildWidth = plan.build().types().size();
    IntUnaryOperator moved =
        column -> column < probeWidth ? column + buildWidth : column - probeWidth;
    return new Plan.Join(
        kind,
        /* probe= */ plan.build(),
        /* build= */ plan.probe(),
        plan.keys().stream().map(JoinKey::mirrored).toList(),
        plan.conjuncts().stream().map(conjunct -> Exprs.remap(conjunct, moved)).toList(),
        plan.outputs().stream().map(moved::applyAsInt).toList());
  }

  /** Reads all the probe rows for each half of the build rows. */
  private Pipeline halves(Rows build, Rows probe, int level) {
    int[] ends = {0, build.batchCount() / 2, build.batchCount()};
    return new Pipeline(
        2,
        probe.rowCount(),
        () -> half -> open(build.batches(ends[half], ends[half + 1]), probe.view(), level, true));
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

  /** A key's error counts only on a pair that the rest accepts, which dealing cannot know. */
  private static final class FailedKey extends RuntimeException {
    private static final long serialVersionUID = 1;

    FailedKey(HaliteException cause) {
      super(cause);
    }
  }

  private static Batch evaluate(Projection projection, Batch rows) {
    try {
      return projection.apply(rows);
    } catch (HaliteException failure) {
      throw new FailedKey(failure);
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
