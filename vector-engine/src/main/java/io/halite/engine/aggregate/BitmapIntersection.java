package io.halite.engine.aggregate;

import io.halite.engine.expr.kernel.Selections;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** {@link IntersectCount} over bitmaps. Its state is an array of one for each condition. */
public record BitmapIntersection(BitmapCount ids, int conditions) implements BitmapFunction {
  @Override
  public Identifiers identifiers() {
    return ids.identifiers();
  }

  @Override
  public String name() {
    return "BITMAP_INTERSECTION";
  }

  @Override
  public DataType stateType() {
    return DataType.array(ids.stateType());
  }

  @Override
  public AggregateFunction withDictionary(ValueIds dictionary) {
    return new BitmapIntersection(new BitmapCount(ids.identifiers().with(dictionary)), conditions);
  }

  @Override
  public Accumulator newAccumulator() {
    IdSets[] sets = new IdSets[conditions];
    Arrays.setAll(sets, i -> new IdSets(ids.identifiers()));
    return new SetsByCondition(sets);
  }

  private static final class SetsByCondition implements Accumulator {
    private final IdSets[] sets;

    SetsByCondition(IdSets[] sets) {
      this.sets = sets;
    }

    @Override
    public void ensureGroups(int groupCount) {
      for (IdSets each : sets) {
        each.ensureGroups(groupCount);
      }
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      for (int i = 0; i < sets.length; i++) {
        Selection met = Selections.whereTrue(arguments[1 + i]);
        sets[i].add(new Vector[] {arguments[0].select(met)}, met.pick(groups), met.count());
      }
    }

    @Override
    public void merge(Vector states, int[] groups, int count) {
      for (int i = 0; i < sets.length; i++) {
        @Nullable Object[] bitmaps = new Object[count];
        for (int row = 0; row < count; row++) {
          bitmaps[row] = states.get(row) instanceof List<?> state ? state.get(i) : null;
        }
        sets[i].merge(new ObjectVector(bitmaps, count), groups, count);
      }
    }

    @Override
    public void absorb(Accumulator other, int[] groups, int count) {
      for (int i = 0; i < sets.length; i++) {
        sets[i].absorb(((SetsByCondition) other).sets[i], groups, count);
      }
    }

    @Override
    public long bytes(int groupCount, long inputBytes) {
      long bytes = 0;
      for (IdSets each : sets) {
        bytes += each.bytes(groupCount, inputBytes / sets.length);
      }
      return bytes;
    }

    @Override
    public Vector states(int from, int to) {
      Object[] states = new Object[to - from];
      for (int group = from; group < to; group++) {
        List<@Nullable Object> bitmaps = new ArrayList<>(sets.length);
        for (IdSets each : sets) {
          bitmaps.add(each.states(group, group + 1).get(0));
        }
        states[group - from] = bitmaps;
      }
      return new ObjectVector(states, states.length);
    }

    @Override
    public Vector results(int from, int to) {
      long[] counts = new long[to - from];
      Arrays.setAll(counts, i -> countCommon(from + i));
      return new LongVector(counts, null, counts.length);
    }

    private long countCommon(int group) {
      RoaringBitmap common = null;
      for (IdSets each : sets) {
        IdSet set = each.find(group);
        if (set == null) {
          return 0;
        }
        common = common == null ? set.bitmap() : RoaringBitmap.and(common, set.bitmap());
      }
      return common == null ? 0 : common.getLongCardinality();
    }
  }
}
