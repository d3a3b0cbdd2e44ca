package io.halite.engine.hash;

import io.halite.engine.hash.GroupIndex.Bundle;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a {@link GroupIndex} whose rows are nearly all new groups. Codes would save such
 * keys nothing, and cost a large table for each key and each stage of a {@link TupleIndex}. Here a
 * row is hashed once.
 *
 * <p>A row has a word for each plain key, which is a number of many values. Half a word follows for
 * the code of each other bundle, and then a bit for each plain key that says if it is NULL.
 */
final class WholeRows {
  /** A key is plain if it has a value for this many groups. */
  private static final int GROUPS_PER_PLAIN_VALUE = 16;

  private static final int ROWS_TO_MOVE = 1024;

  private final List<DataType> types;
  private final int[] plain;
  private final List<Bundle> coded = new ArrayList<>();
  private final int width;
  private final RowIndex index;

  /** For each coded bundle that is text as bytes, the length of all the groups' texts. */
  private final long[] textBytes;

  private long[][] words = {};
  private int[][] codes = {};

  /** Takes over the groups, which keep their numbers. */
  WholeRows(List<DataType> types, List<Bundle> bundles, TupleIndex tuples) {
    this.types = types;
    List<Bundle> dropped = new ArrayList<>();
    for (Bundle bundle : bundles) {
      boolean isPlain =
          bundle.fitsWord() && bundle.size() >= tuples.size() / GROUPS_PER_PLAIN_VALUE;
      (isPlain ? dropped : coded).add(bundle);
    }
    plain = dropped.stream().mapToInt(bundle -> bundle.columns.get(0)).toArray();
    width = (nullBit(plain.length) + Long.SIZE - 1) / Long.SIZE;
    index = new RowIndex(width);
    textBytes = new long[coded.size()];
    for (int from = 0; from < tuples.size(); from += ROWS_TO_MOVE) {
      int count = Math.min(ROWS_TO_MOVE, tuples.size() - from);
      int[][] all = tuples.codes(from, from + count);
      Vector[] keys = new Vector[types.size()];
      dropped.forEach(bundle -> bundle.decode(all[bundles.indexOf(bundle)], count, keys));
      int[][] kept =
          coded.stream().map(bundle -> all[bundles.indexOf(bundle)]).toArray(int[][]::new);
      add(keys, kept, count, new int[count]);
    }
  }

  /** Whether they would be quicker than these tuples, as they would spare a large hash table. */
  static boolean pays(List<Bundle> bundles, TupleIndex tuples) {
    if (tuples.size() <= tuples.rowCount() / 2) {
      return false;
    }
    for (Bundle bundle : bundles) {
      // Text still needs its own table, but is spared its strings.
      boolean gains = (bundle.fitsWord() && bundle.isSparse()) || bundle.textAsBytes() != null;
      // One that repeats more may yet settle, and be a side of a grid.
      if (gains && bundle.size() > tuples.size() * 3L / 4) {
        return true;
      }
    }
    return tuples.hasStages();
  }

  int size() {
    return index.size();
  }

  long bytes() {
    long bytes = index.bytes();
    for (int i = 0; i < coded.size(); i++) {
      TextIndex texts = textsToCopy(i);
      bytes += texts == null ? coded.get(i).bytes() : texts.bytes();
    }
    return bytes;
  }

  /** As {@link GroupIndex#add}. */
  void add(Vector[] keys, int count, int[] groups) {
    if (codes.length == 0 || codes[0].length < count) {
      codes = new int[coded.size()][count];
    }
    for (int i = 0; i < codes.length; i++) {
      coded.get(i).add(keys, count, codes[i]);
    }
    add(keys, codes, count, groups);
  }

  private void add(Vector[] keys, int[][] bundleCodes, int count, int[] groups) {
    if (words.length == 0 || words[0].length < count) {
      words = new long[width][count];
    }
    for (int word = plain.length; word < width; word++) {
      Arrays.fill(words[word], 0, count, 0);
    }
    for (int i = 0; i < plain.length; i++) {
      putPlain(i, keys[plain[i]].flatten(), count);
    }
    for (int i = 0; i < bundleCodes.length; i++) {
      putCodes(i, bundleCodes[i], count);
    }
    int known = size();
    index.add(words, count, groups);
    for (int i = 0; i < bundleCodes.length; i++) {
      TextIndex texts = coded.get(i).textAsBytes();
      for (int row = 0, next = known; texts != null && next < size(); row++) {
        if (groups[row] == next) {
          textBytes[i] += texts.byteCount(bundleCodes[i][row]);
          next++;
        }
      }
    }
  }

  private void putPlain(int key, Vector flat, int count) {
    long[] values = words[key];
    System.arraycopy(ValueIndex.bits(flat), 0, values, 0, count);
    boolean[] nulls = Nulls.of(flat);
    long[] flags = words[nullBit(key) / Long.SIZE];
    long flag = 1L << (nullBit(key) % Long.SIZE);
    for (int row = 0; nulls != null && row < count; row++) {
      if (nulls[row]) {
        values[row] = 0;
        flags[row] |= flag;
      }
    }
  }

  private void putCodes(int bundle, int[] ids, int count) {
    long[] target = words[codeBit(bundle) / Long.SIZE];
    int shift = codeBit(bundle) % Long.SIZE;
    for (int row = 0; row < count; row++) {
      target[row] |= (long) ids[row] << shift;
    }
  }

  /** The keys of the groups {@code from} up to {@code to}. */
  Vector[] keys(int from, int to) {
    int count = to - from;
    long[][] stored = new long[width][];
    Arrays.setAll(stored, word -> index.words(word, from, to));
    Vector[] keys = new Vector[types.size()];
    for (int i = 0; i < plain.length; i++) {
      keys[plain[i]] = plainValues(i, stored, count);
    }
    for (int i = 0; i < coded.size(); i++) {
      long[] source = stored[codeBit(i) / Long.SIZE];
      int shift = codeBit(i) % Long.SIZE;
      int[] ids = new int[count];
      for (int row = 0; row < count; row++) {
        ids[row] = (int) (source[row] >>> shift);
      }
      TextIndex texts = textsToCopy(i);
      Vector utf8 = texts == null ? null : texts.utf8(ids);
      if (utf8 == null) {
        coded.get(i).decode(ids, count, keys);
      } else {
        keys[coded.get(i).columns.get(0)] = utf8;
      }
    }
    return keys;
  }

  private Vector plainValues(int key, long[][] stored, int count) {
    long[] flags = stored[nullBit(key) / Long.SIZE];
    long flag = 1L << (nullBit(key) % Long.SIZE);
    boolean[] nulls = null;
    for (int row = 0; row < count; row++) {
      if ((flags[row] & flag) != 0) {
        nulls = nulls == null ? new boolean[count] : nulls;
        nulls[row] = true;
      }
    }
    return types.get(plain[key]).kind().representation() == Representation.LONG
        ? new LongVector(stored[key], nulls, count)
        : ValueIndex.doubles(stored[key], nulls, count);
  }

  /** A bundle's texts, if a copy for each group takes no more room than they do. */
  private @Nullable TextIndex textsToCopy(int bundle) {
    TextIndex texts = coded.get(bundle).textAsBytes();
    return texts != null && textBytes[bundle] + (long) Integer.BYTES * size() <= texts.bytes()
        ? texts
        : null;
  }

  private int codeBit(int bundle) {
    return Long.SIZE * plain.length + Integer.SIZE * bundle;
  }

  private int nullBit(int key) {
    return codeBit(coded.size()) + key;
  }
}
