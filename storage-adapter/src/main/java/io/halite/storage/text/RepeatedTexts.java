package io.halite.storage.text;

import io.halite.engine.vector.TextVector;
import java.util.Arrays;

/**
 * Numbers a column's short texts from 1, until there prove to be too many. Up to 16 bytes are told
 * apart by their length and their first and last words.
 */
final class RepeatedTexts {
  private static final int MOST_ENTRIES = 4096;
  private static final int LONGEST = 48;
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  /** An entry has a length, a first and a last word, and then those between. */
  private static final int WORDS = 1 + LONGEST / Long.BYTES;

  private long[] entries = new long[64 * WORDS];
  private char[] table = new char[8 * 64];

  /** Code 0 is NULL. */
  private int size = 1;

  int size() {
    return size;
  }

  /** Gives codes to the fields from one on, and returns the first that is new, or their count. */
  int find(Fields fields, int from, int[] codes) {
    byte[] text = fields.text();
    for (int i = from; i < codes.length; i++) {
      if (!fields.isNull(i)) {
        int length = fields.end(i) - fields.start(i);
        codes[i] = length > LONGEST ? 0 : table[bucket(text, fields.start(i), length)];
        if (codes[i] == 0) {
          return i;
        }
      }
    }
    return codes.length;
  }

  /** Gives a new text the next code, or returns false if it cannot be kept. */
  boolean add(Fields fields, int field) {
    byte[] text = fields.text();
    int start = fields.start(field);
    int length = fields.end(field) - start;
    if (length > LONGEST || size == MOST_ENTRIES) {
      return false;
    }
    if (size * WORDS == entries.length) {
      grow();
    }
    table[bucket(text, start, length)] = (char) size;
    int entry = size++ * WORDS;
    entries[entry] = length;
    entries[entry + 1] = first(text, start, length);
    entries[entry + 2] = last(text, start, length);
    for (int word = 1; word <= between(length); word++) {
      entries[entry + 2 + word] = TextVector.word(text, start + word * Long.BYTES);
    }
    return true;
  }

  /** The bucket that has this text, or the empty one where it belongs. */
  private int bucket(byte[] text, int start, int length) {
    long first = first(text, start, length);
    long last = last(text, start, length);
    long hash = mix(mix(length, first), last);
    for (int word = 1; word <= between(length); word++) {
      hash = mix(hash, TextVector.word(text, start + word * Long.BYTES));
    }
    for (int bucket = home(hash); ; bucket = next(bucket)) {
      int entry = table[bucket] * WORDS;
      long differences =
          (entries[entry] ^ length) | (entries[entry + 1] ^ first) | (entries[entry + 2] ^ last);
      for (int word = 1; word <= between(length); word++) {
        differences |= entries[entry + 2 + word] ^ TextVector.word(text, start + word * Long.BYTES);
      }
      if (differences == 0 || entry == 0) {
        return bucket;
      }
    }
  }

  private void grow() {
    entries = Arrays.copyOf(entries, 4 * entries.length);
    table = new char[4 * table.length];
    for (int code = 1; code < size; code++) {
      long hash = entries[code * WORDS];
      int words = 2 + Math.max(0, between((int) hash));
      for (int word = 1; word <= words; word++) {
        hash = mix(hash, entries[code * WORDS + word]);
      }
      int bucket = home(hash);
      while (table[bucket] != 0) {
        bucket = next(bucket);
      }
      table[bucket] = (char) code;
    }
  }

  private int home(long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(table.length - 1L));
  }

  private int next(int bucket) {
    return (bucket + 1) & (table.length - 1);
  }

  private static long mix(long hash, long word) {
    return (Long.rotateRight(hash, 29) ^ word) * SPREAD;
  }

  /** How many words it takes to cover what the first and last leave. It may be negative. */
  private static int between(int length) {
    return (length - Long.BYTES - 1) >> 3;
  }

  private static long first(byte[] text, int start, int length) {
    return TextVector.word(text, start) & mask(length);
  }

  private static long last(byte[] text, int start, int length) {
    return TextVector.word(text, start + Math.max(0, length - Long.BYTES)) & mask(length);
  }

  /** In two shifts, since one of 64 bits would do nothing. */
  private static long mask(int length) {
    int half = 4 * Math.min(length, Long.BYTES);
    return ~(-1L << half << half);
  }
}
