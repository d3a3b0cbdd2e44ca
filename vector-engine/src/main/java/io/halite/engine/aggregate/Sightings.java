package io.halite.engine.aggregate;

import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * The work of {@link IntersectCount}: for each pair of id and group, a bit for each condition that
 * it has met. A state lists a row for each id, with those bits as its conditions.
 */
final class Sightings implements Accumulator {
  private final List<DataType> argumentTypes;
  private final int conditions;
  private final GroupedRows pairs;
  private long[] met = {};
  private long[] counts = {};
  private boolean isCounted;

  /** Made for states, and again if any bit has been set since. */
  private DistinctRows.Lists lists = new DistinctRows.Lists();

  private boolean isListed;

  private interface PairSink {
    void accept(Vector ids, int[] groups, long[] bits);
  }

  /** The types are the id's, and then each condition's. */
  Sightings(List<DataType> argumentTypes) {
    this.argumentTypes = argumentTypes;
    conditions = argumentTypes.size() - 1;
    pairs = new GroupedRows(argumentTypes.subList(0, 1));
  }

  @Override
  public void ensureGroups(int groupCount) {
    pairs.ensureGroups(groupCount);
    if (groupCount > counts.length) {
      counts = Arrays.copyOf(counts, Capacity.grow(counts.length, groupCount));
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    long[] bits = new long[count];
    for (int condition = 0; condition < conditions; condition++) {
      Selection meeting = Selections.whereTrue(arguments[1 + condition]);
      for (int i = 0; i < meeting.count(); i++) {
        bits[meeting.row(i)] |= 1L << condition;
      }
    }
    boolean[] nulls = Nulls.of(arguments[0]);
    int[] rows = new int[count];
    int kept = 0;
    for (int row = 0; row < count; row++) {
      long own = nulls != null && nulls[row] ? 0 : bits[row];
      rows[kept] = row;
      bits[kept] = own;
      kept += (int) ((own | -own) >>> 63);
    }
    if (kept > 0) {
      Selection seen = Selection.of(rows, kept, count);
      note(arguments[0].select(seen), seen.pick(groups), bits);
    }
  }

  private void note(Vector ids, int[] groups, long[] bits) {
    int count = ids.size();
    int[] numbers = pairs.add(new Vector[] {ids}, groups, count);
    if (pairs.size() > met.length) {
      met = Arrays.copyOf(met, Capacity.grow(met.length, pairs.size()));
    }
    for (int row = 0; row < count; row++) {
      met[numbers[row]] |= bits[row];
    }
    isCounted = false;
    isListed = false;
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    DistinctRows.addStates(argumentTypes, states, groups, count, this);
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    ((Sightings) other)
        .replay(
            (ids, owners, bits) ->
                note(ids, new Selection(owners, owners.length).pick(groups), bits));
  }

  @Override
  public long bytes(int groups, long inputBytes) {
    return pairs.bytes() + (long) Long.BYTES * met.length + DistinctRows.Lists.bytes(groups);
  }

  @Override
  public Vector states(int from, int to) {
    if (!isListed) {
      lists = new DistinctRows.Lists();
      replay(this::list);
      isListed = true;
    }
    return lists.states(from, to);
  }

  private void list(Vector ids, int[] groups, long[] bits) {
    for (int row = 0; row < groups.length; row++) {
      ValueCodec list = lists.of(groups[row]);
      list.add(ids.get(row));
      for (int condition = 0; condition < conditions; condition++) {
        list.add((bits[row] >>> condition) & 1);
      }
    }
  }

  @Override
  public Vector results(int from, int to) {
    if (!isCounted) {
      Arrays.fill(counts, 0);
      pairs.replay(0, (first, ids, groups) -> count(first, groups));
      isCounted = true;
    }
    return new LongVector(Arrays.copyOfRange(counts, from, to), null, to - from);
  }

  private void count(int first, int[] groups) {
    long all = -1L >>> (Long.SIZE - conditions);
    for (int i = 0; i < groups.length; i++) {
      counts[groups[i]] += met[first + i] == all ? 1 : 0;
    }
  }

  private void replay(PairSink sink) {
    pairs.replay(
        0,
        (first, ids, groups) ->
            sink.accept(ids[0], groups, Arrays.copyOfRange(met, first, first + groups.length)));
  }
}
