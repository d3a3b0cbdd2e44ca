package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.sort.Ranks;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Neighbouring key columns that share their codes, as a hierarchy does, under new codes that are
 * ordered as the values are. All work on values is done once for each dictionary entry.
 */
final class OrderedKey {
  private static final int BYTES_PER_ENTRY = 64;

  private final int[] columns;
  private final List<Batch> batches;

  /** For each batch, where its dictionaries start among those of all. */
  private final int[] offsets;

  private final Ranks ranks;
  private final boolean keepsCodes;
  private final Vector[] dictionaries;

  /** Cuts the columns into keys. */
  static List<OrderedKey> of(
      int[] columns, List<DataType> types, List<Batch> batches, Execution execution) {
    List<OrderedKey> keys = new ArrayList<>();
    for (int from = 0, to = 1; to <= columns.length; to++) {
      if (to == columns.length || !shareCodes(batches, columns[from], columns[to])) {
        keys.add(new OrderedKey(Arrays.copyOfRange(columns, from, to), types, batches, execution));
        from = to;
      }
    }
    return keys;
  }

  /** About the most heap that it takes to make the keys. */
  static long workingBytes(int[] columns, List<Batch> batches) {
    Set<Vector> dictionaries = Collections.newSetFromMap(new IdentityHashMap<>());
    long bytes = 0;
    for (Batch batch : batches) {
      for (int column : columns) {
        Vector values = batch.column(column);
        if (!(values instanceof DictionaryVector coded)) {
          bytes += (long) BYTES_PER_ENTRY * values.size() + Footprint.sampled(values);
        } else if (dictionaries.add(coded.dictionary())) {
          bytes += (long) BYTES_PER_ENTRY * coded.dictionary().size();
        }
      }
    }
    return bytes;
  }

  private static boolean shareCodes(List<Batch> batches, int first, int second) {
    for (Batch batch : batches) {
      if (!coded(batch, first).sharesCodesWith(batch.column(second))) {
        return false;
      }
    }
    return true;
  }

  /** Text that is still bytes makes its strings once, so they are the same dictionary each time. */
  private static DictionaryVector coded(Batch batch, int column) {
    return batch.column(column) instanceof DictionaryVector coded
        ? coded
        : new DictionaryVector(
            Selection.range(0, batch.size()), batch.column(column), batch.size());
  }

  private OrderedKey(
      int[] columns, List<DataType> types, List<Batch> batches, Execution execution) {
    this.columns = columns;
    this.batches = batches;
    offsets = new int[batches.size()];
    List<Batch> sources = new ArrayList<>();
    for (int i = 0; i < offsets.length; i++) {
      if (i > 0 && haveSameEntries(batches.get(i), batches.get(i - 1))) {
        offsets[i] = offsets[i - 1];
      } else {
        offsets[i] = Batches.rowCount(sources);
        sources.add(entries(batches.get(i)));
      }
    }
    List<DataType> own = new ArrayList<>();
    for (int column : columns) {
      own.add(types.get(column));
    }
    Batch entries = Batches.concat(own, sources);
    ranks = Ranks.of(entries, execution);
    keepsCodes = batches.size() == 1 && ranks.countUp();
    dictionaries = entries.gather(ranks.examples(), ranks.count()).columns();
    if (columns.length == 1 && dictionaries[0] instanceof ObjectVector boxed) {
      dictionaries[0] = new ObjectVector(boxed.values(), boxed.size(), true);
    }
  }

  @SuppressWarnings("ReferenceEquality") // One table's batches have the very same dictionaries.
  private boolean haveSameEntries(Batch batch, Batch other) {
    for (int column : columns) {
      if (coded(batch, column).dictionary() != coded(other, column).dictionary()) {
        return false;
      }
    }
    return true;
  }

  private Batch entries(Batch batch) {
    Vector[] entries = new Vector[columns.length];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = coded(batch, columns[i]).dictionary();
    }
    return new Batch(entries, entries[0].size());
  }

  int codeCount() {
    return ranks.count();
  }

  /** Of the rows of one batch. */
  int[] codes(int batch) {
    DictionaryVector rows = coded(batches.get(batch), columns[0]);
    if (keepsCodes) {
      return rows.codes();
    }
    int[] ofEntry = ranks.ofRow();
    int[] entries = rows.codes();
    int offset = offsets[batch];
    int[] codes = new int[rows.size()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = ofEntry[offset + entries[row]];
    }
    return codes;
  }

  /** Sets its columns among those of some rows. */
  void decode(int[] codes, Vector[] target) {
    for (int i = 0; i < columns.length; i++) {
      target[columns[i]] = new DictionaryVector(codes, dictionaries[i], codes.length);
    }
  }
}
