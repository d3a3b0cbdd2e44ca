package io.halite.engine.aggregate;

import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps one of each group's values that are not NULL. The value is both state and result. */
abstract class BoxedAccumulator implements Accumulator {
  private final DataType type;
  private @Nullable Object[] kept = {};

  BoxedAccumulator(DataType type) {
    this.type = type;
  }

  /** Which to keep of a group's value and a later one. */
  abstract Object choose(Object current, Object next);

  @Override
  public void ensureGroups(int groupCount) {
    if (groupCount > kept.length) {
      kept = Arrays.copyOf(kept, Capacity.grow(kept.length, groupCount));
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    merge(arguments[0], groups, count);
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      Object value = states.get(i);
      if (value != null) {
        Object current = kept[groups[i]];
        kept[groups[i]] = current == null ? value : choose(current, value);
      }
    }
  }

  @Override
  public long bytes(int groupCount, long inputBytes) {
    return Footprint.sampled(new ObjectVector(kept, groupCount));
  }

  @Override
  public Vector states(int from, int to) {
    return VectorBuilder.of(type, Arrays.asList(kept).subList(from, to));
  }

  @Override
  public Vector results(int from, int to) {
    return states(from, to);
  }
}
