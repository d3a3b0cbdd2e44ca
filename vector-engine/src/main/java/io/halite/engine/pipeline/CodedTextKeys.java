package io.halite.engine.pipeline;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.hash.GroupIndex;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.Ranks;
import io.halite.engine.sort.SortKey;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects many rows that are to be ordered, with each key of text as codes of one sorted
 * dictionary. Each thread numbers the texts that it reads, so a row holds a number and no string,
 * and only distinct texts are ever compared. A thread that meets too many leaves the rest as text.
 */
final class CodedTextKeys {
  private static final int MIN_BATCHES = 16;

  /** The part of the pool that the threads' texts may take, since they cannot spill. */
  private static final int SHARE_OF_POOL = 4;

  private static final List<DataType> TEXT = List.of(DataType.VARCHAR);

  private final int[] columns;
  private final Execution execution;
  private final List<Coder> coders = new ArrayList<>();

  private CodedTextKeys(int[] columns, Execution execution) {
    this.columns = columns;
    this.execution = execution;
  }

  /** Every batch, in the order of the splits. */
  static Rows collect(Pipeline input, Plan plan, List<SortKey> keys, Execution execution) {
    if (input.estimatedRows() < (long) MIN_BATCHES * execution.batchSize()) {
      return input.collect(execution);
    }
    List<DataType> types = plan.types();
    int[] columns =
        keys.stream()
            .mapToInt(SortKey::column)
            .filter(column -> types.get(column).kind() == TypeKind.VARCHAR)
            .distinct()
            .toArray();
    return columns.length == 0
        ? input.collect(execution)
        : new CodedTextKeys(columns, execution).collect(input);
  }

  private Rows collect(Pipeline input) {
    long allowance = execution.pool().heapLimit() / SHARE_OF_POOL / input.threads(execution);
    Rows rows = input.then(() -> Operator.map(newCoder(allowance)::encode)).collect(execution);
    for (int key = 0; key < columns.length; key++) {
      decode(rows, key);
    }
    coders.forEach(coder -> coder.memory.close());
    return rows;
  }

  private synchronized Coder newCoder(long allowance) {
    Coder coder = new Coder(coders.size(), allowance);
    coders.add(coder);
    return coder;
  }

  private void decode(Rows rows, int key) {
    GroupIndex all = new GroupIndex(TEXT);
    int[][] codes = new int[coders.size()][];
    for (Coder coder : coders) {
      GroupIndex own = coder.indexes[key];
      codes[coder.number] = new int[own.size()];
      if (own.size() > 0) {
        all.add(own.keys(0, own.size()), own.size(), codes[coder.number]);
      }
    }
    if (all.size() == 0) {
      return;
    }
    Vector texts = all.keys(0, all.size())[0].flatten();
    Ranks ranks = Ranks.ofDistinct(texts, execution);
    for (int[] own : codes) {
      for (int id = 0; id < own.length; id++) {
        own[id] = ranks.ofRow()[own[id]];
      }
    }
    ObjectVector sorted = (ObjectVector) texts.gather(ranks.examples(), ranks.count());
    Vector dictionary = new ObjectVector(sorted.values(), sorted.size(), /* ascending= */ true);
    int column = columns[key];
    rows.convert(batch -> decode(batch, column, codes, dictionary), Footprint.sampled(dictionary));
  }

  private static Batch decode(Batch batch, int column, int[][] codes, Vector dictionary) {
    if (!(batch.column(column) instanceof LongVector numbers)) {
      return batch;
    }
    int[] entries = new int[batch.size()];
    for (int row = 0; row < entries.length; row++) {
      long number = numbers.values()[row];
      entries[row] = codes[(int) (number >>> Integer.SIZE)][(int) number];
    }
    Vector[] decoded = batch.columns().clone();
    decoded[column] = new DictionaryVector(entries, dictionary, entries.length);
    return new Batch(decoded, batch.size());
  }

  /** One thread's texts. In a row, its own number comes above the text's. */
  private final class Coder {
    private final int number;
    private final long allowance;
    private final GroupIndex[] indexes = new GroupIndex[columns.length];
    private final Reservation memory = execution.newReservation();
    private boolean isFull;

    Coder(int number, long allowance) {
      this.number = number;
      this.allowance = allowance;
      for (int key = 0; key < indexes.length; key++) {
        indexes[key] = new GroupIndex(TEXT);
      }
    }

    Batch encode(Batch batch) {
      if (isFull) {
        return batch;
      }
      Vector[] encoded = batch.columns().clone();
      int[] ids = new int[batch.size()];
      long bytes = 0;
      for (int key = 0; key < columns.length; key++) {
        indexes[key].add(new Vector[] {batch.column(columns[key])}, ids.length, ids);
        long[] numbers = new long[ids.length];
        for (int row = 0; row < ids.length; row++) {
          numbers[row] = (long) number << Integer.SIZE | ids[row];
        }
        encoded[columns[key]] = new LongVector(numbers, null, numbers.length);
        bytes += indexes[key].bytes();
      }
      isFull = bytes > allowance || !memory.tryKeep(bytes);
      return new Batch(encoded, batch.size());
    }
  }
}
