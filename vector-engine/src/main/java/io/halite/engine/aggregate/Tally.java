package io.halite.engine.aggregate;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.OrderedBits;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.TypeKind.Representation;
import io.halite.type.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts each group's rows by value, less NULL. A result is a list of only the commonest, which of
 * several is the least. A state, which no layout holds, lists each value and its count.
 */
public final class Tally implements Accumulator {
  /** Doubles are held as their bits, since an index would lose the sign of a zero. */
  private final boolean isFloating;

  private final DataType heldType;
  private final GroupedRows pairs;
  private long[] counts = {};
  private int groupCount;

  /** Each is made when it is asked for, and dropped when a count changes. */
  private DistinctRows.@Nullable Lists lists;

  private @Nullable Object @Nullable [] commonest;

  private interface PairSink {
    void accept(Vector values, int[] groups, long[] counts);
  }

  public Tally(DataType type) {
    isFloating = type.isFloating();
    heldType = isFloating ? DataType.BIGINT : type;
    pairs = new GroupedRows(List.of(heldType));
  }

  /** Not of intervals and nested values, where those that are equal have many forms. */
  public static boolean suits(DataType type) {
    return type.kind().representation() != Representation.OBJECT || type.kind() == TypeKind.VARCHAR;
  }

  @Override
  public void ensureGroups(int count) {
    pairs.ensureGroups(count);
    if (count > groupCount) {
      groupCount = count;
      commonest = null;
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    Selection present = Nulls.present(arguments[0]);
    if (present.count() > 0) {
      Vector values = arguments[0].select(present);
      for (int pair : number(isFloating ? bits(values) : values, present.pick(groups))) {
        counts[pair]++;
      }
    }
  }

  private static Vector bits(Vector values) {
    double[] doubles = ((DoubleVector) values.flatten()).values();
    long[] bits = new long[values.size()];
    for (int row = 0; row < bits.length; row++) {
      bits[row] = OrderedBits.of(doubles[row]);
    }
    return new LongVector(bits, null, bits.length);
  }

  private int[] number(Vector values, int[] groups) {
    int[] numbers = pairs.add(new Vector[] {values}, groups, values.size());
    if (pairs.size() > counts.length) {
      counts = Arrays.copyOf(counts, Capacity.grow(counts.length, pairs.size()));
    }
    lists = null;
    commonest = null;
    return numbers;
  }

  private void addCounts(Vector values, int[] groups, long[] more) {
    int[] numbers = number(values, groups);
    for (int row = 0; row < numbers.length; row++) {
      counts[numbers[row]] += more[row];
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    VectorBuilder values = new VectorBuilder(heldType, count);
    IntStream.Builder owners = IntStream.builder();
    LongStream.Builder more = LongStream.builder();
    for (int row = 0; row < count; row++) {
      if (states.get(row) instanceof Bytes state) {
        for (ByteBuffer entries = ByteBuffer.wrap(state.array()); entries.hasRemaining(); ) {
          values.add(ValueCodec.read(entries));
          more.add((Long) Objects.requireNonNull(ValueCodec.read(entries)));
          owners.add(groups[row]);
        }
      }
    }
    if (values.size() > 0) {
      addCounts(values.build(), owners.build().toArray(), more.build().toArray());
    }
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    ((Tally) other)
        .replay(
            (values, owners, more) ->
                addCounts(values, new Selection(owners, owners.length).pick(groups), more));
  }

  @Override
  public long bytes(int groups, long inputBytes) {
    return pairs.bytes() + (long) Long.BYTES * counts.length + DistinctRows.Lists.bytes(groups);
  }

  @Override
  public Vector states(int from, int to) {
    if (lists == null) {
      DistinctRows.Lists made = new DistinctRows.Lists();
      replay(
          (values, groups, rows) -> {
            for (int i = 0; i < groups.length; i++) {
              made.of(groups[i]).add(values.get(i));
              made.of(groups[i]).add(rows[i]);
            }
          });
      lists = made;
    }
    return lists.states(from, to);
  }

  @Override
  public Vector results(int from, int to) {
    commonest = commonest == null ? new Election().run() : commonest;
    @Nullable Object[] results = new Object[to - from];
    for (int i = 0; i < results.length; i++) {
      Object value = commonest[from + i];
      if (value != null) {
        results[i] = List.of(isFloating ? (Object) OrderedBits.toDouble((Long) value) : value);
      }
    }
    return new ObjectVector(results, results.length);
  }

  private void replay(PairSink sink) {
    pairs.replay(
        0,
        (first, values, groups) ->
            sink.accept(
                values[0], groups, Arrays.copyOfRange(counts, first, first + groups.length)));
  }

  private final class Election {
    private static final long MINUS_ZERO = OrderedBits.of(-0.0);

    private final @Nullable Object[] leaders = new Object[groupCount];
    private final long[] most = new long[groupCount];

    /** The two zeros count as one, which has a sign only if all of them do. */
    private final long[] zeros = new long[isFloating ? groupCount : 0];

    @Nullable Object[] run() {
      replay(this::count);
      return leaders;
    }

    private void count(Vector values, int[] groups, long[] rows) {
      long[] bits = isFloating ? ((LongVector) values.flatten()).values() : null;
      for (int i = 0; i < groups.length; i++) {
        int group = groups[i];
        if (bits != null && (bits[i] == 0 || bits[i] == MINUS_ZERO)) {
          long zero = zeros[group] > 0 ? 0 : bits[i];
          zeros[group] += rows[i];
          offer(group, zero, zeros[group]);
        } else if (rows[i] >= most[group]) {
          offer(group, values.get(i), rows[i]);
        }
      }
    }

    private void offer(int group, @Nullable Object value, long rows) {
      if (rows > most[group]
          || (rows == most[group] && Values.compare(value, leaders[group]) < 0)) {
        most[group] = rows;
        leaders[group] = value;
      }
    }
  }
}
