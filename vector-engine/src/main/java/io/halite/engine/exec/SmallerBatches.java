package io.halite.engine.exec;

import io.halite.engine.expr.kernel.OversizedBatch;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a function to each batch, or to a slice at a time if its results are too large. */
public final class SmallerBatches implements Cursor<Batch> {
  private final Cursor<Batch> input;
  private final UnaryOperator<Batch> function;
  private Batch batch = Batch.EMPTY;
  private int position;
  private int step;

  SmallerBatches(Cursor<Batch> input, UnaryOperator<Batch> function) {
    this.input = input;
    this.function = function;
  }

  /** Gives an action the batch, or slices of it. The action must do nothing if it refuses one. */
  public static void forEach(Batch batch, Consumer<Batch> action) {
    try {
      action.accept(batch);
    } catch (OversizedBatch refused) {
      int step = refused.rowsThatFit();
      for (int from = 0; from < batch.size(); from += step) {
        forEach(batch.slice(from, Math.min(batch.size(), from + step)), action);
      }
    }
  }

  /** Fills {@code numbers} for all the rows, given a way to fill an array for some of them. */
  public static void number(
      List<Batch> batches, BiConsumer<Batch, int[]> numbering, int[] numbers) {
    IntBuffer all = IntBuffer.wrap(numbers);
    for (Batch batch : batches) {
      forEach(
          batch,
          rows -> {
            int[] part = new int[rows.size()];
            numbering.accept(rows, part);
            all.put(part);
          });
    }
  }

  @Override
  public @Nullable Batch next() {
    if (position == batch.size()) {
      Batch read = input.next();
      if (read == null || read.size() == 0) {
        return read;
      }
      batch = read;
      position = 0;
      step = read.size();
    }
    int end = Math.min(batch.size(), position + step);
    try {
      Batch result = function.apply(batch.slice(position, end));
      position = end;
      return result;
    } catch (OversizedBatch refused) {
      step = refused.rowsThatFit();
      return Batch.EMPTY;
    }
  }

  @Override
  public void close() {
    input.close();
  }
}
