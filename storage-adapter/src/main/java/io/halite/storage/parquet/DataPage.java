package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A data page's levels and values, decoded a batch at a time, going forwards. Its positions count
 * entries, which are rows unless the leaf is repeated. Only an entry that is fully defined has a
 * stored value.
 */
final class DataPage {
  private final int size;
  private final int definition;
  private final int stored;
  private final HybridDecoder definitions;
  private final HybridDecoder repetitions;

  /** Runs ahead of {@link #repetitions}. */
  private final HybridDecoder rowFinder;

  private final Opener opener;
  private @Nullable PageValues values;

  /** How many entries have been passed, and how many values they have. */
  private int position;

  private int rank;

  /** Opens the page's values, which is not worth doing if only its levels are wanted. */
  interface Opener {
    PageValues open(int count) throws IOException;
  }

  /** Both kinds of level are in the hybrid encoding, and are empty if they can only be zero. */
  DataPage(Field.Leaf leaf, int size, ByteInput repeated, ByteInput defined, Opener opener) {
    this.size = size;
    this.opener = opener;
    definition = leaf.definition();
    definitions = decoder(defined, definition);
    repetitions = decoder(repeated, leaf.repetition());
    rowFinder = decoder(repeated, leaf.repetition());
    // The levels decide, not the statistics: asking them costs one run when there is no NULL.
    stored = decoder(defined, definition).count(definition, 0, size);
  }

  /** Takes one kind of level from the front of a page of the first version. */
  static ByteInput takeLevels(ByteInput page, Encoding encoding, int highest, int count) {
    if (highest == 0 || encoding != Encoding.BIT_PACKED) {
      return page.slice(highest == 0 ? 0 : page.readInt());
    }
    // The deprecated form is packed from the highest bit down.
    int width = HybridEncoder.width(highest);
    int start = page.skip(((long) count * width + 7) / Byte.SIZE);
    int[] levels = new int[count];
    for (long bit = 0; bit < (long) count * width; bit++) {
      int level = (int) (bit / width);
      int next = (page.array[start + (int) (bit >>> 3)] >> (7 - (bit & 7))) & 1;
      levels[level] = levels[level] << 1 | next;
    }
    ByteOutput hybrid = new ByteOutput();
    HybridEncoder.encode(levels, count, width, hybrid);
    return new ByteInput(hybrid.array(), 0, hybrid.size());
  }

  int size() {
    return size;
  }

  /** Whether every entry has a value. */
  boolean isFull() {
    return stored == size;
  }

  PageValues values() throws IOException {
    if (values == null) {
      values = opener.open(stored);
    }
    return values;
  }

  /**
   * The values of a leaf that is not repeated, at {@code first} plus each selected row. Their
   * definition levels are added to {@code levels}, unless every entry of the page has a value.
   */
  Vector read(int first, Selection rows, Levels levels) throws IOException {
    int count = rows.count();
    int offset = levels.count;
    if (isFull()) {
      return values().read(first, rows);
    }
    int from = first + rows.row(0);
    int firstRank = rankOf(from);
    int found = takeEntries(from, first + rows.row(count - 1) + 1, levels);
    int[] defined = levels.definitions;
    Selection present = Selection.all(found);
    if (levels.count - offset > count) {
      present = keepRows(defined, offset, rows);
      levels.count = offset + count;
    }
    Vector read = values().read(firstRank, present);
    if (present.count() == count) {
      return read;
    }
    boolean[] nulls = new boolean[count];
    for (int i = 0; i < count; i++) {
      nulls[i] = defined[offset + i] != definition;
    }
    return NullableValues.spread(read, nulls, count);
  }

  /**
   * The entry, at or after {@code from}, that starts a row after {@code passed} others have
   * started; or else the complement of how many rows start in the rest of the page.
   */
  int findRow(int from, int passed) {
    return rowFinder.findZero(from, size, passed);
  }

  /** How many stored values come before this entry. */
  int rankOf(int entry) {
    rank += isFull() ? entry - position : definitions.count(definition, position, entry);
    position = entry;
    return rank;
  }

  /** Adds these entries' levels, and returns how many of them have a value. */
  int takeEntries(int from, int to, Levels levels) {
    int before = rankOf(from);
    int start = levels.extend(to - from);
    int end = levels.count;
    int[] defined = levels.definitions;
    repetitions.read(from, to - from, levels.repetitions, start);
    int found = to - from;
    long seen = 1L << definition;
    if (isFull()) {
      Arrays.fill(defined, start, end, definition);
    } else {
      definitions.read(from, to - from, defined, start);
      for (int i = start; i < end; i++) {
        seen |= 1L << defined[i];
        found -= -(defined[i] ^ definition) >>> 31;
      }
    }
    levels.seen |= seen;
    position = to;
    rank = before + found;
    return found;
  }

  /** Moves the selected rows' levels together, and returns the positions of their values. */
  private Selection keepRows(int[] defined, int offset, Selection rows) {
    int[] positions = new int[rows.count()];
    int base = offset - rows.row(0);
    int entry = offset;
    int passed = 0;
    int found = 0;
    for (int i = 0; i < positions.length; i++) {
      for (int row = base + rows.row(i); entry < row; entry++) {
        passed += defined[entry] == definition ? 1 : 0;
      }
      int level = defined[entry++];
      int present = level == definition ? 1 : 0;
      defined[offset + i] = level;
      positions[found] = passed;
      found += present;
      passed += present;
    }
    return new Selection(positions, found);
  }

  private static HybridDecoder decoder(ByteInput levels, int highest) {
    return highest == 0
        ? HybridDecoder.zeros()
        : new HybridDecoder(levels.copy(), HybridEncoder.width(highest));
  }
}
