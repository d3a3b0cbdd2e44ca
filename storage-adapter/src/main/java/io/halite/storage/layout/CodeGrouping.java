package io.halite.storage.layout;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.hash.Grid;
import io.halite.engine.plan.Grouper;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.segment.DataFile;
import io.halite.storage.layout.FileSearch.Found;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Groups the wanted rows of cached files by their codes, a key at a time. A row's group so far and
 * its next code name a cell of a {@link Grid}, and that cell's rank among the occupied ones is its
 * new group. So nothing is hashed, and the groups are in the order of their keys.
 */
public final class CodeGrouping {
  /** Clearing and counting this many bits takes about as long as hashing one row. */
  private static final int BITS_PER_ROW = 256;

  private static final Grouper.Part[] NO_PARTS = {};
  private static final int FREE_BITS = 1 << 20;

  private static final int MIN_ROWS_IN_RUNS = 1024;

  /** Shorter runs of one group are as quick to take row by row. */
  private static final int MIN_MEAN_RUN = 8;

  /**
   * The rows of one file that pass, and their groups.
   *
   * @param ends if they are there, each row stands for all up to its end, which have the same keys
   */
  private record Piece(
      DecodedFile file, int[] rows, int @Nullable [] ends, int[] groups, int size) {}

  private final LayoutCache cache;
  private final LayoutShape shape;
  private final Grouper.Columns columns;
  private final Piece[] pieces;
  private final Vector[] keys;
  private int pieceCount;
  private long scanned;
  private long rows;
  private int groupCount = 1;

  private CodeGrouping(LayoutCache cache, LayoutShape shape, Grouper.Columns columns, int files) {
    this.cache = cache;
    this.shape = shape;
    this.columns = columns;
    pieces = new Piece[files];
    keys = new Vector[columns.keys().length];
  }

  /** Whether the filters and keys are all of columns that are kept as codes. */
  public static boolean suits(LayoutShape shape, Grouper.Columns columns) {
    for (int column : columns.filtered()) {
      if (!DecodedFile.isSearchable(shape, column)) {
        return false;
      }
    }
    for (int column : columns.keys()) {
      // Nested values may compare as equal and yet differ.
      if (!DecodedFile.isSearchable(shape, column) || shape.types().get(column).isNested()) {
        return false;
      }
    }
    return true;
  }

  /** As {@link Grouper#group}, on the files that their bounds and shards have left. */
  public static Grouper.@Nullable Groups group(
      LayoutCache cache,
      LayoutShape shape,
      List<DataFile> files,
      Grouper.Columns columns,
      ValueSet[] wanted,
      LongPredicate admits,
      Execution execution) {
    DecodedFile[] decoded = new DecodedFile[files.size()];
    int held = 0;
    try {
      for (; held < decoded.length; held++) {
        DecodedFile file = cache.acquireIfCached(files.get(held), shape);
        if (file == null) {
          return null;
        }
        decoded[held] = file;
      }
      return new CodeGrouping(cache, shape, columns, held).run(decoded, wanted, admits, execution);
    } finally {
      for (int i = 0; i < held; i++) {
        decoded[i].release();
      }
    }
  }

  private Grouper.@Nullable Groups run(
      DecodedFile[] files, ValueSet[] wanted, LongPredicate admits, Execution execution) {
    FileSearch search = new FileSearch(columns.filtered(), wanted);
    Found[] found = new Found[files.length];

    for (int i = 0; i < files.length; i++) {
      found[i] = search.in(files[i]);
      scanned += found[i].rows().total();
    }
    if (!admits.test(scanned)) {
      return null;
    }
    boolean summable = isSummable(files);
    for (int i = 0; i < files.length; i++) {
      Piece piece = summable ? inRuns(files[i], found[i]) : null;
      if (piece == null) {
        int[] candidates = found[i].rows().toArray();
        int size = found[i].filter(files[i], candidates, 0, candidates.length);
        piece = new Piece(files[i], candidates, null, new int[size], size);
      }
      if (piece.size > 0) {
        pieces[pieceCount++] = piece;
        rows += piece.size;
      }
    }
    for (int key = 0; key < keys.length && rows > 0; key++) {
      if (!divide(key)) {
        return null;
      }
    }
    for (int i = 0; i < files.length; i++) {
      found[i].countRowGroups(files[i], execution);
    }
    execution.count(Counter.ROWS_SCANNED, scanned);
    if (rows == 0 && keys.length > 0) {
      return new Grouper.Groups(0, new Vector[0], NO_PARTS, null);
    }
    // The sum of no rows is NULL, and their count is not.
    return summable && rows > 0
        ? new Grouper.Groups(groupCount, keys, NO_PARTS, sums())
        : new Grouper.Groups(groupCount, keys, read(), null);
  }

  /** Whether the columns that are read only add up, and no sum of their rows overflows a long. */
  private boolean isSummable(DecodedFile[] files) {
    for (int column : columns.read()) {
      long room = Long.MAX_VALUE;
      for (DecodedFile file : files) {
        if (!(file.column(column) instanceof NumberColumn numbers) || numbers.magnitude() >= room) {
          return false;
        }
        room -= numbers.magnitude();
      }
    }
    return columns.additive();
  }

  /** Null unless the rows come in long runs with the same keys, which can be summed in place. */
  private @Nullable Piece inRuns(DecodedFile file, Found found) {
    RowRanges ranges = found.rows();
    int most = ranges.total() / MIN_MEAN_RUN;
    if (ranges.total() < MIN_ROWS_IN_RUNS
        || most < ranges.count()
        || found.tests().length > 0
        || !hasRuns(file)) {
      return null;
    }
    int[] starts = new int[most];
    int[] ends = new int[most];
    int count = 0;
    for (int range = 0; range < ranges.count(); range++) {
      for (int row = ranges.start(range); row < ranges.end(range); row = ends[count++]) {
        if (count == most) {
          return null;
        }
        starts[count] = row;
        ends[count] = ranges.end(range);
        for (int key : columns.keys()) {
          ends[count] = file.coded(key).runEnd(row, ends[count]);
        }
      }
    }
    return new Piece(file, starts, ends, new int[count], count);
  }

  private boolean hasRuns(DecodedFile file) {
    boolean all = true;
    for (int key : columns.keys()) {
      all = all && file.coded(key).hasRuns();
    }
    return all;
  }

  /** Divides the groups by one more key, unless hashing would be quicker. */
  @SuppressWarnings("ReferenceEquality") // Equal dictionaries are one object.
  private boolean divide(int key) {
    int column = columns.keys()[key];
    SortedDictionary[] own = new SortedDictionary[pieceCount];
    boolean differ = false;
    for (int i = 0; i < pieceCount; i++) {
      own[i] = pieces[i].file.coded(column).dictionary();
      differ |= own[i] != own[0];
    }
    MergedDictionaries.Merged merged =
        differ ? cache.merged().of(own, shape.types().get(column), scanned) : null;
    Vector values = merged == null ? own[0].values() : merged.values();
    int entries = values.size();
    long bits = (long) groupCount * entries;
    if ((differ && merged == null)
        || bits > Math.min(Integer.MAX_VALUE, FREE_BITS + rows * BITS_PER_ROW)) {
      return false;
    }
    Grid grid = new Grid(new int[] {groupCount, entries});
    int[][] cells = new int[pieceCount][];
    for (int i = 0; i < pieceCount; i++) {
      Piece piece = pieces[i];
      int[] recoded = merged == null ? null : merged.codes()[i];
      piece.file.coded(column).extend(piece.rows, piece.groups, recoded, entries);
      grid.occupy(piece.groups, piece.size);
      cells[i] = piece.groups;
    }
    int[] codes = grid.rank(cells);
    groupCount = codes.length;
    if (key > 0) {
      int[][] parentsAndCodes = grid.codes(codes, 0, groupCount);
      for (int earlier = 0; earlier < key; earlier++) {
        keys[earlier] = keys[earlier].gather(parentsAndCodes[0], groupCount);
      }
      codes = parentsAndCodes[1];
    }
    keys[key] = new DictionaryVector(codes, values, groupCount);
    return true;
  }

  private Vector[] sums() {
    Vector[] vectors = new Vector[columns.read().length];
    for (int j = 0; j < vectors.length; j++) {
      long[] sums = new long[groupCount];
      for (int i = 0; i < pieceCount; i++) {
        Piece piece = pieces[i];
        NumberColumn column = (NumberColumn) piece.file.column(columns.read()[j]);
        if (piece.ends == null) {
          column.addRows(piece.rows, piece.groups, sums);
        } else {
          column.addRuns(piece.rows, piece.ends, piece.groups, sums);
        }
      }
      vectors[j] = new LongVector(sums, null, groupCount);
    }
    return vectors;
  }

  private Grouper.Part[] read() {
    Grouper.Part[] parts = new Grouper.Part[pieceCount];
    for (int i = 0; i < pieceCount; i++) {
      Piece piece = pieces[i];
      Vector[] vectors = new Vector[columns.read().length];
      for (int j = 0; j < vectors.length; j++) {
        vectors[j] = piece.file.column(columns.read()[j]).gather(piece.rows, piece.size);
      }
      parts[i] = new Grouper.Part(vectors, piece.groups, piece.size);
    }
    return parts;
  }
}
