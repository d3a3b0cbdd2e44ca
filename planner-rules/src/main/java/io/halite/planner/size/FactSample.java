package io.halite.planner.size;

import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of a {@link SampledSource}, in memory.
 *
 * @param coverage the share of the table's rows that it was drawn from, each at {@code rate}
 */
record FactSample(
    List<DataType> types, Map<Integer, Vector> columns, double rate, double coverage) {

  /** A sample with the wanted columns, for which only those that {@code known} lacks are read. */
  static FactSample with(
      BitSet wanted,
      @Nullable FactSample known,
      Source table,
      double rate,
      double depth,
      Execution execution) {
    if (known != null && known.rate != rate) {
      return with(wanted, null, table, rate, depth, execution);
    }
    Map<Integer, Vector> columns = new HashMap<>(known == null ? Map.of() : known.columns);
    List<Integer> missing = wanted.stream().filter(c -> !columns.containsKey(c)).boxed().toList();
    if (known != null && missing.isEmpty()) {
      return known;
    }
    SampledSource source = new SampledSource(table, rate, depth);
    List<DataType> types = source.types();
    List<Integer> read = Lists.concat(missing, List.of(types.size() - 1));
    List<VectorBuilder> builders = Lists.map(read, c -> new VectorBuilder(types.get(c), 0));
    PlanRunner.forEach(
        new Plan.Scan(source, read, List.of()),
        execution,
        batch -> {
          for (int i = 0; i < read.size(); i++) {
            builders.get(i).addAll(batch.column(i));
          }
        });
    for (int i = 0; i < read.size(); i++) {
      columns.put(read.get(i), builders.get(i).build());
    }
    FactSample sample = new FactSample(types, columns, rate, source.coverage());
    // A text file may be cut into other splits under other settings.
    return known != null && !known.hasRowsOf(sample)
        ? with(wanted, null, table, rate, depth, execution)
        : sample;
  }

  int size() {
    return ranks().size();
  }

  /** Numbered as the table's columns are, with NULL in those that were not read. */
  Source source() {
    Vector[] all = new Vector[types.size()];
    Arrays.setAll(
        all, c -> columns.getOrDefault(c, VectorBuilder.constant(types.get(c), null, size())));
    return new MemorySource(types, List.of(new Batch(all, size())));
  }

  private LongVector ranks() {
    return (LongVector) Objects.requireNonNull(columns.get(types.size() - 1));
  }

  private boolean hasRowsOf(FactSample other) {
    return Arrays.equals(ranks().values(), 0, size(), other.ranks().values(), 0, other.size());
  }
}
