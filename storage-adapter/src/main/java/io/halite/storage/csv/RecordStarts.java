package io.halite.storage.csv;

import io.halite.engine.exec.Execution;
import io.halite.storage.text.TextFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds the first line end past a position that is outside quotes. It follows the parser's rule
 * that a quote opens only a field's start, and looks at nothing but quotes on the way, eight bytes
 * at a time.
 */
final class RecordStarts implements TextFile.Search {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private final byte delimiter;
  private final byte quote;
  private final long least;
  private final Execution execution;
  private boolean quoted;
  private long closedAt = Long.MIN_VALUE;

  /** The byte before the block. */
  private byte before = '\n';

  /** The search must begin at a record's start. Both characters are ASCII. */
  RecordStarts(char delimiter, char quote, long least, Execution execution) {
    this.delimiter = (byte) delimiter;
    this.quote = (byte) quote;
    this.least = least;
    this.execution = execution;
  }

  @Override
  public int find(byte[] block, int length, long position) {
    execution.checkCancelled();
    int early = (int) Math.max(0, Math.min(length, least - position));
    for (int i = nextQuote(block, 0, early); i < early; i = nextQuote(block, i + 1, early)) {
      passQuote(block, i, position);
    }
    for (int i = early; i < length; i++) {
      byte previous = i == 0 ? before : block[i - 1];
      if (!quoted
          && (previous == '\n' || (previous == '\r' && block[i] != '\n'))
          && (i > 0 || position >= least)) {
        return i;
      }
      if (block[i] == quote) {
        passQuote(block, i, position);
      }
    }
    before = block[length - 1];
    return -1;
  }

  private void passQuote(byte[] block, int index, long position) {
    if (quoted) {
      quoted = false;
      closedAt = position + index;
    } else {
      byte previous = index == 0 ? before : block[index - 1];
      quoted =
          previous == delimiter
              || previous == '\n'
              || previous == '\r'
              || closedAt == position + index - 1;
    }
  }

  private int nextQuote(byte[] block, int from, int to) {
    long quotes = ONES * quote;
    int i = from;
    for (; i + Long.BYTES <= to; i += Long.BYTES) {
      long word = (long) WORDS.get(block, i) ^ quotes;
      long zeros = (word - ONES) & ~word & (ONES << 7);
      if (zeros != 0) {
        return i + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (i < to && block[i] != quote) {
      i++;
    }
    return i;
  }
}
