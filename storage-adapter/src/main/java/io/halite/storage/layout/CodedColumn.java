package io.halite.storage.layout;

import com.google.common.collect.Interner;
import io.halite.engine.exec.Execution;
import io.halite.engine.hash.EntryMemo;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.sort.Ranks;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt2Vector;
import org.jspecify.annotations.Nullable;

/**
 * Codes that keep the order of their values, and the stretches of rows within which they never
 * descend. A stretch can be searched. The leading column of a sort is one stretch; a later one has
 * at most a stretch for each group of the columns before it, and far fewer if it follows them, as a
 * city follows its nation.
 */
final class CodedColumn implements StoredColumn {
  /** Testing the rows of shorter stretches is as fast as searching them. */
  private static final int MIN_MEAN_STRETCH = 24;

  /** One code is found sooner by looking at all of a stretch of this size than by searching it. */
  private static final int SHORT_STRETCH_BYTES = 192;

  private static final int SLOTS_PER_ROW = 4;

  private final SortedDictionary dictionary;
  private final BaseFixedWidthVector vector;
  private final long address;
  private final int rowCount;
  private final int shift;
  private final int mask;

  /** The row after the last of each stretch; empty if they are too short to be worth keeping. */
  private final int[] stretchEnds;

  private final @Nullable CodeRuns runs;

  private CodedColumn(SortedDictionary dictionary, int[] codes, BufferAllocator allocator) {
    this.dictionary = dictionary;
    rowCount = codes.length;
    int entries = dictionary.values().size();
    shift = entries <= 1 << Byte.SIZE ? 0 : entries <= 1 << Short.SIZE ? 1 : 2;
    mask = (int) ((1L << (Byte.SIZE << shift)) - 1);
    vector =
        switch (shift) {
          case 0 -> new UInt1Vector("", allocator);
          case 1 -> new UInt2Vector("", allocator);
          default -> new IntVector("", allocator);
        };
    // Codes of any width are moved as an int or a long, so the last needs room after it.
    vector.allocateNew(codes.length + Long.BYTES);
    vector.setValueCount(codes.length);
    vector.getValidityBuffer().setOne(0L, (codes.length + 7L) / Byte.SIZE);
    address = vector.getDataBufferAddress();
    for (int row = 0; row < codes.length; row++) {
      MemoryUtil.putInt(address + ((long) row << shift), codes[row]);
    }
    stretchEnds = stretchEnds(codes);
    runs = stretchEnds.length > 1 ? CodeRuns.of(codes, entries) : null;
  }

  static CodedColumn of(
      DataType type,
      List<Vector> pieces,
      int rows,
      BufferAllocator allocator,
      Interner<SortedDictionary> dictionaries) {
    ValueIndex index = new ValueIndex(type, SLOTS_PER_ROW);
    EntryMemo memo = new EntryMemo((columns, count, ids) -> index.add(columns[0], ids));
    int[] codes = new int[rows];
    int done = 0;
    for (Vector piece : pieces) {
      int[] ids = new int[piece.size()];
      memo.map(new Vector[] {piece}, ids.length, ids);
      System.arraycopy(ids, 0, codes, done, ids.length);
      done += ids.length;
    }
    Vector values = index.values();
    Ranks ranks = Ranks.ofDistinct(values, Execution.singleThreaded());
    int[] rankOfId = ranks.ofRow();
    for (int row = 0; row < rows; row++) {
      codes[row] = rankOfId[codes[row]];
    }
    SortedDictionary dictionary =
        new SortedDictionary(values.gather(ranks.examples(), ranks.count()));
    return new CodedColumn(dictionaries.intern(dictionary), codes, allocator);
  }

  private static int[] stretchEnds(int[] codes) {
    int[] ends = new int[codes.length / MIN_MEAN_STRETCH + 1];
    int count = 0;
    for (int row = 1; row <= codes.length; row++) {
      if (row == codes.length || codes[row] < codes[row - 1]) {
        if (count == ends.length) {
          return new int[0];
        }
        ends[count++] = row;
      }
    }
    return Arrays.copyOf(ends, count);
  }

  SortedDictionary dictionary() {
    return dictionary;
  }

  /** Zero if the column cannot be searched. */
  int stretches() {
    return stretchEnds.length;
  }

  /** Whether all the rows of each code lie side by side. */
  boolean hasRuns() {
    return runs != null || stretchEnds.length == 1;
  }

  /** The next row with another code than this one's, or else {@code to}, if it {@link #hasRuns}. */
  int runEnd(int row, int to) {
    return runs != null ? Math.min(to, runs.end(code(row))) : firstAtLeast(code(row) + 1, row, to);
  }

  /** Those of the rows that have a wanted code. */
  RowRanges search(CodeSet wanted, RowRanges rows) {
    // Each takes about as long for one code as the other for one of the stretches that it visits.
    if (runs != null && (long) wanted.size() * rowCount < (long) stretches() * rows.total()) {
      return runs.find(wanted, rows);
    }
    if (wanted.size() == 1
        && (long) rowCount << shift <= (long) stretches() * SHORT_STRETCH_BYTES) {
      RowRanges found =
          new RowRanges(rows.count() + rows.total() / dictionary.values().size() * 5 / 4);
      for (int range = 0; range < rows.count(); range++) {
        findAll(wanted.start(0), rows.start(range), rows.end(range), found);
      }
      return found;
    }
    RowRanges found = new RowRanges();
    int stretch = 0;
    for (int range = 0; range < rows.count(); range++) {
      int from = rows.start(range);
      if (stretchEnds[stretch] <= from) {
        int position = Arrays.binarySearch(stretchEnds, stretch, stretchEnds.length, from);
        stretch = position < 0 ? -position - 1 : position + 1;
      }
      while (stretchEnds[stretch] < rows.end(range)) {
        searchStretch(wanted, from, stretchEnds[stretch], found);
        from = stretchEnds[stretch++];
      }
      searchStretch(wanted, from, rows.end(range), found);
    }
    return found;
  }

  /** Compares a long's worth of codes at a time. */
  private void findAll(int code, int from, int to, RowRanges found) {
    long ones = shift == 0 ? 0x0101010101010101L : shift == 1 ? 0x0001000100010001L : 0x100000001L;
    long lowBits = ones * (mask >>> 1);
    long pattern = ones * code;
    int step = Long.BYTES >>> shift;
    for (int first = from; first < to; first += step) {
      long differences = MemoryUtil.getLong(address + ((long) first << shift)) ^ pattern;
      // Only the top bit of each code that is equal.
      long equal = ~(((differences & lowBits) + lowBits) | differences | lowBits);
      for (; equal != 0; equal &= equal - 1) {
        int row = first + (Long.numberOfTrailingZeros(equal) >>> (3 + shift));
        found.add(row, Math.min(row + 1, to));
      }
    }
  }

  /** Skips ahead in the rows and in the wanted codes by turns, so the shorter sets the cost. */
  private void searchStretch(CodeSet wanted, int from, int to, RowRanges found) {
    int last = code(to - 1);
    for (int row = from; row < to; ) {
      int first = code(row);
      int range = wanted.firstRangeEndingAfter(first);
      if (range < 0 || wanted.start(range) > last) {
        return;
      }
      int start = wanted.start(range) <= first ? row : firstAtLeast(wanted.start(range), row, to);
      row = wanted.end(range) > last ? to : firstAtLeast(wanted.end(range), start, to);
      found.add(start, row);
    }
  }

  private int firstAtLeast(int code, int from, int to) {
    int low = from;
    // Arithmetic instead of a branch, which would be mispredicted half of the time.
    for (int length = to - from; length > 0; length >>>= 1) {
      int below = (code(low + (length >>> 1)) - code) >> 31;
      low += ((length + 1) >>> 1) & below;
    }
    return low;
  }

  /** Moves the rows with a wanted code to the front of the span, and returns where they end. */
  int filter(CodeSet wanted, int[] rows, int from, int to) {
    long[] bits = wanted.bits();
    int kept = from;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      int code = code(row);
      rows[kept] = row;
      kept += (int) (bits[code >>> 6] >>> code) & 1;
    }
    return kept;
  }

  /**
   * Makes each row's number {@code number * entries + code}.
   *
   * @param recoded if there is one, the code to take for each of the column's own
   */
  void extend(int[] rows, int[] numbers, int @Nullable [] recoded, int entries) {
    for (int i = 0; i < numbers.length; i++) {
      int code = code(rows[i]);
      numbers[i] = numbers[i] * entries + (recoded == null ? code : recoded[code]);
    }
  }

  @Override
  public Vector gather(int[] rows, int count) {
    int[] codes = new int[count];
    for (int i = 0; i < count; i++) {
      codes[i] = code(rows[i]);
    }
    return new DictionaryVector(codes, dictionary.values(), count);
  }

  @Override
  public long bytes() {
    return vector.getBufferSize() + heapBytes();
  }

  @Override
  public long heapBytes() {
    return 4L * stretchEnds.length + dictionary.bytes() + (runs == null ? 0 : runs.bytes());
  }

  @Override
  public void close() {
    vector.close();
  }

  private int code(int row) {
    return MemoryUtil.getInt(address + ((long) row << shift)) & mask;
  }
}
