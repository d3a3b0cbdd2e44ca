package io.halite.engine.exec;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import java.util.ArrayList;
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

  /** The rows of the latest round. They change, so a plan that has them runs once at a time. */
  public static final class Previous implements Source {
    private static final long serialVersionUID = 1;

    private MemorySource rows;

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
    private final GroupIndex seen;
    private List<Batch> batches = List.of();
    private int position;
    private int rounds;

    Rounds(RecursiveSource source, Execution execution) {
      this.source = source;
      this.execution = execution;
      this.seen = new GroupIndex(source.types());
    }

    @Override
    public @Nullable Batch next() {
      if (position == batches.size() && (rounds == 0 || position > 0)) {
        source.previous.rows = new MemorySource(source.types(), batches);
        batches = run(rounds == 0 ? source.seed : source.step);
        position = 0;
      }
      return position < batches.size() ? batches.get(position++) : null;
    }

    private List<Batch> run(Plan plan) {
      if (rounds++ > MAX_ROUNDS) {
        throw exceeded(MAX_ROUNDS + " rounds");
      }
      List<Batch> found = new ArrayList<>();
      long rows = 0;
      try (Cursor<Batch> cursor = PlanRunner.open(plan, execution)) {
        for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
          Batch kept = source.all ? batch : unseen(batch);
          rows += kept.size();
          if (Math.max(rows, seen.size()) > MAX_ROWS_HELD) {
            throw exceeded(MAX_ROWS_HELD + " rows at once");
          }
          if (kept.size() > 0) {
            found.add(kept);
          }
        }
      }
      return found;
    }

    private Batch unseen(Batch batch) {
      int known = seen.size();
      int[] groups = new int[batch.size()];
      seen.add(batch.columns(), batch.size(), groups);
      int[] rows = new int[seen.size() - known];
      for (int row = 0; row < groups.length; row++) {
        if (groups[row] >= known) {
          rows[groups[row] - known] = row;
        }
      }
      return batch.gather(rows, rows.length);
    }

    private static HaliteException exceeded(String limit) {
      return ErrorCode.LIMIT_EXCEEDED.error(
          "WITH RECURSIVE needs more than "
              + limit
              + "; check the condition that should end it, and the data for a cycle");
    }
  }
}
