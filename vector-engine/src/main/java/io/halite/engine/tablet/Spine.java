package io.halite.engine.tablet;

import com.google.common.math.LongMath;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.plan.TabletSource;
import io.halite.engine.vector.Batch;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table's scan and the operators above it that take each row by itself, and so can run on any
 * tablet alone.
 *
 * @param consumer the aggregate, sort or limit that takes its rows, if one does
 * @param steps filters, projections, unnests and joins that it probes, from the top down
 */
public record Spine(@Nullable Plan consumer, List<Plan> steps, Plan.Scan scan) {
  public TabletSource source() {
    return (TabletSource) scan.source();
  }

  /** Whether tablets give partial results to merge, and not rows to put end to end. */
  public boolean isReduced() {
    return consumer != null && Reductions.reduces(consumer);
  }

  /** The operator whose rows the tablets make between them. */
  public Plan top() {
    return consumer != null && isReduced() ? consumer : steps.isEmpty() ? scan : steps.get(0);
  }

  public List<Plan.Join> joins() {
    return steps.stream().filter(Plan.Join.class::isInstance).map(Plan.Join.class::cast).toList();
  }

  /** Whether anything in it drops rows. If nothing does, to receive them is to read them. */
  boolean filters() {
    return !scan.conjuncts().isEmpty()
        || steps.stream().anyMatch(Plan.Filter.class::isInstance)
        || joins().stream().anyMatch(join -> join.kind() != JoinKind.LEFT);
  }

  /** What a server runs: it names no file, and holds the rows of each join's build side. */
  public Plan leaf(Function<Plan.Join, List<Batch>> lookups) {
    MemorySource none = new MemorySource(scan.source().types(), List.of());
    Plan plan = new Plan.Scan(none, scan.columns(), scan.conjuncts());
    for (int i = steps.size() - 1; i >= 0; i--) {
      plan =
          steps.get(i) instanceof Plan.Join join
              ? join.withInputs(
                  plan, new MemorySource(join.build().types(), lookups.apply(join)).scan())
              : ((Plan.Unary) steps.get(i)).withInput(plan);
    }
    if (consumer instanceof Plan.Limit limit) {
      return new Plan.Limit(plan, 0, LongMath.saturatedAdd(limit.offset(), limit.count()));
    }
    return consumer == null ? plan : Reductions.leaf(consumer, plan);
  }
}
