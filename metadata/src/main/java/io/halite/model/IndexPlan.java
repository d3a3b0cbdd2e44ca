package io.halite.model;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A model's indexes, in order of id.
 *
 * @param nextIndexId above every id that the model has ever used
 * @param advised the ids of the layouts that only the advisor has asked for, ascending
 */
public record IndexPlan(List<IndexEntity> indexes, long nextIndexId, List<Long> advised)
    implements Serializable {
  public static final IndexPlan EMPTY = new IndexPlan(List.of(), 0, List.of());

  public IndexPlan {
    indexes = List.copyOf(indexes);
    advised = List.copyOf(advised);
  }

  public boolean isAdvised(LayoutEntity layout) {
    return Collections.binarySearch(advised, layout.id()) >= 0;
  }

  public List<LayoutEntity> layouts() {
    return indexes.stream().flatMap(index -> index.layouts().stream()).toList();
  }

  public Set<Long> layoutIds() {
    return layouts().stream().map(LayoutEntity::id).collect(Collectors.toSet());
  }

  /** The index that one of this plan's layouts belongs to. */
  public IndexEntity indexOf(LayoutEntity layout) {
    int low = 0;
    int high = indexes.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      IndexEntity index = indexes.get(middle);
      if (index.id() == layout.indexId()) {
        return index;
      }
      if (index.id() < layout.indexId()) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    throw new IllegalArgumentException("the plan has no layout " + layout.id());
  }
}
