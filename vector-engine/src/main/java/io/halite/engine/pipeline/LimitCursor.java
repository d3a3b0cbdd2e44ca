package io.halite.engine.pipeline;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import org.jspecify.annotations.Nullable;

/** Skips some rows, yields some more, and closes its input as soon as it has them. */
final class LimitCursor implements Cursor<Batch> {
  private final Cursor<Batch> input;
  private long toSkip;
  private long toYield;

  LimitCursor(Cursor<Batch> input, long offset, long count) {
    this.input = input;
    toSkip = offset;
    toYield = count;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = toYield == 0 ? null : input.next();
    if (batch == null) {
      return null;
    }
    int from = (int) Math.min(toSkip, batch.size());
    int count = (int) Math.min(toYield, batch.size() - from);
    toSkip -= from;
    toYield -= count;
    if (toYield == 0) {
      input.close();
    }
    return batch.slice(from, from + count);
  }

  @Override
  public void close() {
    input.close();
  }
}
