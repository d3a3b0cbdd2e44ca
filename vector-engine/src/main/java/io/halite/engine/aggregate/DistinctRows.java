package io.halite.engine.aggregate;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds the distinct pairs of group and arguments in one table for all groups. The inner function
 * sees a pair when a result is next read.
 */
final class DistinctRows implements Accumulator {
  private final List<DataType> argumentTypes;
  private final Reducer inner;
  private final GroupedRows pairs;
  private int pairsAggregated;

  /** Each group's rows, made only for partial results, of the first {@code pairsListed} pairs. */
  private final Lists lists = new Lists();

  private int pairsListed;
  private int groupCount;

  DistinctRows(List<DataType> argumentTypes, Reducer inner) {
    this.argumentTypes = argumentTypes;
    this.inner = inner;
    pairs = new GroupedRows(argumentTypes);
  }

  @Override
  public void ensureGroups(int count) {
    groupCount = Math.max(groupCount, count);
    pairs.ensureGroups(count);
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    pairs.add(arguments, groups, count);
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    addStates(argumentTypes, states, groups, count, this);
  }

  /** Gives the rows that the states list to their groups. */
  static void addStates(
      List<DataType> types, Vector states, int[] groups, int count, Reducer target) {
    VectorBuilder[] columns = newColumns(types, count);
    IntStream.Builder owners = IntStream.builder();
    for (int i = 0; i < count; i++) {
      if (states.get(i) instanceof Bytes state) {
        for (int rows = read(state, columns); rows > 0; rows--) {
          owners.add(groups[i]);
        }
      }
    }
    target.add(build(columns).columns(), owners.build().toArray(), columns[0].size());
  }

  static VectorBuilder[] newColumns(List<DataType> types, int expectedRows) {
    VectorBuilder[] columns = new VectorBuilder[types.size()];
    Arrays.setAll(columns, column -> new VectorBuilder(types.get(column), expectedRows));
    return columns;
  }

  /** Appends a state's rows to the columns, and counts them. */
  static int read(Bytes state, VectorBuilder[] columns) {
    int count = 0;
    for (ByteBuffer rows = ByteBuffer.wrap(state.array()); rows.hasRemaining(); count++) {
      for (VectorBuilder column : columns) {
        column.add(ValueCodec.read(rows));
      }
    }
    return count;
  }

  static Batch build(VectorBuilder[] columns) {
    Vector[] vectors = new Vector[columns.length];
    Arrays.setAll(vectors, column -> columns[column].build());
    return new Batch(vectors, columns[0].size());
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    ((DistinctRows) other)
        .pairs.replay(
            0,
            (first, arguments, owners) -> {
              Arrays.setAll(owners, i -> groups[owners[i]]);
              add(arguments, owners, owners.length);
            });
  }

  @Override
  public long bytes(int groups, long inputBytes) {
    return pairs.bytes() + Lists.bytes(groups);
  }

  @Override
  public Vector states(int from, int to) {
    pairsListed = pairs.replay(pairsListed, (first, arguments, owners) -> list(arguments, owners));
    return lists.states(from, to);
  }

  private void list(Vector[] arguments, int[] owners) {
    for (int i = 0; i < owners.length; i++) {
      for (Vector argument : arguments) {
        lists.of(owners[i]).add(argument.get(i));
      }
    }
  }

  @Override
  public Vector results(int from, int to) {
    inner.ensureGroups(groupCount);
    pairsAggregated =
        pairs.replay(
            pairsAggregated,
            (first, arguments, owners) -> inner.add(arguments, owners, owners.length));
    return inner.results(from, to);
  }

  /** Each group's rows, in the form of a state. */
  static final class Lists {
    private static final long BYTES_PER_LIST = 96;

    private final List<ValueCodec> byGroup = new ArrayList<>();

    /** What the lists take apart from their rows. */
    static long bytes(int groups) {
      return BYTES_PER_LIST * groups;
    }

    ValueCodec of(int group) {
      while (byGroup.size() <= group) {
        byGroup.add(new ValueCodec());
      }
      return byGroup.get(group);
    }

    Vector states(int from, int to) {
      Object[] states = new Object[to - from];
      Arrays.setAll(states, i -> of(from + i).toBytes());
      return new ObjectVector(states, states.length);
    }
  }
}
