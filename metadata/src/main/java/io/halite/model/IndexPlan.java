package io.halite.model;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A model's indexes, in order of id.
 *
 * @param nextIndexId above every id that the model has ever used
 */
public record IndexPlan(List<IndexEntity> indexes, long nextIndexId) {
  public static final IndexPlan EMPTY = new IndexPlan(List.of(), 0);

  public IndexPlan {
    indexes = List.copyOf(indexes);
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
