package io.halite.model;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The sets of dimensions that an aggregation group allows, as positions in its {@code includes}.
 *
 * <p>Every rule says that one dimension needs another: a level of a hierarchy needs the one above,
 * and the members of a joint need each other. Optional dimensions that rules tie together form a
 * unit, which counts as one against the cap. Units are independent, so the sets can be counted
 * without being listed.
 */
public final class Cuboids {
  private final List<List<Integer>> needs = new ArrayList<>();
  private final List<List<Integer>> neighbours = new ArrayList<>();
  private final BitSet mandatory = new BitSet();

  /** For each unit, the non-empty parts of it that an index may hold. */
  private final List<List<BitSet>> units = new ArrayList<>();

  private final int cap;
  private boolean truncated;

  /** A unit with more than {@code limit} parts is not listed in full: see {@link #isExact}. */
  public Cuboids(
      int size,
      List<Integer> mandatory,
      List<List<Integer>> hierarchies,
      List<List<Integer>> joints,
      int cap,
      int limit) {
    for (int i = 0; i < size; i++) {
      needs.add(new ArrayList<>());
      neighbours.add(new ArrayList<>());
    }
    for (List<Integer> levels : hierarchies) {
      for (int i = 1; i < levels.size(); i++) {
        addNeed(levels.get(i), levels.get(i - 1));
      }
    }
    for (List<Integer> members : joints) {
      for (int i = 0; i < members.size(); i++) {
        addNeed(members.get(i), members.get((i + 1) % members.size()));
      }
    }
    mandatory.forEach(dimension -> this.mandatory.or(reach(dimension, needs)));
    BitSet placed = (BitSet) this.mandatory.clone();
    for (int i = placed.nextClearBit(0); i < size; i = placed.nextClearBit(i)) {
      BitSet unit = reach(i, neighbours);
      placed.or(unit);
      units.add(parts(unit, limit));
    }
    this.cap = Math.min(cap, units.size());
  }

  /** How many sets there are; a lower bound unless {@link #isExact}. */
  public BigInteger count() {
    BigInteger[] byUnitsUsed = new BigInteger[cap + 1];
    Arrays.fill(byUnitsUsed, BigInteger.ZERO);
    byUnitsUsed[0] = BigInteger.ONE;
    for (List<BitSet> unit : units) {
      BigInteger choices = BigInteger.valueOf(unit.size());
      for (int used = cap; used > 0; used--) {
        byUnitsUsed[used] = byUnitsUsed[used].add(byUnitsUsed[used - 1].multiply(choices));
      }
    }
    BigInteger empty = mandatory.isEmpty() ? BigInteger.ONE : BigInteger.ZERO;
    return Arrays.stream(byUnitsUsed).reduce(empty.negate(), BigInteger::add);
  }

  boolean isExact() {
    return !truncated;
  }

  /** The sets, layer by layer from the bottom: each layer uses one more unit than the last. */
  public List<BitSet> list() {
    record Partial(BitSet dimensions, int nextUnit) {}
    List<BitSet> all = new ArrayList<>();
    if (!mandatory.isEmpty()) {
      all.add(mandatory);
    }
    List<Partial> layer = List.of(new Partial(mandatory, 0));
    for (int used = 0; used < cap; used++) {
      List<Partial> above = new ArrayList<>();
      for (Partial below : layer) {
        for (int unit = below.nextUnit(); unit < units.size(); unit++) {
          for (BitSet part : units.get(unit)) {
            BitSet dimensions = union(below.dimensions(), part);
            above.add(new Partial(dimensions, unit + 1));
            all.add(dimensions);
          }
        }
      }
      layer = above;
    }
    return all;
  }

  private void addNeed(int dimension, int needed) {
    needs.get(dimension).add(needed);
    neighbours.get(dimension).add(needed);
    neighbours.get(needed).add(dimension);
  }

  /** The optional dimensions that edges lead to from one, itself included. */
  private BitSet reach(int start, List<List<Integer>> edges) {
    BitSet seen = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      int dimension = open.pop();
      if (!seen.get(dimension) && !mandatory.get(dimension)) {
        seen.set(dimension);
        open.addAll(edges.get(dimension));
      }
    }
    return seen;
  }

  /** Every union of a unit's dimensions with all that they need. */
  private List<BitSet> parts(BitSet unit, int limit) {
    List<BitSet> smallest = unit.stream().mapToObj(i -> reach(i, needs)).distinct().toList();
    List<BitSet> parts = new ArrayList<>(smallest);
    Set<BitSet> seen = new HashSet<>(smallest);
    for (int i = 0; i < parts.size(); i++) {
      if (parts.size() > limit) {
        truncated = true;
        break;
      }
      for (BitSet addition : smallest) {
        BitSet larger = union(parts.get(i), addition);
        if (seen.add(larger)) {
          parts.add(larger);
        }
      }
    }
    return parts;
  }

  private static BitSet union(BitSet left, BitSet right) {
    BitSet both = (BitSet) left.clone();
    both.or(right);
    return both;
  }
}
