package io.halite.engine.hash;

import io.halite.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a {@link GroupIndex} whose keys have stopped gaining values, and fill a fair share
 * of their combinations. A group's cell is computed from its codes, so a row that would miss the
 * processor's caches in the index and again in the states misses them once.
 */
public final class GridIndex {
  private final GroupIndex index;
  private final Grid grid;
  private int @Nullable [] listed;

  /** Takes the index's groups from it, and writes each one's cell to {@code cells}. */
  public GridIndex(GroupIndex index, int[] cells) {
    this.index = index;
    grid = new Grid(index.cardinalities());
    grid.locate(index.takeGroups(), cells.length, cells);
    grid.occupy(cells, cells.length);
  }

  /** How many cells a grid of the index's keys would have; zero if it has no use for one. */
  public static long cellCount(GroupIndex index) {
    int[] sides = index.cardinalities();
    return sides.length > 1 ? Grid.cellCount(sides) : 0;
  }

  public int cellCount() {
    return grid.cellCount();
  }

  /** How many groups there are. */
  public int size() {
    return grid.size();
  }

  public long bytes() {
    return grid.bytes();
  }

  /** Writes each row's cell, or returns false if a key has a value that the grid lacks. */
  public boolean locate(Vector[] keys, int count, int[] cells) {
    int[][] codes = index.encode(keys, count);
    if (!grid.hasSides(index.cardinalities())) {
      return false;
    }
    grid.locate(codes, count, cells);
    return true;
  }

  /** Makes groups of these cells. */
  public void occupy(int[] cells, int count) {
    grid.occupy(cells, count);
    listed = null;
  }

  /** Each group's cell. Groups are numbered in the order of their cells. */
  public int[] cells() {
    if (listed == null) {
      listed = grid.occupiedCells();
    }
    return listed;
  }

  /** As {@link GroupIndex#keys}. */
  public Vector[] keys(int from, int to) {
    return index.decode(grid.codes(cells(), from, to), to - from);
  }

  /** Gives the groups back to the index, which keeps their numbers. */
  public void dissolve() {
    index.addCodes(grid.codes(cells(), 0, size()), size(), new int[size()]);
  }
}
