package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.halite.engine.expr.ValueSet;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The indexes worth weighing for one host: one for each want, and one for each cluster of like
 * wants, up to the one that serves them all. Each also comes with the dimensions and measures that
 * cost it little.
 */
final class Proposals {
  /** Beyond this many of the costliest, a want is served only by what is proposed for others. */
  private static final int MOST_SEEDS = 400;

  private static final int NEIGHBOURS = 200;

  /** Fewer shapes than this are no sign that queries vary. */
  private static final int LEAST_SHAPES = 3;

  /** At least this share of the queries to come is taken to have a shape that was not seen. */
  private static final double LEAST_NOVELTY = 0.05;

  private static final double APPEAL_OF_DIMENSIONS = 1.2;
  private static final double APPEAL_OF_MEASURES = 1.4;

  private final Host host;
  private final List<Want> wants;
  private final Site site;
  private final ToDoubleFunction<Integer> distinct;

  /** The slots that cubes need, each with the wants that need just those. */
  private final Map<BitSet, List<Want>> footprints = new LinkedHashMap<>();

  /** What is worth adding to a cube where that costs little. */
  private final BitSet wanted = new BitSet();

  private final List<BitSet> clusters = new ArrayList<>();

  Proposals(Host host, List<Want> wants, Site site) {
    this.host = host;
    this.wants = wants;
    this.site = site;
    distinct = dimension -> (double) host.sizes().distinct(List.of(dimension));
    List<Want> costliest = new ArrayList<>(wants);
    costliest.sort(Comparator.comparingDouble(want -> -want.weight * want.sourceCost));
    for (Want want : costliest) {
      BitSet slots =
          want.ofCube == null ? null : want.footprint(want.ofCube, Want.GENERALITY, distinct);
      if (slots != null && (footprints.size() < MOST_SEEDS || footprints.containsKey(slots))) {
        footprints.computeIfAbsent(slots, absent -> new ArrayList<>()).add(want);
        wanted.or(slots);
      }
    }
    // Every dimension determines one that has a single value, which most cubes have no use for.
    for (int dimension : host.dimensions(wanted)) {
      long uses = footprints.keySet().stream().filter(slots -> slots.get(dimension)).count();
      wanted.set(dimension, distinct.applyAsDouble(dimension) > 1 || uses * 4 > footprints.size());
    }
    clusters.addAll(clusters(List.copyOf(footprints.keySet())));
  }

  /** The unions of the most alike, then of those, and so on. There are fewer than of the sets. */
  private static List<BitSet> clusters(List<BitSet> sets) {
    List<BitSet> all = new ArrayList<>();
    List<BitSet> level = new ArrayList<>(sets);
    while (level.size() > 1) {
      List<BitSet> next = new ArrayList<>();
      while (level.size() > 1) {
        BitSet one = level.remove(0);
        BitSet nearest =
            Collections.max(level, Comparator.comparingDouble(other -> likeness(one, other)));
        level.remove(nearest);
        next.add(union(one, nearest));
      }
      all.addAll(next);
      level.addAll(next);
    }
    return all;
  }

  private static double likeness(BitSet one, BitSet other) {
    return (one.cardinality() + other.cardinality() + 1.0) / (union(one, other).cardinality() + 1);
  }

  private static BitSet union(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.or(other);
    return both;
  }

  /** For the queries that were seen. */
  List<Proposal> forSeen() {
    Map<BitSet, Double> cubes = new LinkedHashMap<>();
    for (BitSet slots : Lists.concat(List.copyOf(footprints.keySet()), clusters)) {
      BitSet closed = host.closure(slots, wanted);
      cubes.merge(slots, 1.0, Math::max);
      cubes.merge(closed, APPEAL_OF_DIMENSIONS, Math::max);
      cubes.merge(withMeasures(closed), APPEAL_OF_MEASURES, Math::max);
    }
    for (List<Want> same : footprints.values()) {
      Want want = same.get(0);
      // Where the budget has no room for a column, it may have for the query's own expression of
      // it.
      cubes.putIfAbsent(
          want.footprint(requireNonNull(want.ofCube), 1, distinct), 1 / Want.GENERALITY);
    }
    List<Proposal> proposals = new ArrayList<>();
    cubes.forEach((slots, appeal) -> addCube(slots, wants, appeal, proposals));
    // A layout in the order of one want, where those that share its dimensions filter by others.
    footprints.forEach(
        (slots, same) ->
            same.stream()
                .collect(
                    Collectors.groupingBy(
                        want -> want.filters.keySet(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(alike -> addCube(slots, alike, 1, proposals)));
    addLookups(proposals);
    return proposals;
  }

  private BitSet withMeasures(BitSet slots) {
    BitSet cheap = host.cheapMeasures();
    cheap.and(wanted);
    return union(slots, cheap);
  }

  private void addCube(BitSet slots, List<Want> among, double appeal, List<Proposal> proposals) {
    if (!host.excludes(host.dimensions(slots))) {
      LayoutProposal unordered =
          LayoutProposal.cube(host, slots, List.of(), dimension -> 0, appeal);
      List<Want> served = Lists.filter(among, unordered::covers);
      proposals.add(LayoutProposal.cube(host, slots, served, distinct, appeal).withLookups(served));
    }
  }

  private void addLookups(List<Proposal> proposals) {
    Set<Integer> keys = new TreeSet<>();
    Map<Want, BitSet> details = new LinkedHashMap<>();
    for (Want want : wants) {
      keys.addAll(Maps.filterValues(want.filters, ValueSet::isPoints).keySet());
      if (want.ofCube == null && want.ofTable != null && details.size() < MOST_SEEDS) {
        details.put(want, want.footprint(want.ofTable, Want.GENERALITY, dimension -> 1));
      }
    }
    keys.forEach(
        key -> Optional.ofNullable(BloomProposal.of(host, key, site)).ifPresent(proposals::add));
    BitSet all = details.values().stream().reduce(new BitSet(), Proposals::union);
    Set<LayoutEntity> seen = new HashSet<>();
    details.forEach(
        (want, own) -> {
          for (BitSet columns : List.of(own, all)) {
            LayoutProposal table = LayoutProposal.table(want, columns, distinct);
            if (table != null && seen.add(table.layout)) {
              proposals.add(table.withLookups(Lists.filter(wants, table::covers)));
            }
          }
        });
  }

  /**
   * Queries that were not seen but are likely: a seen one with a dimension or the measures of
   * another, or with all of it. Together they weigh as much as the shapes that were seen only once,
   * which is the usual estimate of how many are still to come.
   */
  List<Want> neighbours() {
    List<BitSet> seen = List.copyOf(footprints.keySet());
    List<Want> neighbours = new ArrayList<>();
    double total = wants.stream().mapToDouble(want -> want.weight).sum();
    long once =
        footprints.values().stream()
            .filter(same -> same.size() == 1 && same.get(0).weight == 1)
            .count();
    double weight = Math.max(LEAST_NOVELTY * total, (double) once) / NEIGHBOURS;
    Random random = new Random(0);
    for (int i = 0; i < NEIGHBOURS && seen.size() >= LEAST_SHAPES; i++) {
      BitSet near = seen.get(random.nextInt(seen.size()));
      BitSet other = seen.get(random.nextInt(seen.size()));
      BitSet slots = union(near, other);
      List<Integer> added = Lists.filter(host.dimensions(other), dimension -> !near.get(dimension));
      Collections.shuffle(added, random);
      added.stream().skip(List.of(0, 1, 1, added.size()).get(i % 4)).forEach(slots::clear);
      neighbours.add(
          new Want(
              requireNonNull(footprints.get(near)).get(0),
              requireNonNull(footprints.get(other)).get(0),
              slots,
              weight));
    }
    return neighbours;
  }

  /** Generous cubes of at most so many rows. */
  List<Proposal> forNeighbours(List<Want> neighbours, double mostRows) {
    Set<BitSet> cubes = new LinkedHashSet<>();
    List<BitSet> theirs =
        Lists.map(neighbours, want -> want.footprint(requireNonNull(want.ofCube), 1, distinct));
    for (BitSet slots : Lists.concat(clusters, Lists.concat(theirs, clusters(theirs)))) {
      if ((double) host.sizes().rows(host.dimensions(slots)) <= mostRows) {
        cubes.add(withMeasures(host.closure(slots, wanted)));
      }
    }
    List<Proposal> proposals = new ArrayList<>();
    cubes.forEach(slots -> addCube(slots, Lists.concat(wants, neighbours), 1, proposals));
    return proposals;
  }
}
