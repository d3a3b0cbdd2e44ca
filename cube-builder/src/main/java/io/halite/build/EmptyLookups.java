package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Segment;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import java.util.List;

/**
 * A lookup has no rows for a moment whenever a job overwrites it. Runs that are built then are soon
 * built again, unless they are frozen first. So a model that freezes takes such a lookup to be
 * gone: it records nothing of it, and joins no row to it.
 */
final class EmptyLookups {
  private EmptyLookups() {}

  static void disregard(
      ResolvedModel model, Freshness sources, Scope scope, Storage storage, Execution execution) {
    if (scope.action != Scope.Action.FREEZE
        && scope.policies.freezeAfter() == null
        && sources.dataflow().segments().stream().noneMatch(Segment::frozen)) {
      return;
    }
    for (int join = 0; join < model.flat().lookups().size(); join++) {
      FlatTable.Lookup lookup = model.flat().lookups().get(join);
      ExternalTable table = lookup.member().table();
      // A left join may be meant to find nothing, but an inner one would leave the model no row.
      boolean inner = lookup.type() == JoinType.INNER;
      boolean needsRows = inner || (sources.hadRows(join) && !scope.isForced());
      if (needsRows
          && !sources.isGone(lookup.member())
          && !stillHasRows(sources, join)
          && isEmpty(table, sources.lookupFiles(join), storage, execution)) {
        sources.disregard(table, refusal(model, table, inner));
      }
    }
  }

  /** An unchanged lookup is not read, since a merge must work without it. */
  private static boolean stillHasRows(Freshness sources, int join) {
    return sources.hadRows(join) && sources.isCurrent(join, sources.dataflow().lookups().get(join));
  }

  private static boolean isEmpty(
      ExternalTable table, List<SourceFile> files, Storage storage, Execution execution) {
    Plan scan = new Plan.Scan(storage.source(table, files), List.of(), List.of());
    try (Cursor<Batch> batches = PlanRunner.open(scan, execution)) {
      Batch batch = batches.next();
      while (batch != null && batch.size() == 0) {
        batch = batches.next();
      }
      return batch == null;
    }
  }

  private static HaliteException refusal(ResolvedModel model, ExternalTable table, boolean inner) {
    return ErrorCode.DEPENDENT_OBJECTS.error(
        "the lookup "
            + table.name()
            + " has no rows, and model "
            + Names.quote(model.name())
            + " could freeze what it built without them; try again once the lookup is written"
            + (inner
                ? ""
                : ", or, if it is meant to be empty, use BUILD MODEL with FORCE on a range that is"
                    + " not frozen"));
  }
}
