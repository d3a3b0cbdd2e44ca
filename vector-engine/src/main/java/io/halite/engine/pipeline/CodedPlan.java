package io.halite.engine.pipeline;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapCount;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Membership;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Grouper;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SmallPlan} whose filters, keys and merged states are bare columns of a source that
 * groups its own rows. It needs no scan and no hash table, and no sort by the keys. Threads share
 * it, and each run may give its {@link Membership}s other values.
 */
public final class CodedPlan {
  /** More rows than this are worth other threads. */
  private static final int MOST_BATCHES = 48;

  /** What a row may take for each column: as a value, as a state, and while it is sorted. */
  private static final int BYTES_PER_CELL = 32;

  /** Beside a union of more than this, the operators cost little, and they can spill. */
  private static final int MOST_BITMAP_BYTES = 4 << 20;

  /** Sparse ids take several times their stored size as objects. */
  private static final int HEAP_PER_BITMAP_BYTE = 8;

  /** {@code membership} is the number of one, or -1. */
  private record Filter(int position, int membership, ValueSet values) {}

  /** {@code states} is a position among the columns that are read. */
  private record Call(AggregateFunction function, int states) {}

  private final Grouper grouper;
  private final Grouper.Columns columns;
  private final Filter[] filters;
  private final Call[] calls;
  private final boolean mergesBitmaps;

  /** Which of the aggregate's keys each of the grouper's is. */
  private final int[] keyOrder;

  /** Its sort has lost the keys that the groups are in the order of. */
  private final SmallPlan plan;

  private CodedPlan(
      Grouper grouper,
      Grouper.Columns columns,
      List<Filter> filters,
      List<Call> calls,
      int[] keyOrder,
      SmallPlan plan) {
    this.grouper = grouper;
    this.columns = columns;
    this.filters = filters.toArray(Filter[]::new);
    this.calls = calls.toArray(Call[]::new);
    this.mergesBitmaps = plan.mergesBitmaps();
    this.keyOrder = keyOrder;
    this.plan = plan;
  }

  /** Null unless the plan is of that kind. */
  public static @Nullable CodedPlan of(Plan plan) {
    SmallPlan small = SmallPlan.of(plan);
    return small == null ? null : of(small);
  }

  static @Nullable CodedPlan of(SmallPlan plan) {
    Plan.Scan scan = plan.scan();
    Plan.Aggregate aggregate = plan.aggregate();
    List<Integer> filtered = new ArrayList<>();
    List<Filter> filters = new ArrayList<>();
    for (Expr conjunct : scan.conjuncts()) {
      Constraint exact = Constraints.of(conjunct);
      if (exact == null || !(exact.expression() instanceof Expr.ColumnRef column)) {
        return null;
      }
      Membership open = Membership.of(conjunct);
      int position = include(filtered, column.index());
      filters.add(new Filter(position, open == null ? -1 : open.number(), exact.values()));
    }
    List<Integer> read = new ArrayList<>();
    List<Call> calls = new ArrayList<>();
    boolean additive = true;
    for (AggregateCall call : aggregate.calls()) {
      int column = call.merging() ? Pipelines.columnOf(call.arguments().get(0)) : -1;
      if (column < 0) {
        return null;
      }
      additive &= call.function().addsExactly();
      calls.add(new Call(call.function(), include(read, scan.columns().get(column))));
    }
    List<Plan> steps = new ArrayList<>(plan.steps());
    int[] keyOrder = takeOrder(steps, aggregate.keys().size());
    int[] keys = new int[keyOrder.length];
    for (int i = 0; i < keys.length; i++) {
      int column = Pipelines.columnOf(aggregate.keys().get(keyOrder[i]));
      if (column < 0) {
        return null;
      }
      keys[i] = scan.columns().get(column);
    }
    Grouper.Columns columns =
        new Grouper.Columns(Ints.toArray(filtered), keys, Ints.toArray(read), additive);
    Grouper grouper = scan.source().grouper(columns);
    return grouper == null
        ? null
        : new CodedPlan(
            grouper, columns, filters, calls, keyOrder, new SmallPlan(scan, aggregate, steps));
  }

  /** The number's position in the list, to which it is added if it is new. */
  private static int include(List<Integer> list, int number) {
    if (!list.contains(number)) {
      list.add(number);
    }
    return list.indexOf(number);
  }

  /**
   * The order in which to group by the keys. Sorts are stable, so if the lowest ends with keys in
   * ascending order, those come first here and it loses them.
   */
  private static int[] takeOrder(List<Plan> steps, int keyCount) {
    List<Integer> order = new ArrayList<>();
    int place = 0;
    while (place < steps.size() && steps.get(place) instanceof Plan.Project) {
      place++;
    }
    if (place < steps.size() && steps.get(place) instanceof Plan.Sort sort) {
      int kept = sort.keys().size();
      for (; kept > 0; kept--) {
        SortKey key = sort.keys().get(kept - 1);
        int column = key.column();
        for (int i = place - 1; i >= 0 && column >= 0; i--) {
          column = Pipelines.columnOf(((Plan.Project) steps.get(i)).expressions().get(column));
        }
        if (column < 0 || column >= keyCount || key.descending() || key.nullsFirst()) {
          break;
        }
        order.remove(Integer.valueOf(column));
        order.add(0, column);
      }
      if (kept > 0) {
        steps.set(place, new Plan.Sort(sort.input(), sort.keys().subList(0, kept), sort.limit()));
      } else if (sort.limit() < Long.MAX_VALUE) {
        steps.set(place, new Plan.Limit(sort.input(), 0, sort.limit()));
      } else {
        steps.remove(place);
      }
    }
    for (int key = 0; key < keyCount; key++) {
      include(order, key);
    }
    return Ints.toArray(order);
  }

  /**
   * Null if this run is better left to operators.
   *
   * @param open by the number of each membership, its values; null for those in the plan
   */
  public @Nullable Cursor<Batch> run(@Nullable Constraint @Nullable [] open, Execution execution) {
    execution.checkCancelled();
    ValueSet[] wanted = new ValueSet[columns.filtered().length];
    for (Filter filter : filters) {
      ValueSet values =
          open == null || filter.membership < 0
              ? filter.values
              : requireNonNull(open[filter.membership]).values();
      ValueSet earlier = wanted[filter.position];
      wanted[filter.position] = earlier == null ? values : earlier.intersect(values);
    }
    Room room = new Room(execution);
    Cursor<Batch> result = null;
    try {
      Grouper.Groups groups =
          mergesBitmaps
              ? groupBitmaps(wanted, room, execution)
              : grouper.group(wanted, room, execution);
      if (groups != null) {
        result =
            plan.finish(groups.count() == 0 ? null : aggregate(groups), room.memory, execution);
      }
      return result;
    } finally {
      if (result == null && room.memory != null) {
        room.memory.close();
      }
    }
  }

  /** Null also if there is no room for the states, and then it has counted nothing. */
  private Grouper.@Nullable Groups groupBitmaps(ValueSet[] wanted, Room room, Execution execution) {
    Execution trial = execution.newPart();
    Grouper.Groups groups = grouper.group(wanted, rows -> SmallPlan.takes(rows, execution), trial);
    if (groups == null || !room.holdsBitmaps(groups.parts())) {
      return null;
    }
    execution.addCounts(trial.counts());
    return groups;
  }

  private Batch aggregate(Grouper.Groups groups) {
    Vector[] results = new Vector[keyOrder.length + calls.length];
    for (int i = 0; i < keyOrder.length; i++) {
      results[keyOrder[i]] = groups.keys()[i];
    }
    int next = keyOrder.length;
    Vector[] sums = groups.sums();
    for (Call call : calls) {
      results[next++] = sums != null ? sums[call.states] : merge(call, groups);
    }
    return new Batch(results, groups.count());
  }

  private static Vector merge(Call call, Grouper.Groups groups) {
    Accumulator states = call.function.newAccumulator();
    states.ensureGroups(groups.count());
    for (Grouper.Part part : groups.parts()) {
      states.merge(part.columns()[call.states], part.groups(), part.size());
    }
    return states.results(0, groups.count());
  }

  /** Reserves memory for more rows than any small plan has, or for the unions of bitmaps. */
  private final class Room implements LongPredicate {
    private final Execution execution;
    @Nullable Reservation memory;

    Room(Execution execution) {
      this.execution = execution;
    }

    @Override
    public boolean test(long rows) {
      if (SmallPlan.takes(rows, execution)) {
        return true;
      }
      if (rows > (long) MOST_BATCHES * execution.batchSize()) {
        return false;
      }
      memory = execution.newReservation();
      return memory.tryKeep(rows * BYTES_PER_CELL * (1 + keyOrder.length + calls.length));
    }

    boolean holdsBitmaps(Grouper.Part[] parts) {
      long bytes = 0;
      for (Grouper.Part part : parts) {
        for (Call call : calls) {
          Vector states = part.columns()[call.states];
          for (int row = 0; call.function instanceof BitmapCount && row < part.size(); row++) {
            bytes += states.get(row) instanceof Bytes state ? state.array().length : 0;
          }
        }
      }
      memory = execution.newReservation();
      return bytes <= MOST_BITMAP_BYTES && memory.tryKeep(bytes * HEAP_PER_BITMAP_BYTE);
    }
  }
}
