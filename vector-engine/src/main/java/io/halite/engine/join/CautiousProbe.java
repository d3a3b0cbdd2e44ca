package io.halite.engine.join;

import io.halite.engine.exec.Operator;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.HaliteException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Probes by keys that can fail. A batch on which one does goes to a join that tests those keys pair
 * by pair, so the error counts only on a pair that the rest of the condition accepts.
 */
final class CautiousProbe implements Operator {
  private final Operator byKeys;
  private final Supplier<HashJoin> pairwise;

  CautiousProbe(Operator byKeys, Supplier<HashJoin> pairwise) {
    this.byKeys = byKeys;
    this.pairwise = pairwise;
  }

  @Override
  public Cursor<Batch> apply(Cursor<Batch> input) {
    return new Cursor<>() {
      private Cursor<Batch> joined = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch rows = joined.next();
        if (rows != null) {
          return rows;
        }
        Batch probe = input.next();
        if (probe == null || probe.size() == 0) {
          return probe;
        }
        try {
          // The first rows come after all the batch's keys have been evaluated.
          joined = byKeys.apply(Cursor.of(probe));
          return joined.next();
        } catch (HaliteException failedKey) {
          joined = pairwise.get().newProbe().apply(Cursor.of(probe));
          return joined.next();
        }
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }
}
