package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a recursive UNION has met: in a hash table while that fits, and then on disk. */
final class SeenRows implements AutoCloseable {
  /** A table needs room to grow into. */
  private static final int HEADROOM = 2;

  private final List<DataType> types;
  private final Execution execution;
  private final Reservation memory;
  private final Rows spilled;
  private @Nullable GroupIndex index;

  /** The rows of this round that have not been compared with those on disk. */
  private @Nullable Rows undecided;

  SeenRows(List<DataType> types, Execution execution) {
    this.types = types;
    this.execution = execution;
    memory = execution.newReservation();
    spilled = Rows.onDisk(execution);
    index = new GroupIndex(types);
  }

  long size() {
    return index == null ? spilled.rowCount() : index.size();
  }

  /** Adds the rows, and gives those that are new, unless only {@link #endRound} can tell. */
  Batch sift(Batch batch) {
    if (index != null) {
      return addInMemory(index, batch);
    }
    if (undecided == null) {
      undecided = new Rows(execution);
    }
    undecided.add(batch);
    return Batch.EMPTY;
  }

  /** Passes on the new rows that {@link #sift} has held back. */
  void endRound(Consumer<Batch> fresh) {
    try (Rows input = undecided) {
      if (input != null) {
        undecided = null;
        addOnDisk(input, fresh);
      }
    }
  }

  private Batch addInMemory(GroupIndex table, Batch batch) {
    int known = table.size();
    int[] groups = new int[batch.size()];
    table.add(batch.columns(), batch.size(), groups);
    int[] rows = new int[table.size() - known];
    for (int row = 0; row < groups.length; row++) {
      if (groups[row] >= known) {
        rows[groups[row] - known] = row;
      }
    }
    long bytes = HEADROOM * table.bytes();
    if (bytes > Reservation.ALWAYS_GRANTED && !memory.tryKeep(bytes)) {
      for (int from = 0; from < table.size(); from += execution.batchSize()) {
        int to = Math.min(table.size(), from + execution.batchSize());
        spilled.add(new Batch(table.keys(from, to), to - from));
      }
      index = null;
      memory.close();
    }
    return batch.gather(rows, rows.length);
  }

  /** The old rows stream past the round's, which are usually the fewer. */
  private void addOnDisk(Rows input, Consumer<Batch> fresh) {
    int width = types.size();
    List<Expr> columns =
        IntStream.range(0, width).<Expr>mapToObj(i -> Exprs.column(i, types.get(i))).toList();
    Plan unseen =
        new Plan.Join(
            JoinKind.RIGHT_ANTI,
            new RowsSource(types, spilled.view()).scan(),
            new Plan.Aggregate(new RowsSource(types, input).scan(), columns, List.of(), false),
            columns.stream().map(column -> new JoinKey(column, column, true)).toList(),
            List.of(),
            IntStream.range(width, 2 * width).boxed().toList());
    PlanRunner.forEach(
        unseen,
        execution,
        batch -> {
          fresh.accept(batch);
          spilled.add(batch);
        });
  }

  @Override
  public void close() {
    memory.close();
    spilled.close();
  }
}
