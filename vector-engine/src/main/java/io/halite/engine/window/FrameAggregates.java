package io.halite.engine.window;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * Aggregates each row's frame from a segment tree, whose level {@code k} holds the state of every
 * aligned block of 4^k rows. A frame of any shape is a logarithmic number of blocks, and the only
 * thing asked of the function is that its states merge.
 */
final class FrameAggregates {
  private static final int FANOUT_BITS = 2;
  private static final int FANOUT_MASK = (1 << FANOUT_BITS) - 1;

  private final AggregateFunction function;
  private final Batch arguments;
  private final Execution execution;
  private final Reservation memory;
  private long heldBytes;

  /** The states of the levels from 1 up, each made when a frame first needs it. */
  private final List<Vector> levels = new ArrayList<>();

  private FrameAggregates(AggregateFunction function, Batch arguments, Execution execution) {
    this.function = function;
    this.arguments = arguments;
    this.execution = execution;
    memory = execution.newReservation();
  }

  static Vector evaluate(WindowCall.Aggregated call, Partitions rows, Execution execution) {
    Frames frames = new Frames(call.frame(), rows);
    Batch arguments = rows.evaluate(call.arguments());
    if (call.function() instanceof Distinct distinct && frames.onlyAdvance()) {
      return DistinctFrames.evaluate(distinct, arguments, frames, execution);
    }
    FrameAggregates aggregates = new FrameAggregates(call.function(), arguments, execution);
    try (Reservation unused = aggregates.memory) {
      return aggregates.aggregate(frames);
    }
  }

  private Vector aggregate(Frames frames) {
    int size = arguments.size();
    VectorBuilder results = new VectorBuilder(function.resultType(), size);
    int[] resultOfRow = new int[size];
    int[] ranges = new int[2 * Frames.MAX_RANGES];
    // Of states that grow with their frames, only a few may be alive at once.
    int step = function.hasGrowingState() ? 1 : execution.batchSize();
    int row = 0;
    while (row < size) {
      execution.checkCancelled();
      Accumulator accumulator = function.newAccumulator();
      List<Pairs> blocks = new ArrayList<>();
      int groups = 0;
      for (; row < size && (groups < step || frames.repeatsPrevious(row)); row++) {
        if (!frames.repeatsPrevious(row)) {
          int numbers = frames.ranges(row, ranges);
          for (int i = 0; i < numbers; i += 2) {
            int group = groups;
            cover(
                ranges[i],
                ranges[i + 1],
                (level, block) -> Pairs.at(blocks, level).add(block, group));
          }
          groups++;
        }
        resultOfRow[row] = results.size() + groups - 1;
      }
      accumulator.ensureGroups(groups);
      for (int level = 0; level < blocks.size(); level++) {
        Pairs pairs = blocks.get(level);
        add(level, pairs.sources(), pairs.groups(), pairs.size(), accumulator);
      }
      results.addAll(held(accumulator.results(0, groups)));
    }
    return results.build().gather(resultOfRow, size);
  }

  /** Counts values whose size depends on the frames, which the window's own estimate cannot. */
  private Vector held(Vector values) {
    if (function.hasGrowingState()) {
      heldBytes += Footprint.withoutDictionary(values.flatten());
      memory.require(heldBytes, "A window's " + function.name(), "make its frames smaller");
    }
    return values;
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

  private Vector states(int level) {
    while (levels.size() < level) {
      int below = blockCount(arguments.size(), levels.size());
      int count = blockCount(arguments.size(), levels.size() + 1);
      Accumulator accumulator = function.newAccumulator();
      accumulator.ensureGroups(count);
      add(levels.size(), Selection.range(0, below), parents(below), below, accumulator);
      levels.add(held(accumulator.states(0, count)));
    }
    return levels.get(level - 1);
  }
}
