package io.halite.engine.summary;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import io.halite.type.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands before an accumulator that wants one row of each group: the first by its arguments from
 * the second on, and then by the first, its value. Of the rows whose keys are numbers and that have
 * no NULL, it passes on only each group's winner, so the others are never boxed.
 */
final class Contest implements Accumulator {
  private final Accumulator judge;
  private final boolean hasBoxedValue;
  private final int width;

  /** By argument. Inverting every bit reverses the order. */
  private final long[] flips;

  private final boolean[] isFloating;

  /** For each group, its leader's arguments as longs of which the lower wins. */
  private long[] leaders = {};

  private @Nullable Object[] boxedValues = {};
  private boolean[] hasLeader = {};

  /** {@code highestWins} has a flag for each argument, and the type is that of the first. */
  Contest(DataType type, boolean[] highestWins, Accumulator judge) {
    this.judge = judge;
    hasBoxedValue = type.kind().representation() == Representation.OBJECT;
    width = highestWins.length;
    flips = new long[width];
    Arrays.setAll(flips, i -> highestWins[i] ? -1 : 0);
    isFloating = new boolean[width];
  }

  @Override
  public void ensureGroups(int groupCount) {
    judge.ensureGroups(groupCount);
    int held = hasLeader.length;
    if (groupCount > held) {
      int capacity = Capacity.grow(held, groupCount);
      hasLeader = Arrays.copyOf(hasLeader, capacity);
      leaders = Arrays.copyOf(leaders, Math.multiplyExact(width, capacity));
      Arrays.fill(leaders, held * width, leaders.length, Long.MAX_VALUE);
      boxedValues = Arrays.copyOf(boxedValues, hasBoxedValue ? capacity : 0);
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    Vector[] flat = arguments.clone();
    long[][] ranks = new long[width][];
    for (int i = 0; i < width; i++) {
      if (i == 0 && hasBoxedValue) {
        flat[0] = flat[0] instanceof TextVector ? flat[0] : flat[0].flatten();
        ranks[0] = new long[count];
        continue;
      }
      flat[i] = flat[i].flatten();
      if (flat[i] instanceof ObjectVector) {
        judge.add(flat, groups, count);
        return;
      }
      ranks[i] = ranks(i, flat[i], count);
    }
    boolean[] nulls = Nulls.any(flat, count);
    if (nulls != null) {
      passOn(flat, groups, nulls, count);
    }
    int first = Math.min(1, width - 1);
    long[] firstRanks = ranks[first];
    for (int row = 0; row < count; row++) {
      if (firstRanks[row] <= leaders[groups[row] * width + first]
          && (nulls == null || !nulls[row])) {
        challenge(groups[row], ranks, flat[0], row);
      }
    }
  }

  private long[] ranks(int argument, Vector flat, int count) {
    long[] ranks = new long[count];
    long flip = flips[argument];
    if (flat instanceof DoubleVector doubles) {
      isFloating[argument] = true;
      // The two zeros tie as keys, and not as values.
      double zero = argument == 0 ? -0.0 : 0.0;
      for (int row = 0; row < count; row++) {
        ranks[row] = OrderedBits.of(doubles.values()[row] + zero) ^ flip;
      }
    } else {
      long[] values = ((LongVector) flat).values();
      for (int row = 0; row < count; row++) {
        ranks[row] = values[row] ^ flip;
      }
    }
    return ranks;
  }

  private void passOn(Vector[] arguments, int[] groups, boolean[] chosen, int count) {
    int[] rows = new int[count];
    int found = 0;
    for (int row = 0; row < count; row++) {
      rows[found] = row;
      found += chosen[row] ? 1 : 0;
    }
    judge.add(
        new Batch(arguments, count).gather(rows, found).columns(),
        new Selection(rows, found).pick(groups),
        found);
  }

  private void challenge(int group, long[][] ranks, Vector values, int row) {
    int at = group * width;
    int order = hasLeader[group] ? 0 : -1;
    for (int i = 1; order == 0 && i < width; i++) {
      order = Long.compare(ranks[i][row], leaders[at + i]);
    }
    if (order > 0 || (order == 0 && ranks[0][row] > leaders[at])) {
      return;
    }
    if (hasBoxedValue) {
      Object value = values instanceof TextVector texts ? texts.decode(row) : values.get(row);
      if (order == 0 && (Values.compareWithSigns(value, boxedValues[group]) ^ flips[0]) >= 0) {
        return;
      }
      boxedValues[group] = value;
    }
    for (int i = 0; i < width; i++) {
      leaders[at + i] = ranks[i][row];
    }
    hasLeader[group] = true;
  }

  /**
   * The leaders of some groups, as rows of arguments. The row of one that has none is arbitrary.
   */
  private Vector[] leaders(int from, int to) {
    int count = to - from;
    Vector[] arguments = new Vector[width];
    for (int i = 0; i < width; i++) {
      long[] longs = new long[count];
      for (int row = 0; row < count; row++) {
        longs[row] = leaders[(from + row) * width + i] ^ flips[i];
      }
      if (isFloating[i]) {
        double[] doubles = new double[count];
        Arrays.setAll(doubles, row -> OrderedBits.toDouble(longs[row]));
        arguments[i] = new DoubleVector(doubles, null, count);
      } else {
        arguments[i] = new LongVector(longs, null, count);
      }
    }
    if (hasBoxedValue) {
      arguments[0] = new ObjectVector(Arrays.copyOfRange(boxedValues, from, to), count);
    }
    return arguments;
  }

  /** Gives the leaders of some groups to an accumulator, in which they are of these groups. */
  private void sendLeaders(int from, int to, int[] groups, Accumulator target) {
    Selection led = Nulls.present(Nulls.unless(hasLeader, from, to), to - from);
    if (led.count() > 0) {
      Batch rows = new Batch(leaders(from, to), to - from).select(led);
      target.add(rows.columns(), led.pick(groups), led.count());
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    judge.merge(states, groups, count);
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    ((Contest) other).sendLeaders(0, count, groups, this);
    judge.absorb(((Contest) other).judge, groups, count);
  }

  @Override
  public long bytes(int groupCount, long inputBytes) {
    return judge.bytes(groupCount, inputBytes)
        + (long) Long.BYTES * leaders.length
        + (hasBoxedValue ? Footprint.sampled(new ObjectVector(boxedValues, groupCount)) : 0);
  }

  @Override
  public Vector states(int from, int to) {
    sendLeaders(from, to, Selection.range(from, to), judge);
    return judge.states(from, to);
  }

  @Override
  public Vector results(int from, int to) {
    sendLeaders(from, to, Selection.range(from, to), judge);
    return judge.results(from, to);
  }
}
