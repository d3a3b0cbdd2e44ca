package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.type.Bounds;

/** A row group that is skipped if, by its turn, the cutoff wants none of its values. */
record UnlessCutOff(Split group, Cutoff cutoff, Execution execution) implements Split {
  @Override
  public long estimatedRows() {
    return group.estimatedRows();
  }

  @Override
  public boolean enforces(int column) {
    return group.enforces(column);
  }

  @Override
  public Bounds bounds(int column) {
    return group.bounds(column);
  }

  @Override
  public Cursor<? extends Chunk> open() {
    if (cutoff.wanted().overlaps(bounds(cutoff.column()))) {
      return group.open();
    }
    execution.count(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS, 1);
    execution.count(Counter.ROW_GROUPS_SKIPPED, 1);
    return () -> null;
  }
}
