package io.halite.model;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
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

  /** A layout's id until it is given one, so that equal layouts are equal. */
  static final long NO_ID = 0;

  private final Map<Content, Set<LayoutEntity>> wanted = new LinkedHashMap<>();

  /**
   * What asked for a layout.
   *
   * @param entry a position in the definition's {@code indexes}, or -1 for a group or the base
   *     index
   */
  record Origin(int entry, boolean advised) {
    static final Origin GENERATED = new Origin(-1, false);
  }

  private record Asked(LayoutEntity shape, List<Integer> measures) {}

  private final SetMultimap<Asked, Origin> origins = HashMultimap.create();

  Set<Origin> originsOf(IndexEntity index, LayoutEntity layout) {
    return origins.get(new Asked(layout.withId(NO_ID), index.measures()));
  }

  /** Asks for a layout. The measures are in ascending order. */
  void add(LayoutEntity layout, List<Integer> measures, Origin origin) {
    origins.put(new Asked(layout, measures), origin);
    wanted
        .computeIfAbsent(
            new Content(layout.dimensions().stream().sorted().toList(), measures),
            content -> new LinkedHashSet<>())
        .add(layout);
  }

  /** Leaves out every aggregate index whose dimensions are exactly one of these sets. */
  void remove(Set<Set<Integer>> excluded) {
    if (!excluded.isEmpty()) {
      wanted
          .keySet()
          .removeIf(
              content ->
                  !content.measures().isEmpty()
                      && excluded.contains(Set.copyOf(content.dimensions())));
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
    for (Map.Entry<Content, Set<LayoutEntity>> entry : wanted.entrySet()) {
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
    List<Long> advised = new ArrayList<>();
    for (IndexEntity index : indexes) {
      for (LayoutEntity layout : index.layouts()) {
        if (originsOf(index, layout).stream().allMatch(Origin::advised)) {
          advised.add(layout.id());
        }
      }
    }
    return new IndexPlan(indexes, nextIndexId, advised);
  }

  private static IndexEntity withLayouts(IndexEntity index, Set<LayoutEntity> shapes) {
    Set<LayoutEntity> added = new LinkedHashSet<>(shapes);
    List<LayoutEntity> layouts = new ArrayList<>();
    for (LayoutEntity layout : index.layouts()) {
      if (added.remove(layout.withId(NO_ID))) {
        layouts.add(layout);
      }
    }
    long next = index.nextLayoutId();
    for (LayoutEntity shape : added) {
      layouts.add(shape.withId(next++));
    }
    return new IndexEntity(index.id(), index.dimensions(), index.measures(), layouts, next);
  }
}
