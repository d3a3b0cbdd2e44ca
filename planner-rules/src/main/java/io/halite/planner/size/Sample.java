package io.halite.planner.size;

import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/**
 * Sampled rows as codes, from which the groups of any set of columns are estimated. Counting whole
 * rows, and not each column by itself, takes in every correlation. Threads share it.
 */
final class Sample {
  /** The rows that are counted before asking whether the rest could still add a group. */
  private static final int FIRST_ROWS = 1 << 14;

  private static final long LATER_HALF = 1;

  /**
   * The groups of the whole.
   *
   * @param variation the standard deviation of their sizes over the mean
   */
  record Groups(double count, double variation) {}

  private record Column(int[] codes, int values, ValueProfile profile) {}

  private final List<Column> columns;

  /** Ascending, so any first rows are a sample too. */
  private final long[] ranks;

  private final boolean repeatsRanks;
  private final double rate;
  private final double coverage;
  private final Map<BitSet, Groups> counted = new ConcurrentHashMap<>();
  private final Map<Integer, Sample> smaller = new ConcurrentHashMap<>();
  private final Map<Integer, BitSet> determined = new ConcurrentHashMap<>();

  private Sample(List<Column> columns, long[] ranks, double rate, double coverage) {
    this.columns = columns;
    this.ranks = ranks;
    this.rate = rate;
    this.coverage = coverage;
    repeatsRanks = IntStream.range(1, ranks.length).anyMatch(row -> ranks[row] == ranks[row - 1]);
  }

  /**
   * Keeps at most {@code maxRows} of a plan whose last column is a {@link SampledSource}'s rank.
   *
   * @param coverage asked once the plan has run
   */
  static Sample read(
      Plan plan, int maxRows, double rate, DoubleSupplier coverage, Execution execution) {
    List<DataType> types = plan.types();
    int width = types.size() - 1;
    List<Coder> coders = Lists.map(types.subList(0, width), Coder::new);
    VectorBuilder rankColumn = new VectorBuilder(DataType.BIGINT, 0);
    PlanRunner.forEach(
        new Plan.Sort(plan, List.of(SortKey.ascending(width)), maxRows),
        execution,
        batch -> {
          Parallel.run(execution, width, column -> coders.get(column).add(batch.column(column)));
          rankColumn.addAll(batch.column(width));
        });
    LongVector built = (LongVector) rankColumn.build();
    long[] ranks = Arrays.copyOf(built.values(), built.size());
    double kept = ranks.length < maxRows ? 1 : (double) ranks[maxRows - 1] / SampledSource.RANKS;
    return new Sample(
        Parallel.map(execution, coders, Coder::finish), ranks, rate * kept, coverage.getAsDouble());
  }

  /** A sample of at most this many of its rows. */
  Sample first(int rows) {
    return rows >= size() ? this : smaller.computeIfAbsent(rows, this::cut);
  }

  private Sample cut(int rows) {
    // Values are numbered in the order in which they first occur.
    List<Column> shorter =
        Lists.map(
            columns,
            column -> {
              int[] codes = Arrays.copyOf(column.codes, rows);
              return new Column(codes, Ints.max(codes) + 1, column.profile);
            });
    return new Sample(shorter, Arrays.copyOf(ranks, rows), rate * rows / size(), coverage);
  }

  int size() {
    return ranks.length;
  }

  /** Of the whole. */
  double rows() {
    return size() / (rate * coverage);
  }

  ValueProfile profile(int column) {
    return columns.get(column).profile;
  }

  /** How many different values the sample has in a column. */
  int values(int column) {
    return columns.get(column).values;
  }

  /** Whether the sample has one value of {@code other} for each of {@code column}. */
  boolean determines(int column, int other) {
    return determinedBy(column).get(other);
  }

  Groups groups(BitSet wanted) {
    BitSet needed = withoutDetermined(wanted);
    Groups known = counted.get(needed);
    if (known == null) {
      known = estimate(needed);
      counted.put(needed, known);
    }
    return known;
  }

  /** The same groups by fewer columns, so that a hierarchy is counted once for all its forms. */
  private BitSet withoutDetermined(BitSet wanted) {
    BitSet needed = (BitSet) wanted.clone();
    for (int column = needed.nextSetBit(0); column >= 0; column = needed.nextSetBit(column + 1)) {
      needed.andNot(determinedBy(column));
      needed.set(column);
    }
    return needed;
  }

  private BitSet determinedBy(int column) {
    return determined.computeIfAbsent(column, this::findDetermined);
  }

  private BitSet findDetermined(int column) {
    int[] codes = columns.get(column).codes;
    // Each row is compared with the first that has its value.
    int[] firstRows = new int[values(column)];
    for (int row = size() - 1; row >= 0; row--) {
      firstRows[codes[row]] = row;
    }
    BitSet found = new BitSet();
    for (int other = 0; other < columns.size(); other++) {
      int[] others = columns.get(other).codes;
      boolean holds = values(other) <= values(column);
      for (int row = 0; holds && row < size(); row++) {
        holds = others[row] == others[firstRows[codes[row]]];
      }
      found.set(other, holds);
    }
    return found;
  }

  private Groups estimate(BitSet wanted) {
    List<int[]> codes = wanted.stream().mapToObj(column -> columns.get(column).codes).toList();
    Groups read = count(codes, 0);
    if (coverage == 1 || read.count == 0) {
      return read;
    }
    // Only the start of each split was read. Groups are taken to go on growing by the power that
    // they grew by over its second half: in proportion for an id, and not at all for a month.
    double growth = read.count / Math.max(1, count(codes, LATER_HALF).count);
    double power = Math.max(0, Math.min(1, ColumnBytes.log2(growth)));
    return new Groups(read.count * Math.pow(coverage, -power), read.variation);
  }

  private Groups count(List<int[]> codes, long skippedRanks) {
    GroupCounter counter = new GroupCounter(codes, ranks, repeatsRanks);
    int done = 0;
    Frequencies seen;
    do {
      int end = rate == 1 ? size() : Math.min(size(), Math.max(FIRST_ROWS, 8 * done));
      counter.add(done, end, skippedRanks);
      done = end;
      seen = counter.frequencies();
    } while (done < size() && !seen.isSaturated());
    double groups = done == 0 ? 0 : Math.min(size() / rate, seen.extrapolate(rate * done / size()));
    return new Groups(groups, seen.variation(groups));
  }

  /** Numbers one column's values. */
  private static final class Coder {
    private final DataType type;
    private final GroupIndex index;
    private final List<int[]> pieces = new ArrayList<>();

    Coder(DataType type) {
      this.type = type;
      index = new GroupIndex(List.of(type));
    }

    void add(Vector values) {
      int[] codes = new int[values.size()];
      index.add(new Vector[] {values}, codes.length, codes);
      pieces.add(codes);
    }

    Column finish() {
      int[] codes = Ints.concat(pieces.toArray(int[][]::new));
      pieces.clear();
      Vector values =
          codes.length == 0 ? VectorBuilder.of(type, List.of()) : index.keys(0, index.size())[0];
      return new Column(codes, index.size(), ValueProfile.of(type, values, codes));
    }
  }
}
