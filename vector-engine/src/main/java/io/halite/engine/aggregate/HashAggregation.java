package io.halite.engine.aggregate;

import com.google.common.collect.ObjectArrays;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Projection;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.hash.GridIndex;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table of groups in memory. Each thread of a {@link Grouping} fills its own. */
public final class HashAggregation implements BatchSink {
  private static final int[] NO_CELLS = {};

  /** Fewer groups stay near the processor's caches, and say too little of the keys. */
  private static final int BATCHES_FOR_WHOLE_ROWS = 32;

  private static final int BATCHES_TO_AWAIT_GRID = 512;

  private final Projection keys;
  private final @Nullable GroupIndex index;
  private final Call[] calls;
  private int[] groups = {};

  /** Holds all the states in the accumulators' place, until a batch comes that it cannot take. */
  private @Nullable PackedSums packed;

  /** While there is one, it has the index's groups, and the packed states are by its cells. */
  private @Nullable GridIndex grid;

  /** Whether only their counts tell of some of the grid's groups, which spares a row a write. */
  private boolean hasUnmarkedCells;

  public HashAggregation(List<Expr> keys, List<AggregateCall> calls) {
    this.keys = new Projection(keys);

    index = keys.isEmpty() ? null : new GroupIndex(Exprs.types(keys));
    packed = index != null && PackedSums.suits(calls) ? new PackedSums(calls) : null;
    this.calls = new Call[calls.size()];
    for (int i = 0; i < this.calls.length; i++) {
      this.calls[i] = new Call(calls.get(i));
      this.calls[i].accumulator.ensureGroups(groupCount());
    }
  }

  /** Merges one or more aggregations of the same keys and calls, pairs of them at once. */
  public static HashAggregation mergeAll(List<HashAggregation> parts, Execution execution) {
    List<HashAggregation> rest = new ArrayList<>(parts);
    while (rest.size() > 1) {
      // The larger half takes in the smaller.
      rest.sort((a, b) -> Integer.compare(b.groupCount(), a.groupCount()));
      int kept = (rest.size() + 1) / 2;
      Parallel.run(execution, rest.size() - kept, i -> rest.get(i).merge(rest.get(kept + i)));
      rest.subList(kept, rest.size()).clear();
    }
    return rest.get(0);
  }

  /** With no keys there is always one group. */
  public int groupCount() {
    markCells();
    return grid != null ? grid.size() : index == null ? 1 : index.size();
  }

  /** About how much heap the batches that were added have made it take. */
  long bytes() {
    long bytes = index == null ? 0 : index.bytes();
    if (packed != null) {
      return bytes + packed.bytes() + (grid == null ? 0 : grid.bytes());
    }
    for (Call call : calls) {
      bytes += call.accumulator.bytes(groupCount(), call.inputBytes);
    }
    return bytes;
  }

  // It is kept too long to inline, or the JIT would compile all that it calls again for each
  // caller, which costs a cold build a second.
  @Override
  public void add(Batch batch) {
    int count = batch.size();
    if (count == 0) {
      return;
    }
    if (groups.length < count) {
      groups = new int[count];
    }
    // Every expression comes first, so that a batch which is too large changes nothing.
    Vector[] keyValues = keys.apply(batch).columns();
    Input[] inputs = new Input[calls.length];
    for (int i = 0; i < calls.length; i++) {
      inputs[i] = calls[i].evaluate(batch);
    }
    Vector[][] arguments = new Vector[packed == null ? 0 : calls.length][];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = inputs[i].arguments.columns();
    }
    if (grid != null
        && packed != null
        && grid.locate(keyValues, count, groups)
        && packed.tryAdd(arguments, groups, count, grid.cellCount())) {
      hasUnmarkedCells = packed.countsRows();
      if (!hasUnmarkedCells) {
        grid.occupy(groups, count);
      }
      return;
    }
    leaveGrid();
    int groupsBefore = groupCount();
    if (index != null) {
      index.add(keyValues, count, groups);
    }
    if (packed != null && packed.tryAdd(arguments, groups, count, groupCount())) {
      return;
    }
    unpack(groupsBefore);
    for (int i = 0; i < calls.length; i++) {
      calls[i].accumulator.ensureGroups(groupCount());
      calls[i].add(inputs[i], groups, index != null);
    }
  }

  /** Becomes a grid if that would pay, and it is granted that many more bytes. */
  void considerGrid(GridReview review, LongPredicate grants) {
    if (grid != null || packed == null || index == null) {
      return;
    }
    long cellCount = review.cellsWanted(index);
    if (cellCount > 0
        && packed.canHold(cellCount)
        && grants.test(cellCount * calls.length * Long.BYTES)) {
      int[] cells = new int[index.size()];
      grid = new GridIndex(index, cells);
      packed = packed.spread(cells, grid.cellCount());
    }
  }

  /**
   * Hashes whole rows from now on, if it has many groups and that would pay. Not with a shelf.
   *
   * @param merging whether its rows are other tables' groups, which are known to repeat little
   */
  void considerWholeRows(int batchSize, boolean merging) {
    if (grid != null || index == null) {
      return;
    }
    int batches = index.size() / Math.min(batchSize, Execution.DEFAULT_BATCH_SIZE);
    if (batches >= BATCHES_TO_AWAIT_GRID
        || (batches >= (merging ? 1 : BATCHES_FOR_WHOLE_ROWS) && !GridReview.mayBeDense(index))) {
      index.considerWholeRows();
    }
  }

  boolean isGrid() {
    return grid != null;
  }

  /** Whether {@link #setAside} would make it smaller. */
  boolean canSetAside() {
    return grid == null && index != null && index.hasTuples();
  }

  /** Takes out all the groups, as keys and states. Later rows make new groups of the same codes. */
  Supplier<Batch> setAside() {
    int count = groupCount();
    Vector[] states = values(true, 0, count);
    Supplier<Vector[]> taken = Objects.requireNonNull(index).takeKeys();
    if (packed != null) {
      packed.clear();
    }
    for (Call call : calls) {
      call.accumulator = call.function.newAccumulator();
    }
    return joined(taken, states, count);
  }

  /**
   * What {@link #setAside} would give if each row were a group of its own. It adds no group, and
   * gives null unless the rows' values are their own states.
   */
  @Nullable Supplier<Batch> passOver(Batch batch) {
    if (packed == null || !canSetAside()) {
      return null;
    }
    int count = batch.size();
    Vector[][] arguments = new Vector[calls.length][];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = calls[i].evaluate(batch).arguments.columns();
    }
    Vector[] states = packed.statesOfRows(arguments, count);
    return states == null
        ? null
        : joined(
            Objects.requireNonNull(index).coded(keys.apply(batch).columns(), count), states, count);
  }

  private static Supplier<Batch> joined(Supplier<Vector[]> keys, Vector[] states, int count) {
    return () -> new Batch(ObjectArrays.concat(keys.get(), states, Vector.class), count);
  }

  private void markCells() {
    if (hasUnmarkedCells && grid != null && packed != null) {
      int[] cells = new int[Math.min(grid.cellCount(), Execution.DEFAULT_BATCH_SIZE)];
      for (int from = 0; from < grid.cellCount(); from += cells.length) {
        int to = Math.min(grid.cellCount(), from + cells.length);
        grid.occupy(cells, packed.counted(from, to, cells));
      }
      hasUnmarkedCells = false;
    }
  }

  private void leaveGrid() {
    markCells();
    if (grid != null && packed != null) {
      packed.keepOnly(grid.cells());
      grid.dissolve();
      grid = null;
    }
  }

  /** Where some groups' packed states are. */
  private int[] cells(int from, int to) {
    return grid == null ? Selection.range(from, to) : Arrays.copyOfRange(grid.cells(), from, to);
  }

  Vector[] keys(int from, int to) {
    return grid != null
        ? grid.keys(from, to)
        : index == null ? new Vector[0] : index.keys(from, to);
  }

  /** Moves the states of the first groups, which are all that are packed, to the accumulators. */
  private void unpack(int count) {
    if (packed != null) {
      int[] numbers = Selection.range(0, count);
      for (int i = 0; i < calls.length; i++) {
        calls[i].accumulator.ensureGroups(count);
        calls[i].accumulator.merge(packed.sums(i, numbers), numbers, count);
      }
      packed = null;
    }
  }

  /** Adds all that another aggregation of the same keys and functions holds. */
  public void merge(HashAggregation other) {
    int count = other.groupCount();
    int[] mapped = new int[count];
    GridIndex own = grid;
    if (own != null
        && other.mapKeys(own::locate, mapped)
        && tryAbsorb(other, mapped, own.cellCount())) {
      own.occupy(mapped, count);
      return;
    }
    leaveGrid();
    int groupsBefore = groupCount();
    GroupIndex numbering = index;
    if (numbering != null) {
      other.mapKeys(
          (values, length, numbers) -> {
            numbering.add(values, length, numbers);
            return true;
          },
          mapped);
    }
    if (tryAbsorb(other, mapped, groupCount())) {
      return;
    }
    unpack(groupsBefore);
    other.leaveGrid();
    other.unpack(count);
    for (int i = 0; i < calls.length; i++) {
      calls[i].accumulator.ensureGroups(groupCount());
      calls[i].accumulator.absorb(other.calls[i].accumulator, mapped, count);
      calls[i].inputBytes += other.calls[i].inputBytes;
    }
  }

  private boolean tryAbsorb(HashAggregation other, int[] mapped, int cellCount) {
    return packed != null
        && other.packed != null
        && packed.tryAbsorb(other.packed, other.cells(0, mapped.length), mapped, cellCount);
  }

  private interface KeyMapping {
    boolean map(Vector[] keys, int count, int[] numbers);
  }

  /** Writes each group's number, unless the mapping refuses one. */
  private boolean mapKeys(KeyMapping mapping, int[] mapped) {
    int[] step = new int[Math.min(mapped.length, Execution.DEFAULT_BATCH_SIZE)];
    for (int from = 0; from < mapped.length; from += step.length) {
      int length = Math.min(step.length, mapped.length - from);
      if (!mapping.map(keys(from, from + length), length, step)) {
        return false;
      }
      System.arraycopy(step, 0, mapped, from, length);
    }
    return true;
  }

  /**
   * A row per group: its keys, as {@link GroupIndex#keys} gives them, and then each call's state if
   * {@code partial}, or else its result.
   */
  public List<Batch> results(boolean partial, int batchSize) {
    List<Batch> batches = new ArrayList<>();
    results(partial, batchSize, batches::add);
    return batches;
  }

  void results(boolean partial, int batchSize, Consumer<Batch> consumer) {
    int count = groupCount();
    int from = 0;
    while (from < count) {
      int to = from + Math.min(batchSize, count - from);
      Vector[] columns =
          ObjectArrays.concat(keys(from, to), values(partial, from, to), Vector.class);
      consumer.accept(new Batch(columns, to - from));
      from = to;
    }
  }

  private Vector[] values(boolean partial, int from, int to) {
    int[] cells = packed == null ? NO_CELLS : cells(from, to);
    Vector[] values = new Vector[calls.length];
    for (int i = 0; i < calls.length; i++) {
      Accumulator accumulator = calls[i].accumulator;
      values[i] =
          packed != null
              ? packed.sums(i, cells)
              : partial ? accumulator.states(from, to) : accumulator.results(from, to);
    }
    return values;
  }

  /** The rows of a batch that pass a call's filter, and their arguments. */
  private record Input(Selection kept, Batch arguments) {}

  private static final class Call {
    final AggregateFunction function;
    Accumulator accumulator;
    final Projection arguments;
    private final @Nullable RowFilter filter;
    private final boolean merging;
    private final boolean hasBoxedState;
    long inputBytes;

    Call(AggregateCall call) {
      function = call.function();
      accumulator = function.newAccumulator();
      arguments = new Projection(call.arguments());
      filter = call.filter() == null ? null : new RowFilter(List.of(call.filter()));
      merging = call.merging();
      hasBoxedState = call.function().stateType().kind().representation() == Representation.OBJECT;
    }

    Input evaluate(Batch batch) {
      Selection kept = filter == null ? Selection.all(batch.size()) : filter.select(batch);
      return new Input(kept, kept.count() == 0 ? Batch.EMPTY : arguments.apply(batch.select(kept)));
    }

    void add(Input input, int[] groups, boolean grouped) {
      Selection kept = input.kept;
      int count = kept.count();
      if (count == 0) {
        return;
      }
      inputBytes += hasBoxedState ? Footprint.of(input.arguments) : 0;
      Vector[] values = input.arguments.columns();
      if (merging) {
        accumulator.merge(values[0], kept.pick(groups), count);
      } else if (grouped) {
        accumulator.add(values, kept.pick(groups), count);
      } else {
        accumulator.addUngrouped(values, count);
      }
    }
  }
}
