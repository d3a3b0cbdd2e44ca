package io.halite.engine.aggregate;

import io.halite.engine.hash.EntryMemo;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each group's set of ids, whose size is the result. A group with no id has a NULL state. */
final class IdSets implements Accumulator {
  private final EntryMemo.Mapping encoder;
  private @Nullable IdSet[] sets = {};
  private long countedBytes;
  private long inputAtCount;

  IdSets(Identifiers identifiers) {
    encoder = identifiers.newEncoder();
  }

  @Override
  public void ensureGroups(int groupCount) {
    if (groupCount > sets.length) {
      sets = Arrays.copyOf(sets, Capacity.grow(sets.length, groupCount));
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    Selection present = Nulls.present(Nulls.any(arguments, count), count);
    int[] ids = new int[present.count()];
    if (ids.length > 0) {
      encoder.map(new Batch(arguments, count).select(present).columns(), ids.length, ids);
    }
    int[] owners = present.pick(groups);
    for (int i = 0; i < ids.length; i++) {
      open(owners[i]).add(ids[i]);
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    for (int row = 0; row < count; row++) {
      if (states.get(row) instanceof Bytes state) {
        open(groups[row]).add(state);
      }
    }
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    for (int group = 0; group < count; group++) {
      IdSet set = ((IdSets) other).sets[group];
      if (set != null) {
        open(groups[group]).add(set);
      }
    }
  }

  /** Visits every set only when the input since the last visit could have made much difference. */
  @Override
  public long bytes(int groupCount, long inputBytes) {
    if (inputBytes - inputAtCount > countedBytes / 16) {
      inputAtCount = inputBytes;
      countedBytes = (long) Integer.BYTES * sets.length;
      for (IdSet set : sets) {
        countedBytes += set == null ? 0 : set.bytes();
      }
    }
    return countedBytes + inputBytes - inputAtCount;
  }

  @Override
  public Vector states(int from, int to) {
    @Nullable Object[] states = new Object[to - from];
    for (int group = from; group < to; group++) {
      IdSet set = sets[group];
      states[group - from] = set == null ? null : set.state();
    }
    return new ObjectVector(states, states.length);
  }

  @Override
  public Vector results(int from, int to) {
    long[] counts = new long[to - from];
    for (int group = from; group < to; group++) {
      IdSet set = sets[group];
      counts[group - from] = set == null ? 0 : set.count();
    }
    return new LongVector(counts, null, counts.length);
  }

  @Nullable IdSet find(int group) {
    return sets[group];
  }

  private IdSet open(int group) {
    IdSet set = sets[group];
    if (set == null) {
      set = new IdSet();
      sets[group] = set;
    }
    return set;
  }
}
