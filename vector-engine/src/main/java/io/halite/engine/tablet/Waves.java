package io.halite.engine.tablet;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.HaliteException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The rows that pass a scan's filters, in the order of its tablets. Those are read in waves of
 * growing size, each once the last one's rows are out, so a LIMIT or a slow reader stops the work.
 */
final class Waves implements Cursor<Batch> {
  private static final int FIRST_WAVE = 2;
  private static final int GROWTH = 4;
  private static final long WAVE_BYTES = 128 << 20;

  /** If more than one row in this many passes, receiving them costs as much as reading them. */
  private static final int SELECTIVE = 4;

  private final TabletScan scan;
  private final Servers.Job job;
  private final Queue<TabletResult> arrived =
      new PriorityQueue<>(Comparator.comparingInt(TabletResult::tablet));
  private Cursor<Batch> batches = () -> null;
  private @Nullable HaliteException failure;
  private int dispatched;
  private long nextWave = FIRST_WAVE;

  Waves(TabletScan scan) {
    this.scan = scan;
    job = scan.open();
  }

  /** Reads the first wave, and says whether the rest are worth sending to the servers. */
  boolean beginsSelectively() {
    long read = runWave().stream().mapToLong(Tablet::rows).sum();
    return dispatched == scan.tablets().size()
        || SELECTIVE * arrived.stream().mapToLong(TabletResult::rows).sum() <= read;
  }

  private List<Tablet> runWave() {
    int end = (int) Math.min(scan.tablets().size(), dispatched + nextWave);
    List<Tablet> wave = new ArrayList<>(scan.tablets().subList(dispatched, end));
    dispatched = end;
    job.dispatch(wave);
    wave.forEach(tablet -> arrived.add(job.next()));
    long bytesEach = 1 + arrived.stream().mapToLong(TabletResult::bytes).sum() / wave.size();
    long filling = Math.max(scan.servers().slots(scan.execution()), GROWTH * nextWave);
    nextWave = Math.max(1, Math.min(filling, WAVE_BYTES / bytesEach));
    return wave;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = batches.next();
    if (batch != null) {
      return batch;
    } else if (failure != null) {
      throw failure;
    } else if (arrived.isEmpty() && dispatched == scan.tablets().size()) {
      return null;
    } else if (arrived.isEmpty()) {
      runWave();
    }
    TabletResult result = arrived.remove();
    batches = scan.accept(result);
    failure = result.failure();
    return Batch.EMPTY;
  }

  @Override
  public void close() {
    job.close();
  }
}
