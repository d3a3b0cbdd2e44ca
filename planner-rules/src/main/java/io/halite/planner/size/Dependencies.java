package io.halite.planner.size;

import io.halite.model.DataModel;
import io.halite.planner.logical.Lists;
import io.halite.planner.size.BuildEstimate.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Finds dimensions that depend on each other, where saying so would spare the model layouts. */
final class Dependencies {
  /** Two dimensions go together if they have at most this many pairs for each value of either. */
  private static final double TOGETHER = 1.1;

  private record Shape(Set<Integer> dimensions, List<Integer> measures) {}

  private final DataModel model;
  private final ModelSizes sizes;
  private final List<Layout> layouts;
  private final Set<Shape> shapes = new HashSet<>();

  Dependencies(DataModel model, ModelSizes sizes, List<Layout> all) {
    this.model = model;
    this.sizes = sizes;
    layouts = Lists.filter(all, layout -> !layout.index().isTable());
    for (Layout layout : layouts) {
      shapes.add(new Shape(Set.copyOf(layout.index().dimensions()), layout.index().measures()));
    }
  }

  /** No dimension is in two joints or two hierarchies, so that all can be declared at once. */
  List<Note> notes() {
    List<Integer> finestFirst =
        layouts.stream()
            .flatMap(layout -> layout.index().dimensions().stream())
            .distinct()
            .filter(dimension -> values(dimension) > 1)
            .sorted(Comparator.comparingLong(this::values).reversed())
            .toList();
    List<Note> notes = new ArrayList<>();
    List<Integer> free = new ArrayList<>(finestFirst);
    for (Integer first : finestFirst) {
      if (free.contains(first)) {
        List<Integer> joint =
            Lists.filter(free, other -> other.equals(first) || isJoint(first, other));
        if (joint.size() > 1) {
          free.removeAll(joint);
          notes.add(joint(joint));
        }
      }
    }
    while (!free.isEmpty()) {
      List<Integer> levels = new ArrayList<>(List.of(free.remove(0)));
      for (Integer other : List.copyOf(free)) {
        if (sizes.determines(levels.get(0), other) && areRedundant(other, levels.get(0))) {
          levels.add(0, other);
          free.remove(other);
        }
      }
      if (levels.size() > 1) {
        notes.add(hierarchy(levels));
      }
    }
    return notes;
  }

  private boolean isJoint(int one, int other) {
    double most = TOGETHER * Math.min(values(one), values(other));
    return Math.max(values(one), values(other)) <= most
        && (areRedundant(one, other) || areRedundant(other, one))
        && sizes.distinct(List.of(one, other)) <= most;
  }

  /** Whether some index of the one dimension stands both with the other and without it. */
  private boolean areRedundant(int optional, int dimension) {
    return !spared(own -> own.contains(dimension) ? List.of(optional) : List.of()).isEmpty();
  }

  private Note joint(List<Integer> joint) {
    return note(
        Note.Kind.JOINT,
        joint,
        spared(own -> joint.stream().anyMatch(own::contains) ? joint : List.of()),
        "These have about as many values together as each has alone: as a joint");
  }

  private Note hierarchy(List<Integer> levels) {
    return note(
        Note.Kind.HIERARCHY,
        levels,
        spared(
            own -> levels.subList(0, 1 + own.stream().mapToInt(levels::indexOf).max().orElse(-1))),
        "Each of these determines those before it: as a hierarchy");
  }

  /** The layouts that lack some dimensions that a rule implies, and have a twin with them. */
  private List<Layout> spared(Function<List<Integer>, List<Integer>> implied) {
    return Lists.filter(
        layouts,
        layout -> {
          List<Integer> own = layout.index().dimensions();
          List<Integer> more = implied.apply(own);
          return !own.containsAll(more)
              && shapes.contains(
                  new Shape(Set.copyOf(Lists.concat(own, more)), layout.index().measures()));
        });
  }

  private Note note(Note.Kind kind, List<Integer> dimensions, List<Layout> spared, String finding) {
    Size size = BuildEstimate.sum(spared);
    return new Note(
        kind,
        Lists.map(dimensions, id -> model.dimension(id).name()),
        size.rows(),
        size.bytes(),
        finding + " they would spare " + Note.count(spared.size(), "layout"));
  }

  private long values(int dimension) {
    return sizes.distinct(List.of(dimension));
  }
}
