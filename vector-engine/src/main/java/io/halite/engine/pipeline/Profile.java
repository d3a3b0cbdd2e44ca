package io.halite.engine.pipeline;

import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows and time for each operator of one run, for EXPLAIN ANALYZE. Operators go by identity. */
public final class Profile {
  private record Totals(LongAdder rows, LongAdder nanos) {}

  private final Map<Plan, Totals> totals = Collections.synchronizedMap(new IdentityHashMap<>());

  /** The rows that the operator has yielded; none if it was skipped. */
  public long rows(Plan operator) {
    return totals(operator).rows.sum();
  }

  /** The time in the operator and its inputs. That spent streaming is summed over threads. */
  public long nanos(Plan operator) {
    return totals(operator).nanos.sum();
  }

  /** What was measured elsewhere. */
  public void add(Plan operator, long rows, long nanos) {
    totals(operator).rows.add(rows);
    totals(operator).nanos.add(nanos);
  }

  private Totals totals(Plan operator) {
    return totals.computeIfAbsent(operator, key -> new Totals(new LongAdder(), new LongAdder()));
  }

  Pipeline measure(Plan operator, Supplier<Pipeline> start) {
    Totals total = totals(operator);
    long began = System.nanoTime();
    Pipeline pipeline = start.get();
    total.nanos.add(System.nanoTime() - began);
    return pipeline.then(() -> input -> new Measured(input, total));
  }

  private record Measured(Cursor<Batch> input, Totals total) implements Cursor<Batch> {
    @Override
    public @Nullable Batch next() {
      long began = System.nanoTime();
      Batch batch = input.next();
      total.nanos.add(System.nanoTime() - began);
      total.rows.add(batch == null ? 0 : batch.size());
      return batch;
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
