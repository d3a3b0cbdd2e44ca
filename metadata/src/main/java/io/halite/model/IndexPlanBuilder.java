package io.halite.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers layouts into indexes and gives out ids, so that whatever is unchanged keeps its own. */
final class IndexPlanBuilder {
  private record Content(List<Integer> dimensions, List<Integer> measures) {}

  private record Shape(List<Integer> dimensions, List<Integer> shardBy, List<Integer> partitionBy) {
    static Shape of(LayoutEntity layout) {
      return new Shape(layout.dimensions(), layout.shardBy(), layout.partitionBy());
    }
  }

  private final Map<Content, Set<Shape>> wanted = new LinkedHashMap<>();

  /** Asks for a layout. The measures are in ascending order. */
  void add(
      List<Integer> dimensions,
      List<Integer> measures,
      List<Integer> shardBy,
      List<Integer> partitionBy) {
    wanted
        .computeIfAbsent(
            new Content(dimensions.stream().sorted().toList(), measures),
            content -> new LinkedHashSet<>())
        .add(new Shape(dimensions, shardBy, partitionBy));
  }

  /** Leaves out every index whose dimensions are exactly one of these sets. */
  void remove(Set<Set<Integer>> excluded) {
    if (!excluded.isEmpty()) {
      wanted.keySet().removeIf(content -> excluded.contains(Set.copyOf(content.dimensions())));
    }
  }

  /** The number of indexes. */
  int size() {
    return wanted.size();
  }

  IndexPlan build(IndexPlan previous) {
    Map<Content, IndexEntity> known = new HashMap<>();
    for (IndexEntity index : previous.indexes()) {
      known.put(new Content(index.dimensions(), index.measures()), index);
    }
    long nextIndexId = previous.nextIndexId();
    List<IndexEntity> indexes = new ArrayList<>();
    for (Map.Entry<Content, Set<Shape>> entry : wanted.entrySet()) {
      Content content = entry.getKey();
      IndexEntity old = known.get(content);
      IndexEntity index = old == null ? null : withLayouts(old, entry.getValue());
      // An index that has run out of layout ids starts again as a new one.
      if (index == null || index.nextLayoutId() > index.id() + IndexEntity.ID_STEP) {
        IndexEntity empty =
            new IndexEntity(
                nextIndexId, content.dimensions(), content.measures(), List.of(), nextIndexId + 1);
        index = withLayouts(empty, entry.getValue());
        nextIndexId += IndexEntity.ID_STEP;
      }
      indexes.add(index);
    }
    indexes.sort(Comparator.comparingLong(IndexEntity::id));
    return new IndexPlan(indexes, nextIndexId);
  }

  private static IndexEntity withLayouts(IndexEntity index, Set<Shape> shapes) {
    Set<Shape> added = new LinkedHashSet<>(shapes);
    List<LayoutEntity> layouts = new ArrayList<>();
    for (LayoutEntity layout : index.layouts()) {
      if (added.remove(Shape.of(layout))) {
        layouts.add(layout);
      }
    }
    long next = index.nextLayoutId();
    for (Shape shape : added) {
      layouts.add(
          new LayoutEntity(next++, shape.dimensions(), shape.shardBy(), shape.partitionBy()));
    }
    return new IndexEntity(index.id(), index.dimensions(), index.measures(), layouts, next);
  }
}
