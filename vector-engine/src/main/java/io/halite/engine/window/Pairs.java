package io.halite.engine.window;

import java.util.Arrays;
import java.util.List;

/** A growing list of what to add to which group, so that it can be added a vector at a time. */
final class Pairs {
  private int[] sources = new int[8];
  private int[] groups = new int[8];
  private int size;

  /** The list for a level of a tree, made if it is absent. */
  static Pairs at(List<Pairs> levels, int level) {
    while (levels.size() <= level) {
      levels.add(new Pairs());
    }
    return levels.get(level);
  }

  void add(int source, int group) {
    if (size == sources.length) {
      sources = Arrays.copyOf(sources, 2 * size);
      groups = Arrays.copyOf(groups, 2 * size);
    }
    sources[size] = source;
    groups[size++] = group;
  }

  int[] sources() {
    return sources;
  }

  int[] groups() {
    return groups;
  }

  int size() {
    return size;
  }
}
