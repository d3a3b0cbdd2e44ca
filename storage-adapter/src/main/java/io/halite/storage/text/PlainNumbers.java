package io.halite.storage.text;

import com.fasterxml.jackson.core.io.NumberInput;
import io.halite.engine.expr.value.Decimals;
import io.halite.type.DataType;

/**
 * Reads numbers that have only a minus and a point besides their digits. It gives what {@link
 * Spelling#parse} would, or declines.
 */
final class PlainNumbers {
  static final long DECLINED = Long.MIN_VALUE;

  private static final int LONGEST = DataType.MAX_LONG_PRECISION + 1;

  private final boolean hasPoint;
  private final char[] characters = new char[LONGEST + 1];

  /** The digits after the point in the latest number. */
  private int scale;

  PlainNumbers(Spelling spelling) {
    hasPoint = spelling.hasDecimalPoint();
  }

  /** Returns how many are {@link #DECLINED}, as NULLs are. */
  int readExact(Fields fields, DataType type, long[] values) {
    long least = Decimals.minLong(type);
    long most = Decimals.maxLong(type);
    int wantedScale = type.scale();
    int longest = DataType.MAX_LONG_PRECISION - wantedScale;
    byte[] text = fields.text();
    int declined = 0;
    for (int i = 0; i < values.length; i++) {
      int minus = minus(text, fields.start(i));
      long digits = digits(text, fields.start(i) + minus, fields.end(i), longest);
      if (digits >= 0 && scale <= wantedScale) {
        long value = ((digits ^ -minus) + minus) * Decimals.power(wantedScale - scale);
        if (value >= least && value <= most) {
          values[i] = value;
          continue;
        }
      }
      values[i] = DECLINED;
      declined++;
    }
    return declined;
  }

  /** Returns how many it declined, which are NaN. */
  int readDoubles(Fields fields, double[] values) {
    byte[] text = fields.text();
    int declined = 0;
    for (int i = 0; i < values.length; i++) {
      int minus = minus(text, fields.start(i));
      int first = fields.start(i) + minus;
      long digits = digits(text, first, fields.end(i), LONGEST);
      if (digits < 0) {
        values[i] = Double.NaN;
        declined++;
      } else {
        // One division of two exact doubles rounds correctly.
        double size =
            digits < 1L << 53
                ? digits / (double) Decimals.power(scale)
                : nearest(text, first, fields.end(i));
        values[i] = size * (1 - 2 * minus);
      }
    }
    return declined;
  }

  /** How many digits follow the point in a number of any length, or -1. It takes no minus. */
  int scale(byte[] text, int start, int end) {
    // Digits that overflow to -1 are only declined.
    return digits(text, start, end, Integer.MAX_VALUE) == -1 ? -1 : scale;
  }

  /** 1 or 0, without a branch, since signs are hard to predict. */
  private static int minus(byte[] text, int start) {
    return (((text[start] & 0xFF) ^ '-') - 1) >>> 31;
  }

  /**
   * All the digits as one number, which may overflow, or -1 if the text is too long or not plain.
   */
  private long digits(byte[] text, int start, int end, int longest) {
    scale = 0;
    if (start >= end || end - start > longest) {
      return -1;
    }
    long digits = 0;
    int at = start;
    int count = ((end - start - 1) & 7) + 1;
    do {
      long word = Digits.word(text, at, count);
      at += count;
      count = Long.BYTES;
      long others = Digits.others(word);
      if (others == 0) {
        digits = digits * 100_000_000 + Digits.value(word);
      } else {
        int point = Long.numberOfTrailingZeros(others) & -Byte.SIZE;
        int following = end - at + 7 - (point >> 3);
        boolean isPoint = (others & (others - 1)) == 0 && (byte) (word >>> point) == ('.' ^ '0');
        if (!isPoint || !hasPoint || scale > 0 || following == 0) {
          return -1;
        }
        scale = following;
        long before = (1L << point) - 1;
        long closedUp = ((word & before) << Byte.SIZE) | (word & (~before << Byte.SIZE));
        digits = digits * 10_000_000 + Digits.value(closedUp);
      }
    } while (at < end);
    return digits;
  }

  private double nearest(byte[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      characters[i - start] = (char) text[i];
    }
    return NumberInput.parseDouble(characters, 0, end - start, true);
  }
}
