package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.hash.GridIndex;
import io.halite.engine.hash.GroupIndex;

/**
 * Decides when a table of groups becomes a {@link GridIndex grid}. It looks each time that the rows
 * have doubled, so moving in and out of grids costs no more than the rows do.
 */
final class GridReview {
  /** A smaller input is done before a grid would pay. */
  private static final int MIN_BATCHES = 4;

  private static final int MAX_CELLS_PER_GROUP = 12;
  private static final int MAX_CELLS = 1 << 25;
  private static final int AWAITED_CELLS = 1 << 22;

  private long rows;
  private long nextReview;
  private long lastCells;
  private long passedRows;
  private boolean settled;

  GridReview(int batchSize) {
    nextReview = (long) MIN_BATCHES * Math.min(batchSize, Execution.DEFAULT_BATCH_SIZE);
  }

  /** Whether its keys have few enough combinations that an array of them might come to pay. */
  static boolean mayBeDense(GroupIndex index) {
    return GridIndex.cellCount(index) <= MAX_CELLS;
  }

  /** Counts some more rows, and says whether it is time to look. */
  boolean isDue(int addedRows) {
    rows += addedRows;
    boolean due = rows >= nextReview;
    nextReview = due ? 2 * rows : nextReview;
    return due;
  }

  /** Counts rows that were kept as they are. A grid that is no larger than they will pay too. */
  void notePassed(int count) {
    passedRows += count;
  }

  /** Whether the keys had settled at the last look, on few enough combinations to wait for. */
  boolean expectsGrid() {
    return settled && lastCells <= AWAITED_CELLS;
  }

  /** The cells of the grid that would pay now, or zero. */
  long cellsWanted(GroupIndex index) {
    long cells = GridIndex.cellCount(index);
    settled = cells == lastCells;
    lastCells = cells;
    long most =
        Math.min(
            MAX_CELLS,
            Math.max((long) MAX_CELLS_PER_GROUP * index.size(), passedRows + passedRows / 2));
    return settled && cells <= most ? cells : 0;
  }
}
