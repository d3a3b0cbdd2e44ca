package io.halite.engine.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.halite.engine.vector.TextVector;
import io.halite.error.ErrorCode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct texts, and keeps them as UTF-8 in a few large arrays. Millions of strings would
 * take four times the memory, and the garbage collector would copy each several times.
 */
public final class TextIndex {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int FIRST_PAGE_BYTES = 256;
  private static final int PAGE_BYTES = 256 << 10;

  /** A text's length and number come before its bytes, at a multiple of this. */
  private static final int HEADER = 2 * Integer.BYTES;

  /** A place is a page's number, and below it an offset in headers. */
  private static final int OFFSET_BITS = Integer.numberOfTrailingZeros(PAGE_BYTES / HEADER);

  private static final int MAX_PAGES = Integer.MAX_VALUE >>> OFFSET_BITS;

  /** They hold places and not numbers, which spares a look-up one miss of the caches. */
  private final HashSlots slots = new HashSlots();

  private byte[][] pages = {new byte[FIRST_PAGE_BYTES]};

  private int lastPage;
  private int used;
  private long pageBytes;

  /** By number. */
  private int[] places = new int[16];

  /** The texts that are being added, as ranges of arrays. */
  private final byte[][] arrays = new byte[HashSlots.TILE][];

  private final int[] starts = new int[HashSlots.TILE];
  private final int[] lengths = new int[HashSlots.TILE];
  private final int[] hashes = new int[HashSlots.TILE];
  private final int[] likely = new int[HashSlots.TILE];

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that have no effect.
  private int prefetched;

  public int size() {
    return slots.size();
  }

  /** About how much heap it takes. */
  public long bytes() {
    return slots.bytes() + pageBytes + (long) Integer.BYTES * places.length;
  }

  /** Writes the number of each string to {@code ids}, numbering new ones. None is null. */
  public void add(@Nullable Object[] texts, int count, int[] ids) {
    for (int from = 0; from < count; from += HashSlots.TILE) {
      int tile = Math.min(HashSlots.TILE, count - from);
      for (int i = 0; i < tile; i++) {
        arrays[i] = ((String) requireNonNull(texts[from + i])).getBytes(UTF_8);
        starts[i] = 0;
        lengths[i] = arrays[i].length;
      }
      addTile(tile, ids, from);
    }
  }

  /** The same for texts that are bytes already. */
  public void add(TextVector texts, int[] ids) {
    int[] offsets = texts.offsets();
    for (int from = 0; from < texts.size(); from += HashSlots.TILE) {
      int tile = Math.min(HashSlots.TILE, texts.size() - from);
      Arrays.fill(arrays, 0, tile, texts.bytes());
      for (int i = 0; i < tile; i++) {
        starts[i] = offsets[from + i];
        lengths[i] = offsets[from + i + 1] - starts[i];
      }
      addTile(tile, ids, from);
    }
  }

  /** Adds another's texts, and gives the number here of each. */
  public int[] addAll(TextIndex other) {
    int[] ids = new int[other.size()];
    for (int from = 0; from < ids.length; from += HashSlots.TILE) {
      int tile = Math.min(HashSlots.TILE, ids.length - from);
      for (int i = 0; i < tile; i++) {
        int place = other.places[from + i];
        arrays[i] = other.page(place);
        starts[i] = offset(place) + HEADER;
        lengths[i] = other.length(place);
      }
      addTile(tile, ids, from);
    }
    return ids;
  }

  public String text(int id) {
    int place = places[id];
    return new String(page(place), offset(place) + HEADER, length(place), UTF_8);
  }

  private void addTile(int count, int[] ids, int offset) {
    for (int i = 0; i < count; i++) {
      hashes[i] = HashSlots.hash(arrays[i], starts[i], lengths[i]);
    }
    if (slots.isLarge()) {
      prefetch(count);
    }
    for (int i = 0; i < count; i++) {
      ids[offset + i] = addOne(arrays[i], starts[i], lengths[i], hashes[i]);
    }
    Arrays.fill(arrays, 0, count, pages[0]);
  }

  private void prefetch(int count) {
    slots.guess(hashes, count, likely);
    int loaded = 0;
    for (int i = 0; i < count; i++) {
      loaded += page(likely[i])[offset(likely[i])];
    }
    prefetched = loaded;
  }

  private int addOne(byte[] array, int start, int length, int hash) {
    int slot = slots.first(hash);
    for (int place = slots.idAt(slot); place >= 0; place = slots.idAt(slot)) {
      byte[] page = page(place);
      if (length(place) == length && isSame(page, offset(place) + HEADER, array, start, length)) {
        return (int) INTS.get(page, offset(place) + Integer.BYTES);
      }
      slot = slots.next(slot, hash);
    }
    int id = size();
    append(id, array, start, length);
    slots.put(hash, places[id]);
    return id;
  }

  private static boolean isSame(byte[] page, int own, byte[] array, int start, int length) {
    if (length < Long.BYTES || length > 2 * Long.BYTES) {
      return Arrays.equals(page, own, own + length, array, start, start + length);
    }
    int last = length - Long.BYTES;
    return (long) LONGS.get(page, own) == (long) LONGS.get(array, start)
        && (long) LONGS.get(page, own + last) == (long) LONGS.get(array, start + last);
  }

  private void append(int id, byte[] array, int start, int length) {
    int needed = (2 * HEADER + length - 1) & -HEADER;
    if (needed > pages[lastPage].length - used) {
      addPage(Math.max(needed, 2 * Math.min(PAGE_BYTES / 2, pages[lastPage].length)));
    }
    if (id == places.length) {
      places = Arrays.copyOf(places, id + (id >> 1));
    }
    INTS.set(pages[lastPage], used, length);
    INTS.set(pages[lastPage], used + Integer.BYTES, id);
    System.arraycopy(array, start, pages[lastPage], used + HEADER, length);
    places[id] = lastPage << OFFSET_BITS | used / HEADER;
    used += needed;
  }

  private void addPage(int size) {
    if (lastPage + 1 == MAX_PAGES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "COUNT(DISTINCT) holds at most 16 GB of text at once; lower memory_limit so that it spills");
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
}
