package io.halite.planner.model;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.hash.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * Hashes whole rows to 128 bits, from two words for each value. Runs store sums of these, so they
 * never change. One thread uses it at a time.
 */
final class RowHashes {
  private static final int WORDS_PER_VALUE = 2;
  private static final long NUMBER = 1;
  private static final long NULL = 2;

  /** For each column, its latest dictionary and the words of those entries. */
  private final Vector[] dictionaries;

  private final long[][] entryWords;
  private long[] words = {};

  RowHashes(int columnCount) {
    dictionaries = new Vector[columnCount];
    entryWords = new long[columnCount][];
  }

  /** Fills in the two halves of each row's hash. */
  void hash(Batch rows, long[] firsts, long[] seconds) {
    int step = WORDS_PER_VALUE * dictionaries.length;
    if (words.length < step * rows.size()) {
      words = new long[step * rows.size()];
    }
    for (int column = 0; column < dictionaries.length; column++) {
      int start = WORDS_PER_VALUE * column;
      if (rows.column(column) instanceof DictionaryVector coded) {
        putEntries(coded, wordsOfEntries(coded.dictionary(), column), words, start, step);
      } else {
        putAll(rows.column(column), words, start, step);
      }
    }
    hashEach(words, step, firsts, seconds);
  }

  private static void hashEach(long[] words, int step, long[] firsts, long[] seconds) {
    for (int row = 0; row < firsts.length; row++) {
      long[] hash = MurmurHash3.hash(words, step * row, step, 0);
      firsts[row] = hash[0];
      seconds[row] = hash[1];
    }
  }

  @SuppressWarnings("ReferenceEquality") // Work per entry is remembered by identity.
  private long[] wordsOfEntries(Vector dictionary, int column) {
    if (dictionaries[column] != dictionary) {
      dictionaries[column] = dictionary;
      entryWords[column] = new long[WORDS_PER_VALUE * dictionary.size()];
      putAll(dictionary, entryWords[column], 0, WORDS_PER_VALUE);
    }
    return entryWords[column];
  }

  private static void putEntries(
      DictionaryVector coded, long[] entries, long[] words, int start, int step) {
    int[] codes = coded.codes();
    for (int row = 0, at = start; row < coded.size(); row++, at += step) {
      words[at] = entries[WORDS_PER_VALUE * codes[row]];
      words[at + 1] = entries[WORDS_PER_VALUE * codes[row] + 1];
    }
  }

  private static void putAll(Vector values, long[] words, int start, int step) {
    if (values instanceof LongVector numbers && numbers.nulls() == null) {
      long[] own = numbers.values();
      for (int row = 0, at = start; row < numbers.size(); row++, at += step) {
        words[at] = own[row];
        words[at + 1] = NUMBER;
      }
      return;
    }
    for (int row = 0; row < values.size(); row++) {
      long[] own =
          values instanceof TextVector texts && !texts.isNull(row)
              ? hash(texts.bytes(), texts.offsets()[row], texts.length(row))
              : wordsOf(values.get(row));
      words[start + step * row] = own[0];
      words[start + step * row + 1] = own[1];
    }
  }

  private static long[] wordsOf(@Nullable Object value) {
    if (value == null) {
      return new long[] {0, NULL};
    }
    if (value instanceof Long
        || (value instanceof BigInteger number && number.bitLength() < Long.SIZE)) {
      return new long[] {((Number) value).longValue(), NUMBER};
    }
    if (value instanceof Double number) {
      return new long[] {Double.doubleToLongBits(number), NUMBER};
    }
    if (value instanceof List<?> members) {
      long[] all =
          members.stream().flatMapToLong(member -> Arrays.stream(wordsOf(member))).toArray();
      return all.length == 0 ? new long[WORDS_PER_VALUE] : MurmurHash3.hash(all, 0);
    }
    byte[] bytes =
        value instanceof Bytes binary
            ? binary.array()
            : value.toString().getBytes(StandardCharsets.UTF_8);
    return hash(bytes, 0, bytes.length);
  }

  /** The library refuses an empty input, whose hash is zero. */
  private static long[] hash(byte[] bytes, int from, int length) {
    return length == 0 ? new long[WORDS_PER_VALUE] : MurmurHash3.hash(bytes, from, length, 0);
  }
}
