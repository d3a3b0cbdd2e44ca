package io.halite.engine.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.halite.engine.vector.TextVector;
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
  private static final int FIRST_PAGE_BYTES = 256;
  private static final int PAGE_BYTES = 256 << 10;

  private final HashSlots slots = new HashSlots();

  /** Each text is its length and then its bytes. */
  private byte[][] pages = {new byte[FIRST_PAGE_BYTES]};

  private int lastPage;
  private int used;
  private long pageBytes;

  /** By number, a page in the high half and an offset in the low half. */
  private long[] places = new long[16];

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
    return slots.bytes() + pageBytes + (long) Long.BYTES * places.length;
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
        arrays[i] = other.page(from + i);
        starts[i] = other.start(from + i);
        lengths[i] = other.length(from + i);
      }
      addTile(tile, ids, from);
    }
    return ids;
  }

  public String text(int id) {
    return new String(page(id), start(id), length(id), UTF_8);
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
    long loaded = 0;
    for (int i = 0; i < count; i++) {
      loaded += places[likely[i]];
    }
    for (int i = 0; i < count; i++) {
      loaded += page(likely[i])[start(likely[i]) - 1];
    }
    prefetched = (int) loaded;
  }

  private int addOne(byte[] array, int start, int length, int hash) {
    int slot = slots.first(hash);
    for (int id = slots.idAt(slot); id >= 0; id = slots.idAt(slot)) {
      int own = start(id);
      if (Arrays.equals(page(id), own, own + length(id), array, start, start + length)) {
        return id;
      }
      slot = slots.next(slot, hash);
    }
    int id = size();
    append(id, array, start, length);
    slots.put(hash, id);
    return id;
  }

  private void append(int id, byte[] array, int start, int length) {
    int needed = Integer.BYTES + length;
    if (needed > pages[lastPage].length - used) {
      int size = Math.max(needed, 2 * Math.min(PAGE_BYTES / 2, pages[lastPage].length));
      pages = ++lastPage < pages.length ? pages : Arrays.copyOf(pages, 2 * lastPage);
      pages[lastPage] = new byte[size];
      pageBytes += size;
      used = 0;
    }
    if (id == places.length) {
      places = Arrays.copyOf(places, id + (id >> 1));
    }
    INTS.set(pages[lastPage], used, length);
    System.arraycopy(array, start, pages[lastPage], used + Integer.BYTES, length);
    places[id] = (long) lastPage << Integer.SIZE | (used + Integer.BYTES);
    used += needed;
  }

  private byte[] page(int id) {
    return pages[(int) (places[id] >>> Integer.SIZE)];
  }

  private int start(int id) {
    return (int) places[id];
  }

  private int length(int id) {
    return (int) INTS.get(page(id), start(id) - Integer.BYTES);
  }
}
