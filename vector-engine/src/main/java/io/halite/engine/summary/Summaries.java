package io.halite.engine.summary;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A summary for each group. A group's only state is passed on without being read. */
final class Summaries implements Accumulator {
  private static final long BYTES_PER_SUMMARY = 192;

  private final SummaryFunction function;

  /** For each group nothing, the {@link Bytes} of its only state, or its {@link Summary}. */
  private @Nullable Object[] slots = {};

  /** What the slots hold, if the function's state grows. */
  private long heldBytes;

  Summaries(SummaryFunction function) {
    this.function = function;
  }

  @Override
  public void ensureGroups(int groupCount) {
    if (groupCount > slots.length) {
      slots = Arrays.copyOf(slots, Capacity.grow(slots.length, groupCount));
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    Vector[] flat = flatten(arguments);
    addEach(flat, function.skipped(flat, count), groups, count);
  }

  @Override
  public void addUngrouped(Vector[] arguments, int count) {
    Vector[] flat = flatten(arguments);
    boolean[] skipped = function.skipped(flat, count);
    if (skipped == null && count > 0) {
      Summary summary = open(0);
      long before = summary.bytes();
      if (summary.tryAddAll(flat, count)) {
        heldBytes += summary.bytes() - before;
        return;
      }
    }
    addEach(flat, skipped, new int[count], count);
  }

  private Vector[] flatten(Vector[] arguments) {
    Vector[] flat = new Vector[arguments.length];
    Arrays.setAll(
        flat,
        i ->
            arguments[i] instanceof TextVector && function.readsUtf8()
                ? arguments[i]
                : arguments[i].flatten());
    return flat;
  }

  private void addEach(Vector[] flat, boolean @Nullable [] skipped, int[] groups, int count) {
    for (int row = 0; row < count; row++) {
      if (skipped == null || !skipped[row]) {
        Summary summary = open(groups[row]);
        heldBytes -= summary.bytes();
        summary.add(flat, row);
        heldBytes += summary.bytes();
      }
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    for (int row = 0; row < count; row++) {
      take(groups[row], states.get(row));
    }
  }

  /** The other's summaries become its own, and are not written out and read again. */
  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    @Nullable Object[] theirs = ((Summaries) other).slots;
    for (int group = 0; group < count; group++) {
      take(groups[group], theirs[group]);
      theirs[group] = null;
    }
  }

  /** Adds to a group what a slot may hold. */
  private void take(int group, @Nullable Object slot) {
    if (slot == null) {
      return;
    }
    if (slots[group] == null) {
      slots[group] = slot;
      heldBytes += slot instanceof Bytes state ? state.array().length : ((Summary) slot).bytes();
      return;
    }
    Summary summary = open(group);
    heldBytes -= summary.bytes();
    if (slot instanceof Bytes state) {
      summary.merge(state);
    } else {
      summary.absorb((Summary) slot);
    }
    heldBytes += summary.bytes();
  }

  /** Takes it that a sketch keeps all that it is given, up to the most that one can hold. */
  @Override
  public long bytes(int groupCount, long inputBytes) {
    long contents =
        function.hasGrowingState()
            ? heldBytes
            : Math.min(2 * inputBytes, function.maxBytes() * groupCount);
    return BYTES_PER_SUMMARY * groupCount + contents;
  }

  @Override
  public Vector states(int from, int to) {
    @Nullable Object[] states = Arrays.copyOfRange(slots, from, to);
    for (int i = 0; i < states.length; i++) {
      if (states[i] instanceof Summary summary) {
        states[i] = summary.state();
      }
    }
    return new ObjectVector(states, states.length);
  }

  @Override
  public Vector results(int from, int to) {
    VectorBuilder results = new VectorBuilder(function.resultType(), to - from);
    for (int group = from; group < to; group++) {
      results.add(slots[group] == null ? function.emptyResult() : open(group).result());
    }
    return results.build();
  }

  private Summary open(int group) {
    Object slot = slots[group];
    if (slot instanceof Summary summary) {
      return summary;
    }
    Summary summary = function.newSummary();
    if (slot != null) {
      summary.merge((Bytes) slot);
      heldBytes += summary.bytes() - ((Bytes) slot).array().length;
    }
    slots[group] = summary;
    return summary;
  }
}
