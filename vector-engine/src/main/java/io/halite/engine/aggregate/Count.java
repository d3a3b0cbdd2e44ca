package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;

/** The rows on which no argument is NULL; with no arguments, COUNT(*). */
public record Count() implements AggregateFunction {
  @Override
  public String name() {
    return "COUNT";
  }

  @Override
  public DataType resultType() {
    return DataType.BIGINT;
  }

  @Override
  public DataType stateType() {
    return DataType.BIGINT;
  }

  @Override
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public boolean ignoresDuplicates() {
    return false;
  }

  @Override
  public boolean addsExactly() {
    return true;
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    Expr counted = Exprs.and(arguments.stream().map(Exprs::isNotNull).toList());
    return AggregateCall.merge(this, Exprs.when(counted, rowCount, Exprs.nullOf(stateType())));
  }

  @Override
  public Accumulator newAccumulator() {
    return new Counts();
  }

  private static final class Counts implements Accumulator {
    private long[] counts = {};

    @Override
    public void ensureGroups(int groupCount) {
      if (groupCount > counts.length) {
        counts = Arrays.copyOf(counts, Capacity.grow(counts.length, groupCount));
      }
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      boolean[] nulls = Nulls.any(arguments, count);
      long[] totals = counts;
      for (int i = 0; i < count; i++) {
        totals[groups[i]] += nulls != null && nulls[i] ? 0 : 1;
      }
    }

    @Override
    public void addUngrouped(Vector[] arguments, int count) {
      counts[0] += Nulls.present(Nulls.any(arguments, count), count).count();
    }

    @Override
    public void merge(Vector states, int[] groups, int count) {
      LongVector flat = (LongVector) states.flatten();
      long[] values = flat.values();
      boolean[] nulls = flat.nulls();
      long[] totals = counts;
      for (int i = 0; i < count; i++) {
        totals[groups[i]] += nulls != null && nulls[i] ? 0 : values[i];
      }
    }

    @Override
    public Vector states(int from, int to) {
      return new LongVector(Arrays.copyOfRange(counts, from, to), null, to - from);
    }

    @Override
    public Vector takeStates(int groupCount) {
      return new LongVector(counts, null, groupCount);
    }

    @Override
    public Vector results(int from, int to) {
      return states(from, to);
    }
  }
}
