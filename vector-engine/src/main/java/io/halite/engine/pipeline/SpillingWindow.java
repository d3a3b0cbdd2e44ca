package io.halite.engine.pipeline;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledParts;
import io.halite.engine.vector.Batch;
import io.halite.engine.window.WindowOperator;

/** A window within the memory pool. Rows that do not fit go to disk, whole partitions together. */
final class SpillingWindow {
  private SpillingWindow() {}

  /** Closes the input. */
  static Rows run(Plan.Window window, Rows input, Execution execution) {
    Reservation memory = execution.newReservation();
    if (memory.tryKeep(WindowOperator.workingBytes(window, input))
        || window.partitionBy().isEmpty()) {
      return inMemory(window, input, memory, execution);
    }
    Rows output = Rows.onDisk(execution);
    inParts(window, input, 0, output, execution);
    return output;
  }

  private static Rows inMemory(
      Plan.Window window, Rows input, Reservation memory, Execution execution) {
    try (input) {
      memory.require(
          WindowOperator.workingBytes(window, input),
          "One partition of a window",
          "make the partitions smaller with PARTITION BY");
      Batch all = WindowOperator.run(window, input.load(), execution);
      return Rows.over(all, null, all.size(), memory, execution);
    }
  }

  private static void inParts(
      Plan.Window window, Rows input, int level, Rows output, Execution execution) {
    SpilledParts dealt = new SpilledParts(window.input().types(), level, execution);
    int[] keys = window.partitionBy().stream().mapToInt(column -> column).toArray();
    // One writer keeps the rows' order, and so breaks ties as they would be in memory.
    BatchSink writer = dealt.newWriter(batch -> batch.project(keys).columns());
    input.forEach(writer::add);
    writer.finish();
    input.close();
    // One at a time, so that a large partition has the whole pool.
    for (Rows part : dealt.parts()) {
      Reservation memory = execution.newReservation();
      if (memory.tryWork(WindowOperator.workingBytes(window, part))
          || level + 1 == SpilledParts.MAX_LEVELS) {
        try (Rows done = inMemory(window, part, memory, execution)) {
          done.forEach(output::add);
        }
      } else {
        inParts(window, part, level + 1, output, execution);
      }
    }
  }
}
