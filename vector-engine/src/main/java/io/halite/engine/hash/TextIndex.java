package io.halite.engine.hash;

import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct texts, and keeps them as UTF-8 in a few large arrays. Millions of strings would
 * take four times the memory, and the garbage collector would copy each several times. NULL is a
 * text like any other.
 */
public final class TextIndex {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final int FIRST_PAGE_BYTES = 256;
  private static final int PAGE_BYTES = 256 << 10;

  /** A text's length and number come before its bytes, at a multiple of this. */
  private static final int HEADER = 2 * Integer.BYTES;

  /** A place is a page's number, and below it an offset in headers. */
  private static final int OFFSET_BITS = Integer.numberOfTrailingZeros(PAGE_BYTES / HEADER);

  private static final int MAX_PAGES = Integer.MAX_VALUE >>> OFFSET_BITS;

  private static final int MAX_VECTOR_BYTES = 1 << 30;

  /** They hold places and not numbers, which spares a look-up one miss of the caches. */
  private final HashSlots slots = new HashSlots();

  private byte[][] pages = {new byte[FIRST_PAGE_BYTES]};

  private int lastPage;
  private int used;
  private long pageBytes;

  /** By number. */
  private int[] places = new int[16];

  private int nullId = -1;

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that have no effect.
  private int prefetched;

  public int size() {
    return slots.size();
  }

  /** About how much heap it takes. */
  public long bytes() {
    return slots.bytes() + pageBytes + (long) Integer.BYTES * places.length;
  }

  /** The number of NULL, or -1 if none was added. */
  int nullId() {
    return nullId;
  }

  /** Writes the number of each text to {@code ids}, numbering new ones in their order. */
  public void add(Vector texts, int[] ids) {
    Vector rows = asRows(texts);
    TextTile tile = new TextTile(rows.size());
    for (int from = 0; from < rows.size(); from += tile.count) {
      tile.fill(rows, from);
      addTile(tile, ids, from);
    }
  }

  /** Adds another's texts, and gives the number here of each. */
  public int[] addAll(TextIndex other) {
    int[] ids = new int[other.size()];
    TextTile tile = new TextTile(ids.length);
    for (int from = 0; from < ids.length; from += tile.count) {
      other.fill(tile, from);
      addTile(tile, ids, from);
    }
    return ids;
  }

  /** Writes the number of each text, or -1, to {@code ids}. Threads may call this at once. */
  void find(Vector texts, int[] ids) {
    Vector rows = asRows(texts);
    TextTile tile = new TextTile(rows.size());
    Arrays.fill(ids, 0, rows.size(), -1);
    for (int from = 0; from < rows.size(); from += tile.count) {
      tile.fill(rows, from);
      verify(tile, guess(tile), ids, from);
    }
  }

  public @Nullable String text(int id) {
    int place = places[id];
    return TextTile.decode(page(place), offset(place) + HEADER, length(place));
  }

  /** Some texts by number, all of which were added as bytes. Null if one array cannot hold them. */
  @Nullable TextVector utf8(int[] ids) {
    int[] offsets = new int[ids.length + 1];
    for (int row = 0; row < ids.length; row++) {
      long end = (long) offsets[row] + byteCount(ids[row]);
      if (end > MAX_VECTOR_BYTES) {
        return null;
      }
      offsets[row + 1] = (int) end;
    }
    byte[] bytes = new byte[offsets[ids.length] + TextVector.PADDING];
    boolean[] nulls = null;
    for (int row = 0; row < ids.length; row++) {
      int place = places[ids[row]];
      int length = offsets[row + 1] - offsets[row];
      System.arraycopy(page(place), offset(place) + HEADER, bytes, offsets[row], length);
      if (ids[row] == nullId) {
        nulls = nulls == null ? new boolean[ids.length] : nulls;
        nulls[row] = true;
      }
    }
    return new TextVector(bytes, offsets, nulls);
  }

  int byteCount(int id) {
    return Math.max(0, length(places[id]));
  }

  private static Vector asRows(Vector texts) {
    return texts instanceof TextVector ? texts : texts.flatten();
  }

  /** With one or more of its own texts, which lie in one page, from this number on. */
  private void fill(TextTile tile, int from) {
    int most = Math.min(tile.starts.length, size() - from);
    int page = places[from] >>> OFFSET_BITS;
    int count = 0;
    for (; count < most && places[from + count] >>> OFFSET_BITS == page; count++) {
      tile.starts[count] = offset(places[from + count]) + HEADER;
      tile.lengths[count] = length(places[from + count]);
    }
    tile.bytes = pages[page];
    tile.count = count;
    tile.hash();
  }

  /** Lists and counts the tile's rows whose hash some text has, and loads those texts. */
  private int guess(TextTile tile) {
    int[] likely = tile.places;
    int[] rows = tile.rows;
    slots.guess(tile.hashes, tile.count, likely, rows);
    int found = 0;
    for (int row = 0; row < tile.count; row++) {
      rows[found] = row;
      found += ~likely[row] >>> 31;
    }
    int loaded = 0;
    for (int i = slots.isLarge() ? 0 : found; i < found; i++) {
      loaded |= length(likely[rows[i]]);
    }
    // Never, so that threads do not fight over the field.
    if (loaded < TextTile.NULL) {
      prefetched = loaded;
    }
    return found;
  }

  private void verify(TextTile tile, int guessed, int[] ids, int offset) {
    for (int i = 0; i < guessed; i++) {
      int row = tile.rows[i];
      int place = tile.places[row];
      ids[offset + row] = isAt(place, tile, row) ? idAt(place) : findOne(tile, row);
    }
  }

  private void addTile(TextTile tile, int[] ids, int offset) {
    if (slots.isLarge()) {
      guess(tile);
    }
    for (int row = 0; row < tile.count; row++) {
      int id = findOne(tile, row);
      ids[offset + row] = id < 0 ? append(tile, row) : id;
    }
  }

  private int findOne(TextTile tile, int row) {
    int hash = tile.hashes[row];
    for (int slot = slots.first(hash); slots.idAt(slot) >= 0; slot = slots.next(slot, hash)) {
      if (isAt(slots.idAt(slot), tile, row)) {
        return idAt(slots.idAt(slot));
      }
    }
    return -1;
  }

  private boolean isAt(int place, TextTile tile, int row) {
    int length = tile.lengths[row];
    return length(place) == length
        && TextVector.areSame(
            page(place), offset(place) + HEADER, tile.bytes, tile.starts[row], length);
  }

  private int append(TextTile tile, int row) {
    int id = size();
    int length = tile.lengths[row];
    int needed = (2 * HEADER + length - 1) & -HEADER;
    if (needed > pages[lastPage].length - used) {
      addPage(Math.max(needed, 2 * Math.min(PAGE_BYTES / 2, pages[lastPage].length)));
    }
    if (id == places.length) {
      places = Arrays.copyOf(places, id + (id >> 1));
    }
    INTS.set(pages[lastPage], used, length);
    INTS.set(pages[lastPage], used + Integer.BYTES, id);
    if (length == TextTile.NULL) {
      nullId = id;
    } else {
      System.arraycopy(tile.bytes, tile.starts[row], pages[lastPage], used + HEADER, length);
    }
    places[id] = lastPage << OFFSET_BITS | used / HEADER;
    used += needed;
    slots.put(tile.hashes[row], places[id]);
    return id;
  }

  private void addPage(int size) {
    if (lastPage + 1 == MAX_PAGES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "a join, GROUP BY or DISTINCT holds at most 16 GB of text at once; lower memory_limit"
              + " so that it spills");
    }
    pages = ++lastPage < pages.length ? pages : Arrays.copyOf(pages, 2 * lastPage);
    pages[lastPage] = new byte[size];
    pageBytes += size;
    used = 0;
  }

  private byte[] page(int place) {
    return pages[place >>> OFFSET_BITS];
  }

  private static int offset(int place) {
    return (place & ((1 << OFFSET_BITS) - 1)) * HEADER;
  }

  private int length(int place) {
    return (int) INTS.get(page(place), offset(place));
  }

  private int idAt(int place) {
    return (int) INTS.get(page(place), offset(place) + Integer.BYTES);
  }
}
