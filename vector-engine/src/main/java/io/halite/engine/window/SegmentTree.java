package io.halite.engine.window;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Aggregates frames from a tree whose level {@code k} holds the state of every aligned block of 4^k
 * rows. A frame of any shape is a logarithmic number of blocks, and the only thing asked of the
 * function is that its states merge.
 */
final class SegmentTree implements FrameAggregates.Method {
  private static final int FANOUT_BITS = 2;
  private static final int FANOUT_MASK = (1 << FANOUT_BITS) - 1;

  private final AggregateFunction function;
  private final Batch arguments;
  private final Frames frames;
  private final UnaryOperator<Vector> held;

  /** The states of the levels from 1 up, each made when a frame first needs it. */
  private final List<Vector> levels = new ArrayList<>();

  /** Each level's states pass through {@code held}, to be counted. */
  SegmentTree(
      AggregateFunction function, Batch arguments, Frames frames, UnaryOperator<Vector> held) {
    this.function = function;
    this.arguments = arguments;
    this.frames = frames;
    this.held = held;
  }

  @Override
  public Vector results(int[] rows) {
    List<Pairs> blocks = new ArrayList<>();
    int[] ranges = new int[2 * Frames.MAX_RANGES];
    for (int position = 0; position < rows.length; position++) {
      int group = position;
      int numbers = frames.ranges(rows[position], ranges);
      for (int i = 0; i < numbers; i += 2) {
        cover(
            ranges[i], ranges[i + 1], (level, block) -> Pairs.at(blocks, level).add(block, group));
      }
    }
    Accumulator accumulator = function.newAccumulator();
    accumulator.ensureGroups(rows.length);
    for (int level = 0; level < blocks.size(); level++) {
      Pairs pairs = blocks.get(level);
      add(level, pairs.sources(), pairs.groups(), pairs.size(), accumulator);
    }
    return accumulator.results(0, rows.length);
  }

  interface BlockVisitor {
    void visit(int level, int block);
  }

  /** Visits the fewest blocks that make up the rows {@code from} up to {@code to}. */
  static void cover(int from, int to, BlockVisitor visitor) {
    int low = from;
    int high = to;
    for (int level = 0; low < high; level++) {
      while (low < high && (low & FANOUT_MASK) != 0) {
        visitor.visit(level, low++);
      }
      while (low < high && (high & FANOUT_MASK) != 0) {
        visitor.visit(level, --high);
      }
      low >>= FANOUT_BITS;
      high >>= FANOUT_BITS;
    }
  }

  /** How many blocks a level has over this many rows, of which there is at least one. */
  static int blockCount(int rows, int level) {
    return ((rows - 1) >> (FANOUT_BITS * level)) + 1;
  }

  /** For each block of a level, the block above it. */
  static int[] parents(int blocks) {
    int[] parents = new int[blocks];
    for (int block = 0; block < blocks; block++) {
      parents[block] = block >> FANOUT_BITS;
    }
    return parents;
  }

  private void add(int level, int[] blocks, int[] groups, int count, Accumulator accumulator) {
    if (level == 0) {
      accumulator.add(arguments.gather(blocks, count).columns(), groups, count);
    } else {
      accumulator.merge(states(level).gather(blocks, count), groups, count);
    }
  }

  private synchronized Vector states(int level) {
    while (levels.size() < level) {
      int below = blockCount(arguments.size(), levels.size());
      int count = blockCount(arguments.size(), levels.size() + 1);
      Accumulator accumulator = function.newAccumulator();
      accumulator.ensureGroups(count);
      add(levels.size(), Selection.range(0, below), parents(below), below, accumulator);
      levels.add(held.apply(accumulator.states(0, count)));
    }
    return levels.get(level - 1);
  }
}
