package io.halite.engine.sort;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Stable sorting in memory. Columns over one dictionary stay so. */
public final class Sorter {
  private static final int ROWS_PER_RANKED_ENTRY = 8;

  /** For one key of fewer rows, the bits that ranks save are not worth a second sort. */
  private static final int MIN_RANKED_ROWS = 1024;

  /** A limit that keeps more of the rows is not worth picking them before the sort. */
  private static final int ROWS_PER_SELECTED_ROW = 4;

  /** The top 20 of a few hundred groups are found sooner by one short loop than by any sort. */
  private static final int MOST_INSERTION_STEPS = 1 << 15;

  private Sorter() {}

  /** The first {@code limit} rows in the keys' order, in batches of at most the given size. */
  public static List<Batch> sort(
      List<DataType> types, List<Batch> batches, List<SortKey> keys, long limit, int batchSize) {
    Batch all = Batches.concat(types, batches);
    return Batches.gather(
        all, first(all, keys, limit, Slices.ONE), (int) Math.min(limit, all.size()), batchSize);
  }

  /** The numbers of the batch's rows, in the keys' order. Many rows take all the threads. */
  public static int[] order(Batch batch, List<SortKey> keys, Execution execution) {
    return order(batch, keys, new Slices(execution));
  }

  /** The same, of which only the first {@code limit} need be there. */
  public static int[] first(Batch batch, List<SortKey> keys, long limit, Execution execution) {
    return first(batch, keys, limit, new Slices(execution));
  }

  private static int[] first(Batch batch, List<SortKey> keys, long limit, Slices slices) {
    long wanted = Math.min(limit, batch.size());
    if (keys.size() == 1
        && wanted * batch.size() <= MOST_INSERTION_STEPS
        && batch.column(keys.get(0).column()) instanceof LongVector longs
        && longs.nulls() == null) {
      return firstByInsertion(longs, keys.get(0).descending(), (int) wanted);
    }
    if (keys.isEmpty() || limit == 0 || limit > batch.size() / ROWS_PER_SELECTED_ROW) {
      return order(batch, keys, slices);
    }
    SortKey key = keys.get(0);
    int[] rows = Contenders.of(SortCodes.of(batch.column(key.column()), slices), key, (int) limit);
    int[] order = order(batch.gather(rows, rows.length), keys, slices);
    for (int i = 0; i < order.length; i++) {
      order[i] = rows[order[i]];
    }
    return order;
  }

  private static int[] firstByInsertion(LongVector longs, boolean descending, int wanted) {
    long[] values = longs.values();
    long flip = descending ? -1 : 0;
    // One place more, for the row that drops out.
    int[] best = new int[wanted + 1];
    for (int row = 0; row < longs.size(); row++) {
      long rank = values[row] ^ flip;
      int place = row < wanted ? row : wanted;
      for (; place > 0 && (values[best[place - 1]] ^ flip) > rank; place--) {
        best[place] = best[place - 1];
      }
      best[place] = row;
    }
    return Arrays.copyOf(best, wanted);
  }

  static int[] order(Batch batch, List<SortKey> keys, Slices slices) {
    PackedOrder order = new PackedOrder(batch.size(), slices);
    int to = batch.size() > 1 ? keys.size() : 0;
    while (to > 0) {
      int from = to - 1;
      Vector column = batch.column(keys.get(from).column());
      if (column instanceof DictionaryVector coded
          && coded.dictionary().size() <= batch.size() / ROWS_PER_RANKED_ENTRY
          && (batch.size() >= MIN_RANKED_ROWS
              || (from > 0 && hasSameEntries(coded, batch.column(keys.get(from - 1).column()))))) {
        while (from > 0 && hasSameEntries(coded, batch.column(keys.get(from - 1).column()))) {
          from--;
        }
        addRanks(batch, keys.subList(from, to), coded, order, slices);
      } else {
        addKey(SortCodes.of(column, slices), keys.get(from), order);
      }
      to = from;
    }
    return order.finish();
  }

  private static boolean hasSameEntries(DictionaryVector coded, Vector other) {
    return coded.sharesCodesWith(other)
        && ((DictionaryVector) other).dictionary().size() == coded.dictionary().size();
  }

  /**
   * Ranks the entries of keys that share codes, so a hierarchy takes only its finest level's bits.
   */
  private static void addRanks(
      Batch batch, List<SortKey> keys, DictionaryVector coded, PackedOrder order, Slices slices) {
    int size = coded.dictionary().size();
    Vector[] dictionaries = new Vector[batch.columns().length];
    for (SortKey key : keys) {
      dictionaries[key.column()] = ((DictionaryVector) batch.column(key.column())).dictionary();
    }
    Ranks ranks = Ranks.of(new Batch(dictionaries, size), keys, slices);
    order.add(new Selection(coded.codes(), batch.size()).pick(ranks.ofRow()), ranks.count());
  }

  private static void addKey(LongVector codes, SortKey key, PackedOrder order) {
    long[] fields = new long[codes.size()];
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
