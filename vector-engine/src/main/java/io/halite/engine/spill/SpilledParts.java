package io.halite.engine.spill;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Rows on disk, in parts by the hash of their keys. A part that is too large is dealt again. */
public final class SpilledParts {
  /** Rows that are still together after this many deals have, in all likelihood, one key. */
  public static final int MAX_LEVELS = 7;

  private static final int FIRST_PARTS = 128;
  private static final int LATER_PARTS = 16;

  private static final long MIN_BUFFER_BYTES = 512 << 10;
  private static final long MAX_BUFFER_BYTES = 16 << 20;

  /** A writer gathers this much before it deals, so that no part gets only a few rows. */
  private final long bufferBytes;

  private final List<DataType> types;
  private final int level;
  private final List<Rows> parts = new ArrayList<>();

  /** The level is how often these rows have been dealt before. */
  public SpilledParts(List<DataType> types, int level, Execution execution) {
    this.types = types;
    this.level = level;
    long share = execution.pool().heapLimit() / 16 / execution.threads();
    bufferBytes = Math.max(MIN_BUFFER_BYTES, Math.min(MAX_BUFFER_BYTES, share));
    while (parts.size() < (level == 0 ? FIRST_PARTS : LATER_PARTS)) {
      parts.add(Rows.onDisk(execution));
    }
  }

  /** Complete once every writer has finished. */
  public List<Rows> parts() {
    return parts;
  }

  /** For one thread, given the keys of a batch. */
  public BatchSink newWriter(Function<Batch, Vector[]> keys) {
    return new BatchSink() {
      private final List<Batch> buffer = new ArrayList<>();
      private long bytes;

      @Override
      public void add(Batch batch) {
        buffer.add(batch);
        bytes += Footprint.of(batch);
        if (bytes >= bufferBytes) {
          finish();
        }
      }

      @Override
      public void finish() {
        if (!buffer.isEmpty()) {
          Batch all = Batches.concat(types, buffer);
          buffer.clear();
          bytes = 0;
          SmallerBatches.forEach(all, this::deal);
        }
      }

      private void deal(Batch rows) {
        Batch[] dealt = HashPartitioner.deal(rows, keys.apply(rows), parts.size(), level);
        for (int part = 0; part < dealt.length; part++) {
          parts.get(part).add(dealt[part]);
        }
      }
    };
  }
}
