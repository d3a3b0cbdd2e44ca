package io.halite.engine.tablet;

import io.halite.error.HaliteException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a server made of one tablet.
 *
 * @param batches each as {@code BatchCodec} writes it
 * @param rows how many those have
 * @param counts by the execution's counters
 * @param measures the rows and the nanoseconds of each step of the spine, and then of its scan
 * @param failure what came after the batches
 */
public record TabletResult(
    int tablet,
    List<byte[]> batches,
    long rows,
    long[] counts,
    long[] measures,
    @Nullable HaliteException failure)
    implements Serializable {
  public TabletResult withBatches(List<byte[]> others) {
    return new TabletResult(tablet, others, rows, counts, measures, failure);
  }

  public long bytes() {
    return batches.stream().mapToLong(batch -> batch.length).sum();
  }
}
