package io.halite.engine.tablet;

import com.google.common.collect.Sets;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.TabletSource;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the scans of a plan that could be cut into tablets. Operators go by identity. */
public final class Spines {
  private final Set<TableName> lookups;
  private final IdentityHashMap<Plan, List<Spine>> byTop = new IdentityHashMap<>();
  private final Set<Plan> scans = Sets.newIdentityHashSet();

  /** The operators that some join reads, however indirectly. */
  private final Set<Plan> joined = Sets.newIdentityHashSet();

  private final Set<Plan> visited = Sets.newIdentityHashSet();

  /** {@code lookups} are the tables that are joined to an index, which stay with it. */
  public Spines(Plan plan, Set<TableName> lookups) {
    this.lookups = lookups;
    visit(plan, null, List.of());
  }

  /** Those whose {@link Spine#top} it is: one for each branch of a union. */
  public List<Spine> under(Plan operator) {
    return byTop.getOrDefault(operator, List.of());
  }

  public List<Spine> all() {
    return byTop.values().stream().flatMap(List::stream).toList();
  }

  /**
   * Whether tablets may be left out. Not under a join, where the aggregate may be a subquery that
   * decides about other rows, and not of a lookup that probes what a filter left of a larger table.
   */
  public boolean mayBePartial(Spine spine) {
    long bytes = spine.source().bytes();
    return spine.consumer() instanceof Plan.Aggregate
        && !joined.contains(spine.consumer())
        && spine.joins().stream().noneMatch(join -> readsMore(join.build(), bytes));
  }

  private static boolean readsMore(Plan plan, long bytes) {
    if (plan instanceof Plan.Scan scan) {
      return scan.source() instanceof TabletSource table && table.bytes() > bytes;
    }
    return plan.inputs().stream().anyMatch(input -> readsMore(input, bytes));
  }

  private void visit(Plan plan, @Nullable Plan consumer, List<Plan> steps) {
    if (plan instanceof Plan.Join) {
      plan.inputs().forEach(this::markJoined);
    }
    if (plan instanceof Plan.Scan scan) {
      add(new Spine(consumer, steps, scan));
    } else if (takesRowsAlone(plan)) {
      List<Plan> longer = new ArrayList<>(steps);
      longer.add(plan);
      visit(plan.inputs().get(0), consumer, longer);
      if (plan instanceof Plan.Join join) {
        visit(join.build(), null, List.of());
      }
    } else if (plan instanceof Plan.Union && consumer != null && Reductions.reduces(consumer)) {
      plan.inputs().forEach(input -> visit(input, consumer, steps));
    } else if (visited.add(plan)) {
      Plan takes = Reductions.reduces(plan) || plan instanceof Plan.Limit ? plan : null;
      plan.inputs().forEach(input -> visit(input, takes, List.of()));
    }
  }

  private void markJoined(Plan plan) {
    if (joined.add(plan)) {
      plan.inputs().forEach(this::markJoined);
    }
  }

  private void add(Spine spine) {
    if (spine.scan().source() instanceof TabletSource source
        && !lookups.contains(source.table())
        && (spine.isReduced() || spine.filters())
        && scans.add(spine.scan())) {
      byTop.computeIfAbsent(spine.top(), absent -> new ArrayList<>()).add(spine);
    }
  }

  private static boolean takesRowsAlone(Plan plan) {
    if (plan instanceof Plan.Join join) {
      return switch (join.kind()) {
        case INNER, LEFT, SEMI, ANTI -> true;
        case RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI -> false;
      };
    }
    return plan instanceof Plan.Filter
        || plan instanceof Plan.Project
        || plan instanceof Plan.Unnest;
  }
}
