package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a seed, then those that a step makes of them, and so on until a round has none. A
 * round runs only once its rows are wanted, so a LIMIT can end a recursion that has no end.
 *
 * @param previous what the step scans for the rows of the round before
 * @param all whether a row counts although it has been seen before
 */
public record RecursiveSource(Plan seed, Plan step, Previous previous, boolean all)
    implements Source {
  public static final int MAX_ROUNDS = 100_000;

  /** Those of one round, or if repeats are dropped those of every round. */
  public static final int MAX_ROWS_HELD = 10_000_000;

  @Override
  public void verify(Map<Integer, ValueSet> constraints, Execution execution) {
    Inspection.verify(seed, execution);
    Inspection.verify(step, execution);
  }

  /** The rows of the latest round. They change, so a plan that has them runs once at a time. */
  public static final class Previous implements Source {
    private static final long serialVersionUID = 1;

    private Source rows;

    public Previous(List<DataType> types) {
      rows = new MemorySource(types, List.of());
    }

    @Override
    public List<DataType> types() {
      return rows.types();
    }

    @Override
    public List<Split> splits(
        List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
      return rows.splits(columns, constraints, execution);
    }
  }

  @Override
  public List<DataType> types() {
    return previous.types();
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    return List.of(
        new Split() {
          @Override
          public long estimatedRows() {
            return 1;
          }

          @Override
          public Cursor<Batch> open() {
            return new Rounds(RecursiveSource.this, execution);
          }
        });
  }

  private static final class Rounds implements Cursor<Batch> {
    private final RecursiveSource source;
    private final Execution execution;
    private final SeenRows seen;
    private Rows round;
    private int position;
    private int rounds;

    Rounds(RecursiveSource source, Execution execution) {
      this.source = source;
      this.execution = execution;
      seen = new SeenRows(source.types(), execution);
      round = new Rows(execution);
    }

    @Override
    public @Nullable Batch next() {
      if (position == round.batchCount() && (rounds == 0 || position > 0)) {
        try (Rows before = round) {
          source.previous.rows = new RowsSource(source.types(), before);
          round = run(rounds == 0 ? source.seed : source.step);
        }
        position = 0;
      }
      return position < round.batchCount() ? round.batch(position++) : null;
    }

    private Rows run(Plan plan) {
      if (rounds++ > MAX_ROUNDS) {
        throw exceeded(MAX_ROUNDS + " rounds");
      }
      Rows found = new Rows(execution);
      long[] count = {0};
      PlanRunner.forEach(
          plan,
          execution,
          batch -> {
            Batch kept = source.all ? batch : seen.sift(batch);
            found.add(kept);
            count[0] += kept.size();
            checkHeld(count[0]);
          });
      seen.endRound(found::add);
      checkHeld(seen.size());
      return found;
    }

    private static void checkHeld(long rows) {
      if (rows > MAX_ROWS_HELD) {
        throw exceeded(MAX_ROWS_HELD + " rows at once");
      }
    }

    @Override
    public void close() {
      round.close();
      seen.close();
    }

    private static HaliteException exceeded(String limit) {
      return ErrorCode.LIMIT_EXCEEDED.error(
          "WITH RECURSIVE needs more than "
              + limit
              + "; check the condition that should end it, and the data for a cycle");
    }
  }
}
