package io.halite.engine.pipeline;

import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SortPlansTest {
  @Test
  void sortsStablyAsTheReferenceDoes() {
    for (int seed = 0; seed < 120; seed++) {
      RandomTables random = new RandomTables(seed);
      Plans.check(
          seed, new Plan.Sort(table(random), keys(random, random.below(5)), Long.MAX_VALUE), true);
    }
  }

  @Test
  void ranksKeysThatShareTheirCodesTogether() {
    for (int seed = 0; seed < 30; seed++) {
      RandomTables random = new RandomTables(seed);
      Plan facts = random.table(List.of(DataType.INTEGER), 300, 3);
      Plan lookup = random.table(random.types(4), 3 + random.below(6), 3);
      Plan joined =
          new Plan.Join(
              Plan.JoinKind.INNER, facts, lookup, List.of(), List.of(), List.of(1, 2, 0, 3, 4));
      Plans.check(seed, new Plan.Sort(joined, keys(random, 5), Long.MAX_VALUE), true);
    }
  }

  @Test
  void keepsTheFirstRows() {
    for (int seed = 0; seed < 120; seed++) {
      RandomTables random = new RandomTables(seed);
      // Every column is a key, since SQL leaves ties open.
      Plans.check(seed, new Plan.Sort(table(random), keys(random, 5), random.below(30)), true);
    }
  }

  @Test
  void aLimitCountsInTheOrderOfItsInput() {
    for (int seed = 0; seed < 60; seed++) {
      RandomTables random = new RandomTables(seed);
      Plans.check(seed, new Plan.Limit(table(random), random.below(100), random.below(200)), true);
    }
  }

  private static Plan table(RandomTables random) {
    return random.table(
        random.types(5), random.pick(List.of(0, 1, 50, 700)), random.pick(List.of(2, 20, 500)));
  }

  private static List<SortKey> keys(RandomTables random, int count) {
    List<SortKey> keys = new ArrayList<>();
    for (int column = 0; column < count; column++) {
      keys.add(new SortKey(column, random.flip(), random.flip()));
    }
    return keys;
  }
}
