package io.halite.engine.hash;

import static java.util.Objects.requireNonNull;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct rows of one or more key columns.
 *
 * <p>Columns that share an array of codes, as those from one lookup table do, form a bundle. A
 * bundle is encoded once per dictionary entry and takes only the bits of its distinct combinations.
 * The keys come out bundled in the same way, so a later roll-up gains as much.
 */
public final class GroupIndex {
  private static final int SLOTS_PER_ROW = 8;
  private static final int MANY_TEXTS = 1 << 13;

  private final List<DataType> types;
  private final boolean bundling;
  private final List<Bundle> bundles = new ArrayList<>();
  private @Nullable TupleIndex tuples;
  private int[][] codes = {};

  /** Once there are these, they have the groups, and there are no bundles or tuples. */
  private @Nullable WholeRows wholeRows;

  public GroupIndex(List<DataType> types) {
    this(types, true);
  }

  private GroupIndex(List<DataType> types, boolean bundling) {
    this.types = types;
    this.bundling = bundling;
  }

  public int size() {
    if (wholeRows != null) {
      return wholeRows.size();
    }
    return tuples != null ? tuples.size() : bundles.isEmpty() ? 0 : bundles.get(0).size();
  }

  /** About how much heap it takes. */
  public long bytes() {
    if (wholeRows != null) {
      return wholeRows.bytes();
    }
    TextIndex texts = manyTexts();
    if (texts != null) {
      return texts.bytes();
    }
    long bytes = tuples == null ? 0 : tuples.bytes();
    for (Bundle bundle : bundles) {
      bytes += bundle.bytes();
    }
    return bytes;
  }

  /** Writes each row's group to {@code groups}. New groups take the next numbers. */
  public void add(Vector[] keys, int count, int[] groups) {
    if (wholeRows != null) {
      wholeRows.add(keys, count, groups);
      return;
    }
    if (bundles.isEmpty()) {
      formBundles(keys);
    }
    if (tuples == null) {
      bundles.get(0).add(keys, count, groups);
      return;
    }
    addCodes(encode(keys, count), count, groups);
  }

  /**
   * Goes over to {@link WholeRows} if that would pay. The groups keep their numbers, but keys that
   * were taken or coded before can no longer be asked for.
   */
  public void considerWholeRows() {
    if (tuples != null && WholeRows.pays(bundles, tuples)) {
      wholeRows = new WholeRows(types, bundles, tuples);
      tuples = null;
      bundles.clear();
    }
  }

  /** Each bundle's codes for the rows, in arrays that the next call overwrites. */
  int[][] encode(Vector[] keys, int count) {
    if (codes.length == 0 || codes[0].length < count) {
      codes = new int[bundles.size()][count];
    }
    return encode(keys, count, codes);
  }

  private int[][] encode(Vector[] keys, int count, int[][] target) {
    for (int i = 0; i < target.length; i++) {
      bundles.get(i).add(keys, count, target[i]);
    }
    return target;
  }

  /** How many codes each bundle has. */
  int[] cardinalities() {
    int[] cardinalities = new int[bundles.size()];
    for (int i = 0; i < cardinalities.length; i++) {
      cardinalities[i] = bundles.get(i).size();
    }
    return cardinalities;
  }

  void addCodes(int[][] bundleCodes, int count, int[] groups) {
    requireNonNull(tuples).add(bundleCodes, cardinalities(), count, groups);
  }

  /** Each bundle's codes for all the groups, which it then forgets. The codes keep their values. */
  int[][] takeGroups() {
    int[][] taken = requireNonNull(tuples).codes(0, size());
    tuples = new TupleIndex(bundles.size(), SLOTS_PER_ROW);
    return taken;
  }

  /** Whether its groups are combinations of several codes, as {@link #takeKeys} needs. */
  public boolean hasTuples() {
    return tuples != null;
  }

  /**
   * Forgets the groups, but not the values that they had. Keys that are asked for after the last
   * row has been added share their dictionaries.
   */
  public Supplier<Vector[]> takeKeys() {
    int count = size();
    int[][] taken = requireNonNull(tuples).codes(0, count);
    tuples.clear();
    return () -> decode(taken, count);
  }

  /** The rows' keys as {@link #takeKeys} gives them, with no group made of them. */
  public Supplier<Vector[]> coded(Vector[] keys, int count) {
    int[][] own = encode(keys, count, new int[bundles.size()][count]);
    return () -> decode(own, count);
  }

  /**
   * The keys of the groups {@code from} up to {@code to}, which are not none. They are dictionary
   * vectors, except that a lone key of many texts may stay bytes, and that whole rows have any
   * kind.
   */
  public Vector[] keys(int from, int to) {
    if (wholeRows != null) {
      return wholeRows.keys(from, to);
    }
    TextIndex texts = manyTexts();
    Vector utf8 = texts == null ? null : texts.utf8(Selection.range(from, to));
    if (utf8 != null) {
      return new Vector[] {utf8};
    }
    return decode(
        tuples == null ? new int[][] {Selection.range(from, to)} : tuples.codes(from, to),
        to - from);
  }

  /** Each text of a lone key is in one group, so a dictionary of strings would save nothing. */
  private @Nullable TextIndex manyTexts() {
    return types.size() == 1 && size() >= MANY_TEXTS ? bundles.get(0).textAsBytes() : null;
  }

  Vector[] decode(int[][] bundleCodes, int count) {
    Vector[] keys = new Vector[types.size()];
    for (int i = 0; i < bundleCodes.length; i++) {
      bundles.get(i).decode(bundleCodes[i], count, keys);
    }
    return keys;
  }

  /** The first batch decides. A later one that shares less is only slower. */
  private void formBundles(Vector[] keys) {
    boolean[] taken = new boolean[keys.length];
    for (int first = 0; first < keys.length; first++) {
      if (taken[first]) {
        continue;
      }
      List<Integer> columns = new ArrayList<>();
      List<DataType> bundleTypes = new ArrayList<>();
      for (int i = first; i < keys.length; i++) {
        if (i == first
            || (bundling
                && keys[i] instanceof DictionaryVector coded
                && coded.sharesCodesWith(keys[first]))) {
          taken[i] = true;
          columns.add(i);
          bundleTypes.add(types.get(i));
        }
      }
      bundles.add(
          columns.size() == 1
              ? new Single(columns, types.get(first))
              : new Several(columns, bundleTypes));
    }
    tuples = bundles.size() > 1 ? new TupleIndex(bundles.size(), SLOTS_PER_ROW) : null;
  }

  /** Numbers the values of one key, or of several that share their codes. */
  abstract static class Bundle implements EntryMemo.Mapping {
    final List<Integer> columns;
    private final EntryMemo memo = new EntryMemo(this);
    private Vector[] dictionaries = {};

    Bundle(List<Integer> columns) {
      this.columns = columns;
    }

    abstract int size();

    abstract long bytes();

    /** Each column's flat values by code. */
    abstract Vector[] values();

    /** Whether it is one key, of which every value is a long or a double. */
    boolean fitsWord() {
      return false;
    }

    /** Whether it is one key, whose numbers are too far apart for an array. */
    boolean isSparse() {
      return false;
    }

    /** What holds its values, if it is one key whose texts have only been bytes. */
    @Nullable TextIndex textAsBytes() {
      return null;
    }

    void add(Vector[] keys, int count, int[] ids) {
      Vector[] own = new Vector[columns.size()];
      for (int i = 0; i < own.length; i++) {
        own[i] = keys[columns.get(i)];
      }
      memo.map(own, count, ids);
    }

    /** Sets its columns among the keys. */
    void decode(int[] ids, int count, Vector[] keys) {
      Vector[] values = dictionaries();
      for (int i = 0; i < values.length; i++) {
        keys[columns.get(i)] = new DictionaryVector(ids, values[i], count);
      }
    }

    /** The same objects until a value is added, so that readers can remember work on them. */
    private Vector[] dictionaries() {
      if (dictionaries.length == 0 || dictionaries[0].size() != size()) {
        dictionaries = values();
      }
      return dictionaries;
    }
  }

  private static final class Single extends Bundle {
    private final DataType type;
    private final ValueIndex index;

    /** Stands in for the index for as long as all the rows are of one sorted dictionary. */
    private @Nullable EntryIndex entries;

    Single(List<Integer> columns, DataType type) {
      super(columns);
      this.type = type;
      index = new ValueIndex(type, SLOTS_PER_ROW);
    }

    @Override
    boolean fitsWord() {
      return type.kind().representation() != Representation.OBJECT && !type.isWide();
    }

    @Override
    boolean isSparse() {
      return index.isSparse();
    }

    @Override
    @Nullable TextIndex textAsBytes() {
      return entries == null ? index.textAsBytes() : null;
    }

    @Override
    void add(Vector[] keys, int count, int[] ids) {
      Vector rows = keys[columns.get(0)];
      if (size() == 0) {
        entries = EntryIndex.suiting(rows);
      }
      if (entries != null) {
        if (entries.tryAdd(rows, count, ids)) {
          return;
        }
        // Boxed values are numbered in their order, so each keeps its number.
        index.add(entries.all(), new int[entries.size()]);
        entries = null;
      }
      super.add(keys, count, ids);
    }

    @Override
    void decode(int[] ids, int count, Vector[] keys) {
      if (entries == null) {
        super.decode(ids, count, keys);
      } else {
        keys[columns.get(0)] = entries.values(ids, count);
      }
    }

    @Override
    public void map(Vector[] vectors, int count, int[] ids) {
      index.add(vectors[0], ids);
    }

    @Override
    int size() {
      return entries == null ? index.size() : entries.size();
    }

    @Override
    long bytes() {
      return entries == null ? index.bytes() : entries.bytes();
    }

    @Override
    Vector[] values() {
      return new Vector[] {index.values()};
    }
  }

  private static final class Several extends Bundle {
    private final GroupIndex index;

    Several(List<Integer> columns, List<DataType> types) {
      super(columns);
      index = new GroupIndex(types, false);
    }

    @Override
    public void map(Vector[] vectors, int count, int[] ids) {
      index.add(vectors, count, ids);
    }

    @Override
    int size() {
      return index.size();
    }

    @Override
    long bytes() {
      return index.bytes();
    }

    @Override
    Vector[] values() {
      Vector[] values = index.keys(0, size());
      for (int i = 0; i < values.length; i++) {
        values[i] = values[i].flatten();
      }
      return values;
    }
  }
}
