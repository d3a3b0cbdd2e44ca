package io.halite.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.engine.spill.HashPartitioner;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HashPartitionerTest {
  @Test
  void everyKindOfVectorHashesAsItsBoxedValuesDo() {
    for (int seed = 0; seed < 20; seed++) {
      Plan table = new RandomTables(seed).table(RandomTables.TYPES, 400, 12);
      for (Batch batch : Plans.stream(table, Execution.singleThreaded())) {
        Vector[] boxed =
            Arrays.stream(batch.columns()).map(HashPartitionerTest::boxed).toArray(Vector[]::new);
        assertThat(HashPartitioner.hashes(batch.columns(), batch.size(), seed))
            .isEqualTo(HashPartitioner.hashes(boxed, batch.size(), seed));
      }
    }
  }

  private static Vector boxed(Vector values) {
    return new ObjectVector(
        IntStream.range(0, values.size()).mapToObj(values::get).toArray(), values.size());
  }
}
