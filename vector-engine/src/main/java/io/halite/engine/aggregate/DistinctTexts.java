package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.hash.TextIndex;
import io.halite.engine.hash.TupleIndex;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * COUNT(DISTINCT) of one text, with the states that {@link DistinctRows} has. A count never reads
 * the texts again, so they need not stay strings.
 */
final class DistinctTexts implements Accumulator {
  private static final List<DataType> TYPES = List.of(DataType.VARCHAR);
  private static final int SLOTS_PER_ROW = 8;
  private static final int STEP = Execution.DEFAULT_BATCH_SIZE;

  private final TextIndex texts = new TextIndex();
  private final EntryMemo memo = new EntryMemo((columns, count, ids) -> texts.add(columns[0], ids));
  private final DistinctRows.Lists lists = new DistinctRows.Lists();
  private int pairsListed;
  private int groupCount;

  /** The distinct pairs of text and group; absent while every text is of the only group. */
  private @Nullable TupleIndex pairs;

  private long[] counts = {};
  private int pairsCounted;

  private interface PairSink {
    void accept(int[] textIds, int[] groups);
  }

  static boolean suits(AggregateFunction inner, List<DataType> argumentTypes) {
    return inner instanceof Count && argumentTypes.equals(TYPES);
  }

  @Override
  public void ensureGroups(int count) {
    groupCount = Math.max(groupCount, count);
    if (pairs == null && groupCount > 1) {
      pairs = new TupleIndex(2, SLOTS_PER_ROW);
      addPairs(Selection.range(0, texts.size()), new int[texts.size()], texts.size());
    }
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    Selection present = Nulls.present(Nulls.any(arguments, count), count);
    int[] ids = new int[present.count()];
    if (ids.length > 0) {
      memo.map(new Vector[] {arguments[0].select(present)}, ids.length, ids);
      addPairs(ids, present.pick(groups), ids.length);
    }
  }

  private void addPairs(int[] textIds, int[] groups, int count) {
    if (pairs != null) {
      int[] cardinalities = {texts.size(), groupCount};
      pairs.add(new int[][] {textIds, groups}, cardinalities, count, new int[count]);
    }
  }

  @Override
  public void merge(Vector states, int[] groups, int count) {
    DistinctRows.addStates(TYPES, states, groups, count, this);
  }

  @Override
  public void absorb(Accumulator other, int[] groups, int count) {
    DistinctTexts theirs = (DistinctTexts) other;
    int[] renumbered = texts.addAll(theirs.texts);
    if (pairs != null) {
      theirs.replay(
          0,
          (textIds, owners) ->
              addPairs(
                  new Selection(textIds, textIds.length).pick(renumbered),
                  new Selection(owners, owners.length).pick(groups),
                  owners.length));
    }
  }

  @Override
  public long bytes(int groups, long inputBytes) {
    return texts.bytes() + (pairs == null ? 0 : pairs.bytes()) + DistinctRows.Lists.bytes(groups);
  }

  @Override
  public Vector states(int from, int to) {
    pairsListed =
        replay(
            pairsListed,
            (textIds, owners) -> {
              for (int i = 0; i < owners.length; i++) {
                lists.of(owners[i]).add(texts.text(textIds[i]));
              }
            });
    return lists.states(from, to);
  }

  @Override
  public Vector results(int from, int to) {
    counts = counts.length < groupCount ? Arrays.copyOf(counts, groupCount) : counts;
    pairsCounted =
        replay(
            pairsCounted,
            (textIds, owners) -> {
              for (int owner : owners) {
                counts[owner]++;
              }
            });
    return new LongVector(Arrays.copyOfRange(counts, from, to), null, to - from);
  }

  /** Passes on the pairs from this number on, and returns the number after the last. */
  private int replay(int first, PairSink sink) {
    int size = pairs == null ? texts.size() : pairs.size();
    for (int from = first; from < size; from += STEP) {
      int to = Math.min(size, from + STEP);
      int[][] codes =
          pairs == null
              ? new int[][] {Selection.range(from, to), new int[to - from]}
              : pairs.codes(from, to);
      sink.accept(codes[0], codes[1]);
    }
    return size;
  }
}
