package io.halite.engine.tablet;

import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.Profile;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One scan that servers read, as the root of its tree sees it. */
record TabletScan(
    Spine spine,
    List<Tablet> tablets,
    Servers servers,
    TabletWork work,
    Execution execution,
    @Nullable Profile profile) {

  Servers.Job open() {
    return servers.open(work, execution);
  }

  /** Counts a tablet's work as the statement's, and gives its batches. */
  @SuppressWarnings("ReferenceEquality") // A profile goes by identity.
  Cursor<Batch> accept(TabletResult result) {
    execution.addCounts(result.counts());
    List<Plan> steps = spine.steps();
    for (int i = 0; profile != null && i <= steps.size(); i++) {
      Plan operator = i < steps.size() ? steps.get(i) : spine.scan();
      // The top operator's rows are measured as they leave the root.
      if (operator != spine.top()) {
        profile.add(operator, result.measures()[2 * i], result.measures()[2 * i + 1]);
      }
    }
    return TabletWork.unpack(result.batches().iterator());
  }
}
