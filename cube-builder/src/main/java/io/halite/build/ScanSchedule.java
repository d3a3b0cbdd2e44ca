package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Split;
import io.halite.error.HaliteException;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Orders fact files by their earliest partition time and groups them into steps, so that a segment
 * can be finished and leave memory before the rest are read.
 *
 * <p>The times are only estimates. If a later file does have rows in a finished segment, they make
 * another run there.
 */
final class ScanSchedule {
  /** Enough for the wait at the end of a step not to matter. */
  private static final long ROWS_PER_THREAD = 1_000_000;

  /** About what a row takes if it is a group of its own. */
  private static final long BYTES_PER_ROW = 128;

  /**
   * Whole files that are read together.
   *
   * @param nextTime no later step is expected to have an earlier partition time
   */
  record Step(List<Piece> pieces, long nextTime) {
    boolean completes(SegmentRange range) {
      return range.kind() == SegmentRange.Kind.TIME && range.end() <= nextTime;
    }
  }

  /** One split of a fact file. */
  record Piece(SourceFile file, Split split) {}

  private record Dated(SourceFile file, List<Split> splits, long earliest) {}

  private ScanSchedule() {}

  static List<Step> of(
      ResolvedModel model,
      List<SourceFile> files,
      FactLeaves leaves,
      Storage storage,
      Execution execution) {
    ExternalTable fact = model.fact().table();
    List<Dated> dated =
        Parallel.map(
            execution,
            files,
            file ->
                new Dated(
                    file,
                    leaves.splits(storage.source(fact, List.of(file)), execution),
                    earliest(model, file, storage)));
    dated.sort(Comparator.comparingLong(Dated::earliest));
    List<Step> steps = new ArrayList<>();
    List<Piece> pieces = new ArrayList<>();
    long rows = 0;
    int fileCount = 0;
    for (Dated next : dated) {
      long added = next.splits().stream().mapToLong(Split::estimatedRows).sum();
      if (isFull(rows, fileCount, added, execution)) {
        steps.add(new Step(pieces, next.earliest()));
        pieces = new ArrayList<>();
        rows = 0;
        fileCount = 0;
      }
      for (Split split : next.splits()) {
        pieces.add(new Piece(next.file(), split));
      }
      rows += added;
      fileCount++;
    }
    // What is still open after the last step is finished in any case.
    steps.add(new Step(pieces, Long.MIN_VALUE));
    return steps;
  }

  /**
   * A step has {@link PieceDealer a large file for each thread}, if there is memory for their
   * groups.
   */
  private static boolean isFull(long rows, int files, long nextRows, Execution execution) {
    return rows >= ROWS_PER_THREAD * execution.threads()
        && (files >= execution.threads()
            || nextRows < ROWS_PER_THREAD
            || rows + nextRows > execution.pool().heapLimit() / BYTES_PER_ROW);
  }

  /** All the pieces as one step, since each step reads a lookup on disk again. */
  static List<Step> asOne(List<Step> steps) {
    return List.of(
        new Step(steps.stream().flatMap(step -> step.pieces().stream()).toList(), Long.MIN_VALUE));
  }

  /** The least partition time that a file is expected to have. */
  static long earliest(ResolvedModel model, SourceFile file, Storage storage) {
    Partitioning partitioning = model.partitioning();
    ExternalTable fact = model.fact().table();
    if (partitioning == null
        || fact.format().isText()
        || !(partitioning.value() instanceof ColumnRef column)) {
      return Long.MIN_VALUE;
    }
    Bounds bounds = storage.statistics(fact, List.of(file)).columns().get(column.index()).bounds();
    try {
      Object time =
          Evaluators.evaluate(
              Exprs.replace(
                  partitioning.time(),
                  part -> part.equals(column) ? Exprs.literal(bounds.min(), column.type()) : null));
      return time instanceof Long micros ? micros : Long.MIN_VALUE;
    } catch (HaliteException noTime) {
      // A bound need not be the value of any row, so it must not fail the build.
      return Long.MIN_VALUE;
    }
  }
}
