package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.LookupSnapshot;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings a model's snapshots of its lookups up to date, keeping those that are. */
record Snapshots(ResolvedModel model, Freshness sources, Damage damage, LookupRecords records) {
  /** {@code old} has one for each join, or is empty. */
  List<LookupSnapshot> take(List<LookupSnapshot> old, BuildProgress progress, Execution execution) {
    List<Integer> joins = IntStream.range(0, model.flat().lookups().size()).boxed().toList();
    Stage stage = new Stage(progress, BuildProgress.SNAPSHOTS, joins.size());
    List<LookupSnapshot> taken =
        Parallel.map(
            execution,
            joins,
            join -> {
              LookupSnapshot snapshot = take(join, old.isEmpty() ? null : old.get(join));
              stage.advance(1);
              return snapshot;
            });
    stage.finish(Lists.map(Lists.filter(taken, s -> !old.contains(s)), LookupSnapshot::rows));
    return taken;
  }

  private LookupSnapshot take(int join, @Nullable LookupSnapshot old) {
    FlatTable.Member member = model.flat().lookups().get(join).member();
    List<Integer> columns = model.usedColumns(member);
    if (old != null
        && (sources.isGone(member)
            || (sources.isCurrent(join, old)
                && old.columns().equals(columns)
                && !damage.affects(List.of(old.rows()))))) {
      return old;
    }
    return records.snapshot(member.table(), sources.lookupFiles(join), columns);
  }
}
