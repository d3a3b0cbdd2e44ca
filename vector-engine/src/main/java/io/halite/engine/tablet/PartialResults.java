package io.halite.engine.tablet;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The partial results of a scan's tablets, as they come in, until there are enough. */
final class PartialResults implements Cursor<Batch> {
  private final TabletScan scan;
  private final Quorum quorum;
  private final IntConsumer whenMet;
  private Servers.@Nullable Job job;
  private Cursor<Batch> batches = () -> null;
  private boolean met;

  /** {@code whenMet} is told the tree's depth. Nothing starts before the first batch is wanted. */
  PartialResults(TabletScan scan, Quorum quorum, IntConsumer whenMet) {
    this.scan = scan;
    this.quorum = quorum;
    this.whenMet = whenMet;
  }

  @Override
  public @Nullable Batch next() {
    if (job == null) {
      job = scan.open();
      // In the order of the files, it would always be the newest that is left out.
      List<Tablet> order = new ArrayList<>(scan.tablets());
      Collections.shuffle(order, new Random(order.size()));
      job.dispatch(order);
    }
    Batch batch = batches.next();
    if (batch != null || met) {
      return batch;
    }
    met = quorum.isMet();
    if (met) {
      batches = job.merge(quorum.counted());
      whenMet.accept(job.depth());
    } else {
      TabletResult result = job.next();
      if (result.failure() != null) {
        throw result.failure();
      }
      quorum.add(result.tablet());
      batches = scan.accept(result);
    }
    return Batch.EMPTY;
  }

  @Override
  public void close() {
    if (job != null) {
      job.close();
    }
  }
}
