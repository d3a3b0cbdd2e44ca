package io.halite.planner.size;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are each drawn by themselves with one probability, so the order of the files does not
 * show. The same files always give the same rows. One scan may use it.
 *
 * <p>Two columns follow the table's: the number of the row's split, and its rank. Ranks are uniform
 * below {@link #RANKS}, so the rows below any rank are a smaller sample. A rank is odd in the later
 * half of what is read of a split.
 */
final class SampledSource implements Source {
  static final long RANKS = 1L << 62;

  private static final long serialVersionUID = 1;

  /** No split is cut shorter, since opening it costs more than these rows. */
  private static final long LEAST_ROWS = 1024;

  private final Source table;
  private final double rate;
  private final double depth;
  private final int width;
  private final LongAdder rowsRead = new LongAdder();
  private final LongAdder rowsLeft = new LongAdder();

  /** {@code depth} is the share of each split's rows to draw from. */
  SampledSource(Source table, double rate, double depth) {
    this.table = table;
    this.rate = rate;
    this.depth = depth;
    width = table.types().size();
  }

  /** After the scan: the share of the table's rows that it went through. */
  double coverage() {
    long left = rowsLeft.sum();
    return left == 0 ? 1 : rowsRead.doubleValue() / (rowsRead.sum() + left);
  }

  @Override
  public List<DataType> types() {
    return Lists.concat(table.types(), List.of(DataType.BIGINT, DataType.BIGINT));
  }

  /** It passes on no constraint, since skipped rows would change which others are drawn. */
  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<Split> splits = new ArrayList<>();
    for (Split split : table.splits(Lists.filter(columns, c -> c < width), Map.of(), execution)) {
      long number = splits.size();
      splits.add(
          new Split() {
            @Override
            public long estimatedRows() {
              return split.estimatedRows();
            }

            @Override
            public Cursor<Chunk> open() {
              return new Draw(split, number);
            }
          });
    }
    return splits;
  }

  private final class Draw implements Cursor<Chunk> {
    private final Cursor<? extends Chunk> chunks;
    private final long number;
    private final long expectedRows;
    private final long limit;
    private final SplittableRandom random;
    private final double logOfMiss = Math.log1p(-rate);
    private long position;
    private long nextDrawn;

    Draw(Split split, long number) {
      this.number = number;
      expectedRows = split.estimatedRows();
      limit = depth < 1 ? Math.max(LEAST_ROWS, (long) (depth * expectedRows)) : Long.MAX_VALUE;
      random = new SplittableRandom(number);
      nextDrawn = gap();
      chunks = split.open();
    }

    @Override
    public @Nullable Chunk next() {
      while (position < limit) {
        Chunk chunk = chunks.next();
        if (chunk == null) {
          return null;
        }
        long first = position;
        int size = (int) Math.min(chunk.size(), limit - position);
        position += size;
        rowsRead.add(size);
        if (position == limit) {
          rowsLeft.add(Math.max(0, expectedRows - limit));
        }
        Selection drawn = rate >= 1 && size == chunk.size() ? Selection.all(size) : draw(first);
        if (drawn.count() > 0) {
          return new Drawn(chunk, drawn, first);
        }
      }
      return null;
    }

    private Selection draw(long first) {
      int[] rows = new int[16];
      int count = 0;
      for (; nextDrawn < position; nextDrawn += 1 + gap()) {
        rows = count == rows.length ? Arrays.copyOf(rows, 2 * count) : rows;
        rows[count++] = (int) (nextDrawn - first);
      }
      return new Selection(rows, count);
    }

    private long gap() {
      return rate >= 1 ? 0 : (long) (Math.log1p(-random.nextDouble()) / logOfMiss);
    }

    @Override
    public void close() {
      chunks.close();
    }

    private final class Drawn implements Chunk {
      private final Chunk chunk;
      private final Selection drawn;
      private final long first;

      Drawn(Chunk chunk, Selection drawn, long first) {
        this.chunk = chunk;
        this.drawn = drawn;
        this.first = first;
      }

      @Override
      public int size() {
        return drawn.count();
      }

      @Override
      public Vector read(int column, Selection wanted) {
        Selection rows = drawn.narrow(wanted);
        if (column < width) {
          return chunk.read(column, rows);
        }
        if (column == width) {
          return VectorBuilder.constant(DataType.BIGINT, number, rows.count());
        }
        long[] ranks = new long[rows.count()];
        Arrays.setAll(ranks, i -> rank(first + rows.row(i)));
        return new LongVector(ranks, null, ranks.length);
      }

      private long rank(long row) {
        return GroupCounter.scatter((number << 36) + row + 1) >>> 3 << 1
            | (row < limit / 2 ? 0 : 1);
      }
    }
  }
}
