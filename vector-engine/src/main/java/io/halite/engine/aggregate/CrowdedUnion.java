package io.halite.engine.aggregate;

import io.halite.type.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.Util;

/**
 * The union of stored bitmaps whose ids crowd into few containers, as a year of days' customers do.
 * It reads Roaring's portable format in place, a key at a time, and marks each listed id in a byte
 * of its own. The library's unions make objects for each container, and read a word to set a bit.
 */
final class CrowdedUnion {
  private static final VarHandle CHARS =
      MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** With less input for each key, turning its marks into bits costs more than they save. */
  private static final int MIN_BYTES_PER_KEY = 32 << 10;

  /** Asking a state whether it has a key takes as long as reading this much. */
  private static final int BYTES_PER_LOOK = 16;

  private static final int IDS_PER_KEY = 1 << Character.SIZE;
  private static final int WORDS = IDS_PER_KEY / Long.SIZE;

  /** Multiplying gathers the lowest bit of each byte in the top one. */
  private static final long GATHER = 0x0102040810204080L;

  private CrowdedUnion() {}

  /**
   * Null if the states are better left to the library, which also refuses what is no bitmap.
   *
   * @param bytes the size of them all
   */
  static @Nullable RoaringBitmap of(List<Bytes> states, long bytes) {
    if (bytes < MIN_BYTES_PER_KEY) {
      return null;
    }
    Reader[] readers = new Reader[states.size()];
    int first = IDS_PER_KEY;
    int last = 0;
    for (int i = 0; i < readers.length; i++) {
      Reader reader = Reader.of(states.get(i).array());
      if (reader == null) {
        return null;
      }
      readers[i] = reader;
      first = Math.min(first, reader.key(0));
      last = Math.max(last, reader.key(reader.count - 1));
    }
    long bytesPerKey = MIN_BYTES_PER_KEY + (long) BYTES_PER_LOOK * readers.length;
    return bytes < (last - first + 1) * bytesPerKey ? null : of(readers, first, last);
  }

  private static @Nullable RoaringBitmap of(Reader[] readers, int first, int last) {
    RoaringBitmap union = new RoaringBitmap();
    byte[] marks = new byte[IDS_PER_KEY];
    for (int key = first; key <= last; key++) {
      long[] words = new long[WORDS];
      boolean marked = false;
      for (Reader reader : readers) {
        marked |= reader.isAt(key) && reader.read(words, marks);
      }
      if (marked) {
        moveMarks(marks, words);
      }
      Container container = new BitmapContainer(words, /* newCardinality= */ -1).repairAfterLazy();
      if (!container.isEmpty()) {
        union.append((char) key, container);
      }
    }
    for (Reader reader : readers) {
      if (reader.next < reader.count) {
        return null; // Its keys do not ascend.
      }
    }
    return union;
  }

  private static void moveMarks(byte[] marks, long[] words) {
    for (int word = 0; word < WORDS; word++) {
      long bits = 0;
      for (int bit = 0; bit < Long.SIZE; bit += Byte.SIZE) {
        bits |= (((long) LONGS.get(marks, word * Long.SIZE + bit) * GATHER) >>> 56) << bit;
      }
      words[word] |= bits;
    }
    Arrays.fill(marks, (byte) 0);
  }

  /** A state's containers, in order. */
  private static final class Reader {
    private static final int COOKIE = 12346;
    private static final int COOKIE_WITH_RUNS = 12347;
    private static final int MOST_LISTED_IDS = 4096;
    private static final int FEWEST_WITH_OFFSETS = 4;

    private final byte[] state;
    private final int count;

    /** If so, a bit for each container follows the cookie, and says whether it is one of runs. */
    private final boolean hasRuns;

    /** Where each container's key and its number of ids, less one, are listed. */
    private final int header;

    private int next;
    private int position;

    private Reader(byte[] state, int count, boolean hasRuns) {
      this.state = state;
      this.count = count;
      this.hasRuns = hasRuns;
      header = Integer.BYTES + (hasRuns ? (count + 7) / Byte.SIZE : Integer.BYTES);
      boolean hasOffsets = !hasRuns || count >= FEWEST_WITH_OFFSETS;
      position = header + count * Integer.BYTES * (hasOffsets ? 2 : 1);
    }

    /** Null unless it starts as a bitmap with some ids does. */
    static @Nullable Reader of(byte[] state) {
      int cookie = (int) INTS.get(state, 0);
      if ((char) cookie == COOKIE_WITH_RUNS) {
        return new Reader(state, 1 + (cookie >>> Character.SIZE), true);
      }
      int count = cookie == COOKIE ? (int) INTS.get(state, Integer.BYTES) : 0;
      return count > 0 && count <= IDS_PER_KEY ? new Reader(state, count, false) : null;
    }

    int key(int container) {
      return number(header + container * Integer.BYTES);
    }

    boolean isAt(int key) {
      return next < count && key(next) == key;
    }

    /** Adds the next container's ids to the words, or else to the marks, and then says so. */
    boolean read(long[] words, byte[] marks) {
      int container = next++;
      if (hasRuns && (state[Integer.BYTES + (container >>> 3)] & (1 << (container & 7))) != 0) {
        readRuns(words);
        return false;
      }
      int ids = 1 + number(header + container * Integer.BYTES + Character.BYTES);
      if (ids > MOST_LISTED_IDS) {
        readBits(words);
        return false;
      }
      readList(ids, marks);
      return true;
    }

    private void readList(int ids, byte[] marks) {
      int from = position;
      for (int i = 0; i < ids; i++) {
        marks[number(from + i * Character.BYTES)] = 1;
      }
      position += ids * Character.BYTES;
    }

    private void readBits(long[] words) {
      int from = position;
      for (int i = 0; i < WORDS; i++) {
        words[i] |= (long) LONGS.get(state, from + i * Long.BYTES);
      }
      position += WORDS * Long.BYTES;
    }

    private void readRuns(long[] words) {
      int runs = number(position);
      position += Character.BYTES;
      for (int run = 0; run < runs; run++, position += 2 * Character.BYTES) {
        int start = number(position);
        Util.setBitmapRange(words, start, start + 1 + number(position + Character.BYTES));
      }
    }

    private int number(int at) {
      return (char) CHARS.get(state, at);
    }
  }
}
