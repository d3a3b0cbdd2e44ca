package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * One thread's rows on their way to several runs. All the runs' tables together overflow the
 * processor's caches, so each is given the rows of many batches in turn.
 */
final class Backlog {
  /** Holding more costs the garbage collector more than it saves. */
  private static final long BYTES_PER_BATCH_ROW = 512;

  private final Flattening.Pipeline pipeline;
  private final long limit;
  private final Reservation memory;
  private final Map<OpenRun, List<Batch>> waiting = new LinkedHashMap<>();
  private long bytes;
  private Batch latest = Batch.EMPTY;

  Backlog(Flattening.Pipeline pipeline, Execution execution) {
    this.pipeline = pipeline;
    limit = BYTES_PER_BATCH_ROW * execution.batchSize();
    memory = execution.newReservation();
  }

  void add(RoutedRows rows, IntFunction<OpenRun> runOfRoute) {
    rows.split(
        (batch, route) ->
            waiting.computeIfAbsent(runOfRoute.apply(route), run -> new ArrayList<>()).add(batch));
    for (Vector column : rows.batch().columns()) {
      bytes += Footprint.withoutDictionary(column);
    }
    bytes += leftBehind(rows.batch());
    latest = rows.batch();
    if (waiting.size() == 1 || bytes > limit || !memory.tryKeep(bytes)) {
      flush();
    }
  }

  void flush() {
    waiting.forEach((run, batches) -> run.add(pipeline, batches));
    waiting.clear();
    bytes = 0;
    latest = Batch.EMPTY;
    memory.close();
  }

  /** The bytes of the dictionaries that only waiting rows keep, such as an ended row group's. */
  @SuppressWarnings("ReferenceEquality") // One that is still in use is the very same object.
  private long leftBehind(Batch next) {
    long kept = 0;
    for (int i = 0; i < latest.columns().length; i++) {
      if (latest.column(i) instanceof DictionaryVector old
          && !(next.column(i) instanceof DictionaryVector now
              && now.dictionary() == old.dictionary())) {
        kept += Footprint.sampled(old.dictionary());
      }
    }
    return kept;
  }
}
