package io.halite.engine.pipeline;

import io.halite.engine.aggregate.FirstGroups;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate under a sort with a limit, whose order starts with the aggregate's own keys:
 *
 * <pre>SELECT a, b, SUM(x) FROM t GROUP BY a, b ORDER BY a, b LIMIT 100</pre>
 *
 * It keeps only the {@link FirstGroups}, and so do the parts whose states it merges, such as a
 * cube's and a source's. Their scans skip what lies past those groups.
 */
final class LimitedGroups {
  /** Groups that are equal in this many keys count as ties. */
  private static final int MOST_KEYS = 8;

  private final IdentityHashMap<Plan.Aggregate, FirstGroups> byAggregate = new IdentityHashMap<>(2);
  private final IdentityHashMap<Plan.Scan, Cutoff> byScan = new IdentityHashMap<>(2);
  private final List<Cutoffs> cutoffs = new ArrayList<>();
  private final SortKey leading;
  private final FirstGroups first;

  private LimitedGroups(Plan.Aggregate aggregate, List<SortKey> order, int limit, CutoffPass pass) {
    leading = order.get(0);
    first = new FirstGroups(order, limit, values -> cutoffs.forEach(each -> each.narrow(values)));
    include(aggregate, pass);
  }

  /**
   * Null unless the sort is such a one, and no group or row that it spares could raise an error.
   */
  static @Nullable LimitedGroups of(Plan.Sort sort, CutoffPass pass) {
    if (sort.limit() > FirstGroups.MAX_LIMIT) {
      return null;
    }
    List<Plan.Project> projects = new ArrayList<>();
    Plan below = sort.input();
    // Any other step, such as HAVING's filter or a window, may need the groups past the first.
    for (; below instanceof Plan.Project project; below = project.input()) {
      projects.add(project);
    }
    if (!(below instanceof Plan.Aggregate aggregate) || aggregate.partial()) {
      return null;
    }
    List<SortKey> order = leadingKeys(sort, projects, aggregate.keys());
    return order.isEmpty()
            || projects.stream().anyMatch(Failures::inOperator)
            || Failures.inGroup(aggregate)
            || !maySpareRows(aggregate)
        ? null
        : new LimitedGroups(aggregate, order, (int) sort.limit(), pass);
  }

  IdentityHashMap<Plan.Aggregate, FirstGroups> byAggregate() {
    return byAggregate;
  }

  IdentityHashMap<Plan.Scan, Cutoff> byScan() {
    return byScan;
  }

  /** The start of the order, by positions among the aggregate's keys. */
  private static List<SortKey> leadingKeys(
      Plan.Sort sort, List<Plan.Project> projects, List<Expr> keys) {
    List<SortKey> order = new ArrayList<>();
    for (SortKey key : sort.keys()) {
      int column = key.column();
      for (int i = 0; i < projects.size() && column >= 0; i++) {
        column = Pipelines.columnOf(projects.get(i).expressions().get(column));
      }
      if (column < 0
          || column >= keys.size()
          || mayTieAndDiffer(keys.get(column).type())
          || order.size() == MOST_KEYS) {
        break;
      }
      order.add(key.at(column));
    }
    return order;
  }

  /** As the two zeros do, and a day and 24 hours. */
  private static boolean mayTieAndDiffer(DataType type) {
    return type.isFloating() || type.isNested() || type.kind() == TypeKind.INTERVAL;
  }

  /** A row's keys are computed once to judge it, and again if it is kept. */
  private static boolean maySpareRows(Plan.Aggregate aggregate) {
    return !Failures.inOperator(aggregate)
        && aggregate.keys().stream().allMatch(Exprs::isDeterministic);
  }

  private void include(Plan.Aggregate aggregate, CutoffPass pass) {
    byAggregate.put(aggregate, first);
    int column = Pipelines.columnOf(aggregate.keys().get(leading.column()));
    if (column >= 0) {
      // A group may have any number of rows.
      Cutoffs scans = new Cutoffs(aggregate.input(), leading.at(column), Long.MAX_VALUE, pass);
      cutoffs.add(scans);
      byScan.putAll(scans.byScan());
    }
    if (aggregate.input() instanceof Plan.Union union) {
      for (Plan input : union.inputs()) {
        if (input instanceof Plan.Aggregate part && isPartOf(aggregate, part)) {
          include(part, pass);
        }
      }
    }
  }

  /** Whether each of the part's groups is a different one of the whole's, with the same keys. */
  private static boolean isPartOf(Plan.Aggregate whole, Plan.Aggregate part) {
    for (int i = 0; i < whole.keys().size(); i++) {
      if (Pipelines.columnOf(whole.keys().get(i)) != i) {
        return false;
      }
    }
    return part.partial() && part.keys().size() == whole.keys().size() && maySpareRows(part);
  }
}
