package io.halite.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CuboidsTest {
  @Test
  void agreesWithTryingEverySet() {
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      int size = 1 + random.nextInt(9);
      List<Integer> mandatory = pick(random, size, random.nextInt(3));
      List<List<Integer>> hierarchies = rules(random, size);
      List<List<Integer>> joints = rules(random, size);
      int cap = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(3);

      List<BitSet> expected = bruteForce(size, mandatory, hierarchies, joints, cap);
      Cuboids cuboids = new Cuboids(size, mandatory, hierarchies, joints, cap, 4096);
      assertThat(cuboids.list()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(cuboids.count()).as("seed %d", seed).isEqualTo(expected.size());
    }
  }

  private static List<BitSet> bruteForce(
      int size,
      List<Integer> mandatory,
      List<List<Integer>> hierarchies,
      List<List<Integer>> joints,
      int cap) {
    List<Integer> allowed = new ArrayList<>();
    for (int candidate = 0; candidate < 1 << size; candidate++) {
      int set = candidate;
      if ((set & mask(mandatory)) == mask(mandatory)
          && joints.stream().allMatch(j -> (set & mask(j)) == 0 || (set & mask(j)) == mask(j))
          && hierarchies.stream()
              .allMatch(
                  h -> (set & mask(h)) == mask(h.subList(0, Integer.bitCount(set & mask(h)))))) {
        allowed.add(set);
      }
    }
    int always = allowed.stream().reduce(-1, (a, b) -> a & b);
    List<Integer> units = new ArrayList<>();
    List<List<Integer>> ties = new ArrayList<>(hierarchies);
    ties.addAll(joints);
    IntStream.range(0, size).forEach(dimension -> ties.add(List.of(dimension)));
    for (List<Integer> tie : ties) {
      int optional = mask(tie) & ~always;
      int unit = units.stream().filter(u -> (u & optional) != 0).reduce(optional, (a, b) -> a | b);
      units.removeIf(u -> (u & optional) != 0);
      units.add(unit);
    }
    return allowed.stream()
        .filter(set -> set != 0 && units.stream().filter(u -> (u & set) != 0).count() <= cap)
        .map(set -> BitSet.valueOf(new long[] {set}))
        .toList();
  }

  private static int mask(List<Integer> dimensions) {
    return dimensions.stream().mapToInt(dimension -> 1 << dimension).sum();
  }

  private static List<List<Integer>> rules(Random random, int size) {
    return IntStream.range(0, random.nextInt(3))
        .mapToObj(i -> pick(random, size, 1 + random.nextInt(3)))
        .toList();
  }

  private static List<Integer> pick(Random random, int size, int count) {
    List<Integer> all = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(all, random);
    return all.subList(0, Math.min(size, count));
  }
}
