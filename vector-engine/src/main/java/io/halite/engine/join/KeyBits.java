package io.halite.engine.join;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's test of numbers against a bitmap of keys. It may pass a NULL. */
final class KeyBits implements Sieve {
  /** While under one row in this many passes, a branch on the outcome is seldom mispredicted. */
  private static final int RARE = 16;

  /** A dictionary's entries are all tested once there has been a row for this many of them. */
  private static final int ENTRIES_PER_ROW = 4;

  private final long[] words;
  private final long low;

  /** The bitmap has two to this power of bits. */
  private final int width;

  private final Sieve general;
  private int[] rows = {};
  private boolean isRare;

  private @Nullable LongVector dictionary;
  private long rowsOfDictionary;

  /** By entry, 1 if it is a key. */
  private byte @Nullable [] flags;

  /**
   * The first bit is that of {@code low}. Vectors that are not of numbers go to {@code general}.
   */
  KeyBits(long[] words, long low, Sieve general) {
    this.words = words;
    this.low = low;
    this.general = general;
    width = Integer.numberOfTrailingZeros(words.length * Long.SIZE);
  }

  @Override
  public Sifted sift(Vector values) {
    int count = values.size();
    rows = rows.length < count ? new int[count] : rows;
    int kept;
    if (values instanceof LongVector longs) {
      kept = selectNumbers(longs.values(), count);
    } else if (values instanceof DictionaryVector coded
        && coded.dictionary() instanceof LongVector entries) {
      byte[] known = flagsOf(entries, count);
      kept =
          known == null
              ? selectNumbers(entries.gather(coded.codes(), count).values(), count)
              : selectCodes(known, coded.codes(), count);
    } else {
      return general.sift(values);
    }
    return Sifted.of(values, Selection.of(Arrays.copyOf(rows, kept), kept, count));
  }

  private int selectNumbers(long[] values, int count) {
    int candidates = isRare ? findCandidates(values, count) : count;
    int kept = isRare ? confirm(values, candidates) : selectEach(values, count);
    isRare = (isRare ? candidates : kept) < count / RARE;
    return kept;
  }

  private int selectEach(long[] values, int count) {
    int[] passed = rows;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      passed[kept] = row;
      kept += bit(values[row]);
    }
    return kept;
  }

  /** Wraps a number that is out of range around, and so finds some that are not keys. */
  private int findCandidates(long[] values, int count) {
    int[] passed = rows;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      if ((wordOf(values[row] - low) & 1) != 0) {
        passed[kept++] = row;
      }
    }
    return kept;
  }

  private int confirm(long[] values, int candidates) {
    int[] passed = rows;
    int kept = 0;
    for (int i = 0; i < candidates; i++) {
      passed[kept] = passed[i];
      kept += bit(values[passed[i]]);
    }
    return kept;
  }

  private int selectCodes(byte[] known, int[] codes, int count) {
    int[] passed = rows;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      passed[kept] = row;
      kept += known[codes[row]];
    }
    return kept;
  }

  @SuppressWarnings("ReferenceEquality") // Work per entry is remembered by identity.
  private byte @Nullable [] flagsOf(LongVector entries, int count) {
    if (entries != dictionary) {
      dictionary = entries;
      rowsOfDictionary = 0;
      flags = null;
    }
    rowsOfDictionary += count;
    if (flags == null && rowsOfDictionary * ENTRIES_PER_ROW >= entries.size()) {
      long[] values = entries.values();
      byte[] known = new byte[entries.size()];
      for (int entry = 0; entry < known.length; entry++) {
        known[entry] = (byte) bit(values[entry]);
      }
      flags = known;
    }
    return flags;
  }

  /** Has no branch, since whether a key is in range is often a toss-up. */
  private int bit(long value) {
    long offset = value - low;
    return (int) (wordOf(offset) & (((offset >>> width) - 1) >>> 63));
  }

  /** The bitmap from this bit to the end of its word. */
  private long wordOf(long offset) {
    return words[(int) (offset >>> 6) & (words.length - 1)] >>> offset;
  }
}
