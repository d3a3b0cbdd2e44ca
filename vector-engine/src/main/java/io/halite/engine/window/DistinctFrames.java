package io.halite.engine.window;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.exec.Execution;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * A distinct aggregate over frames that only advance. A row counts in the frames that hold it but
 * not the previous equal row, and those frames are consecutive. So the segment tree is used in
 * reverse: each row is added to the blocks that cover its frames, and states flow down to them.
 */
final class DistinctFrames {
  private DistinctFrames() {}

  static Vector evaluate(Distinct function, Batch arguments, Frames frames, Execution execution) {
    int size = arguments.size();
    List<Pairs> additions = additions(function, arguments, frames);
    Accumulator above = null;
    for (int level = Math.max(0, additions.size() - 1); ; level--) {
      execution.checkCancelled();
      int blocks = SegmentTree.blockCount(size, level);
      Accumulator accumulator = function.inner().newAccumulator();
      accumulator.ensureGroups(blocks);
      if (above != null) {
        Vector states = above.states(0, SegmentTree.blockCount(size, level + 1));
        accumulator.merge(
            states.gather(SegmentTree.parents(blocks), blocks), Selection.range(0, blocks), blocks);
      }
      Pairs pairs = Pairs.at(additions, level);
      accumulator.add(
          arguments.gather(pairs.sources(), pairs.size()).columns(), pairs.groups(), pairs.size());
      if (level == 0) {
        return accumulator.results(0, size);
      }
      above = accumulator;
    }
  }

  private static List<Pairs> additions(Distinct function, Batch arguments, Frames frames) {
    int size = arguments.size();
    int[] values = new int[size];
    GroupIndex index = new GroupIndex(function.argumentTypes());
    index.add(arguments.columns(), size, values);
    // For each value, the first frame that starts after its latest row.
    int[] firstWithout = new int[index.size()];
    List<Pairs> additions = new ArrayList<>();
    int reached = 0;
    int passed = 0;
    for (int row = 0; row < size; row++) {
      while (reached < size && frames.end[reached] <= row) {
        reached++;
      }
      while (passed < size && frames.start[passed] <= row) {
        passed++;
      }
      int source = row;
      SegmentTree.cover(
          Math.max(reached, firstWithout[values[row]]),
          passed,
          (level, block) -> Pairs.at(additions, level).add(source, block));
      firstWithout[values[row]] = passed;
    }
    return additions;
  }
}
