package io.halite.engine.aggregate;

import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bitmap function whose one argument is a state of its {@link #portable} form. Ids past the
 * committed dictionary mean nothing in another process, so a tablet sends the values themselves,
 * and the root looks them up.
 */
public record FromValues(AggregateFunction bitmap) implements DistinctFunction {
  /** The function with the same arguments and result whose states need no dictionary. */
  public static AggregateFunction portable(AggregateFunction function) {
    return function.dictionary() == null ? function : listed(function);
  }

  private static ListedRows listed(AggregateFunction bitmap) {
    List<DataType> types = ((BitmapFunction) bitmap).identifiers().types();
    return bitmap instanceof BitmapIntersection intersection
        ? new IntersectCount(types.get(0), intersection.conditions())
        : new Distinct(new Count(), types);
  }

  @Override
  public String name() {
    return bitmap.name();
  }

  @Override
  public DataType stateType() {
    return bitmap.stateType();
  }

  @Override
  public @Nullable ValueIds dictionary() {
    return bitmap.dictionary();
  }

  @Override
  public Accumulator newAccumulator() {
    return new Encoding(listed(bitmap).argumentTypes(), bitmap.newAccumulator());
  }

  private record Encoding(List<DataType> types, Accumulator sets) implements Accumulator {
    @Override
    public void ensureGroups(int groupCount) {
      sets.ensureGroups(groupCount);
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      DistinctRows.addStates(types, arguments[0], groups, count, sets);
    }

    @Override
    public void merge(Vector states, int[] groups, int count) {
      sets.merge(states, groups, count);
    }

    @Override
    public long bytes(int groupCount, long inputBytes) {
      return sets.bytes(groupCount, inputBytes);
    }

    @Override
    public Vector states(int from, int to) {
      return sets.states(from, to);
    }

    @Override
    public Vector results(int from, int to) {
      return sets.results(from, to);
    }
  }
}
