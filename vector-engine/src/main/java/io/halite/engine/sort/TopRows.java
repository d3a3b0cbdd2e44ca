package io.halite.engine.sort;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps candidates for the first rows of an order, in memory that depends only on the limit. Once
 * it has enough, it drops on sight any row whose first key is worse than the last one's.
 */
public final class TopRows {
  /** What the rows between two sorts may take, however wide they are. */
  private static final long SLACK_BYTES = 2 << 20;

  private final List<DataType> types;
  private final List<SortKey> keys;
  private final int limit;
  private final int slack;
  private final Consumer<ValueSet> listener;
  private List<Batch> candidates = new ArrayList<>();
  private long rows;
  private long bytes;
  private @Nullable RowFilter cutoff;

  /**
   * Sorts again whenever it holds twice the limit and {@code slack} rows more, and then tells the
   * listener which values of the first key could still displace a row.
   */
  public TopRows(
      List<DataType> types, List<SortKey> keys, int limit, int slack, Consumer<ValueSet> listener) {
    this.listener = listener;
    this.types = types;
    this.keys = keys;
    this.limit = limit;
    this.slack = slack;
  }

  /** About the most heap that one takes, if its boxed values are of an ordinary size. */
  public static long workingBytes(List<DataType> types, long limit) {
    long perRow = 64;
    for (DataType type : types) {
      perRow += type.kind().representation() == Representation.OBJECT ? 160 : 24;
    }
    return 2 * limit * perRow;
  }

  /** Leaves in {@code output} rows in no order, among which are the first. */
  public BatchSink into(Rows output) {
    long most = workingBytes(types, limit) + SLACK_BYTES;
    return new BatchSink() {
      @Override
      public void add(Batch batch) {
        TopRows.this.add(batch, most);
        if (bytes > most) {
          finish();
        }
      }

      @Override
      public void finish() {
        candidates.forEach(output::add);
        candidates.clear();
        rows = 0;
        bytes = 0;
      }
    };
  }

  private void add(Batch batch, long mostBytes) {
    Batch kept = cutoff == null ? batch : batch.select(cutoff.select(batch));
    if (kept.size() > 0) {
      candidates.add(kept);
      rows += kept.size();
      bytes += Footprint.of(kept);
    }
    if (rows > 2L * limit + slack || (bytes > mostBytes && rows >= limit)) {
      candidates = new ArrayList<>(Sorter.sort(types, candidates, keys, limit, limit));
      rows = limit;
      bytes = Footprint.of(candidates.get(0));
      Boundary last = Boundary.at(keys.subList(0, 1), candidates.get(0), limit - 1);
      listener.accept(keys.size() == 1 ? last.before(0) : last.upTo(0));
      cutoff = last.newFilter(types);
    }
  }
}
