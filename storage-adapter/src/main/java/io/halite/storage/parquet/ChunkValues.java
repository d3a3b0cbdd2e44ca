package io.halite.storage.parquet;

import io.halite.engine.hash.EntryMemo;
import io.halite.engine.hash.Grid;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column chunk as it will be stored.
 *
 * @param present the rows that are not NULL
 * @param values theirs, or the dictionary if there are codes; flat, and without NULL
 * @param codes one for each present row
 */
record ChunkValues(int rows, Selection present, Vector values, int @Nullable [] codes) {
  private static final int SLOTS_PER_ROW = 4;
  private static final int ENTRIES_PER_ROW = 256;

  /** If this many values hardly repeat, a dictionary is given up without hashing the rest. */
  private static final int SAMPLE = 2048;

  static ChunkValues of(DataType type, List<Vector> pieces, int rows) {
    // Hashing would merge the two zeros, and readers take no dictionary of booleans.
    ChunkValues coded =
        type.isFloating() || type.kind() == TypeKind.BOOLEAN || rows == 0
            ? null
            : coded(type, pieces, rows);
    if (coded != null) {
      return coded;
    }
    VectorBuilder builder = new VectorBuilder(type, rows);
    pieces.forEach(builder::addAll);
    Vector flat = builder.build();
    Selection present = Nulls.present(flat);
    return new ChunkValues(rows, present, flat.select(present), null);
  }

  /** The same with no dictionary. */
  ChunkValues decoded() {
    return codes == null
        ? this
        : new ChunkValues(rows, present, values.gather(codes, present.count()), null);
  }

  /** Pieces of at most this many rows, which share the dictionary. */
  List<ChunkValues> pages(int pageRows) {
    if (rows <= pageRows) {
      return List.of(this);
    }
    List<ChunkValues> pages = new ArrayList<>();
    for (int first = 0, from = 0; first < rows; first += pageRows) {
      int size = Math.min(pageRows, rows - first);
      int[] kept = new int[size];
      int count = 0;
      for (; from + count < present.count() && present.row(from + count) < first + size; count++) {
        kept[count] = present.row(from + count) - first;
      }
      int to = from + count;
      pages.add(
          new ChunkValues(
              size,
              Selection.of(kept, count, size),
              codes == null ? values.gather(Selection.range(from, to), count) : values,
              codes == null ? null : Arrays.copyOfRange(codes, from, to)));
      from = to;
    }
    return pages;
  }

  /** Null if a dictionary would not pay. Values that come as codes are hashed once per entry. */
  private static @Nullable ChunkValues coded(DataType type, List<Vector> pieces, int rows) {
    ObjectVector sorted = sortedDictionary(pieces, rows);
    if (sorted != null) {
      return renumbered(sorted, pieces, rows);
    }
    boolean numeric = type.kind().representation() == TypeKind.Representation.LONG;
    if (numeric && startsUnique(type, pieces.get(0))) {
      return null;
    }
    ValueIndex index = new ValueIndex(type, SLOTS_PER_ROW);
    EntryMemo memo = new EntryMemo((columns, count, ids) -> index.add(columns[0], ids));
    int[] codes = {};
    int[] ids = {};
    int done = 0;
    for (Vector piece : pieces) {
      ids = ids.length < piece.size() ? new int[piece.size()] : ids;
      memo.map(new Vector[] {piece}, piece.size(), ids);
      done += piece.size();
      if ((numeric && hardlyRepeat(done, index.size()))
          || index.size() > rows / (numeric ? 4 : 2)) {
        return null;
      }
      codes = codes.length == 0 ? new int[rows] : codes;
      System.arraycopy(ids, 0, codes, done - piece.size(), piece.size());
    }
    return withoutNull(index.values(), index.nullId(), codes);
  }

  private static boolean startsUnique(DataType type, Vector piece) {
    if (piece.size() <= 2 * SAMPLE) {
      return false;
    }
    ValueIndex sample = new ValueIndex(type, SLOTS_PER_ROW);
    sample.add(piece.slice(0, SAMPLE), new int[SAMPLE]);
    return hardlyRepeat(SAMPLE, sample.size());
  }

  /** The longer the sample, the more of it repeats by chance. */
  private static boolean hardlyRepeat(int values, int distinct) {
    return values >= SAMPLE && distinct > values - values / (values < 8 * SAMPLE ? 64 : 16);
  }

  /** The one that all the pieces have, unless it is far longer than they are. */
  @SuppressWarnings("ReferenceEquality") // Pieces of one column share the object.
  private static @Nullable ObjectVector sortedDictionary(List<Vector> pieces, int rows) {
    if (!(pieces.get(0) instanceof DictionaryVector first)
        || !first.isSorted()
        || first.dictionary().size() / ENTRIES_PER_ROW > rows) {
      return null;
    }
    for (Vector piece : pieces) {
      if (!(piece instanceof DictionaryVector coded) || coded.dictionary() != first.dictionary()) {
        return null;
      }
    }
    return (ObjectVector) first.dictionary();
  }

  /** Keeps the entries that rows use, in their order. None is hashed, or even read. */
  private static @Nullable ChunkValues renumbered(
      ObjectVector dictionary, List<Vector> pieces, int rows) {
    int[] codes = new int[rows];
    int done = 0;
    for (Vector piece : pieces) {
      System.arraycopy(((DictionaryVector) piece).codes(), 0, codes, done, piece.size());
      done += piece.size();
    }
    Grid used = new Grid(new int[] {dictionary.size()});
    used.occupy(codes, rows);
    int count = used.size();
    if (count > rows / 2) {
      return null;
    }
    ObjectVector entries = dictionary.gather(used.rank(codes), count);
    return withoutNull(
        new ObjectVector(entries.values(), count, true),
        entries.isNull(count - 1) ? count - 1 : -1,
        codes);
  }

  /** {@code absent} is the code of NULL, or -1. */
  private static @Nullable ChunkValues withoutNull(Vector entries, int absent, int[] codes) {
    int rows = codes.length;
    if (absent < 0) {
      return new ChunkValues(rows, Selection.all(rows), entries, codes);
    }
    int[] present = new int[rows];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      if (codes[row] != absent) {
        present[count] = row;
        codes[count++] = codes[row] > absent ? codes[row] - 1 : codes[row];
      }
    }
    return count == 0
        ? null
        : new ChunkValues(
            rows, new Selection(present, count), entries.select(Nulls.present(entries)), codes);
  }
}
