package io.halite.engine.sort;

import io.halite.engine.plan.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.List;

/** Stable sorting in memory. Columns over one dictionary stay so. */
public final class Sorter {
  private Sorter() {}

  /** The first {@code limit} rows in the keys' order, in batches of at most the given size. */
  public static List<Batch> sort(
      List<DataType> types, List<Batch> batches, List<SortKey> keys, long limit, int batchSize) {
    Batch all = Batches.concat(types, batches);
    return Batches.gather(all, order(all, keys), (int) Math.min(limit, all.size()), batchSize);
  }

  /** The numbers of the batch's rows, in the keys' order. */
  public static int[] order(Batch batch, List<SortKey> keys) {
    PackedOrder order = new PackedOrder(batch.size());
    if (batch.size() > 1) {
      long[] fields = new long[batch.size()];
      for (int i = keys.size() - 1; i >= 0; i--) {
        addKey(batch.column(keys.get(i).column()), keys.get(i), fields, order);
      }
    }
    return order.finish();
  }

  private static void addKey(Vector column, SortKey key, long[] fields, PackedOrder order) {
    LongVector codes = SortCodes.of(column);
    long[] values = codes.values();
    boolean[] nulls = codes.nulls();
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int row = 0; row < fields.length; row++) {
      if (nulls == null || !nulls[row]) {
        low = Math.min(low, values[row]);
        high = Math.max(high, values[row]);
      }
    }
    if (low < high) {
      boolean descending = key.descending();
      for (int row = 0; row < fields.length; row++) {
        long distance = descending ? high - values[row] : values[row] - low;
        fields[row] = nulls != null && nulls[row] ? 0 : distance;
      }
      order.add(fields, Long.SIZE - Long.numberOfLeadingZeros(high - low));
    }
    if (nulls != null) {
      for (int row = 0; row < fields.length; row++) {
        fields[row] = nulls[row] == key.nullsFirst() ? 0 : 1;
      }
      order.add(fields, 1);
    }
  }
}
