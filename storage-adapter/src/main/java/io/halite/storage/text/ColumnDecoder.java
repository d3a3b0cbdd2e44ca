package io.halite.storage.text;

import com.fasterxml.jackson.core.io.NumberInput;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns one slot's text into vectors. Plain numbers need no String, and repeated text is read once.
 */
final class ColumnDecoder {
  private static final long NOT_PLAIN = Long.MIN_VALUE;
  private static final int MOST_ENTRIES = 4096;
  private static final int LONGEST_ENTRY = 48;

  private final Cells cells;
  private final int slot;
  private final DataType type;
  private final Spelling spelling;
  private int row;

  /** The digits after the point in the latest plain number. */
  private int scale;

  // Text seen so far, until there proves to be too much of it. Code 0 is NULL.
  private final VectorBuilder entries;
  private char[][] keys = new char[64][];
  private int[] table = new int[4 * keys.length];
  private @Nullable Vector dictionary;
  private boolean repeats = true;

  ColumnDecoder(Cells cells, int slot, DataType type, Spelling spelling) {
    this.cells = cells;
    this.slot = slot;
    this.type = type;
    this.spelling = spelling;
    entries = new VectorBuilder(type, 1);
    entries.add(null);
  }

  /** The row that was being decoded last. */
  int row() {
    return row;
  }

  Vector decode(Selection rows) {
    Vector values = null;
    if (type.isExact()) {
      values = exact(rows);
    } else if (type.kind() == TypeKind.DOUBLE) {
      values = doubles(rows);
    } else if (repeats && !type.isNested()) {
      values = repeated(rows);
    }
    if (values != null) {
      return values;
    }
    return type.kind() == TypeKind.VARCHAR ? strings(rows) : boxed(rows);
  }

  private Vector strings(Selection rows) {
    @Nullable Object[] values = new Object[rows.count()];
    for (int i = 0; i < values.length; i++) {
      row = rows.row(i);
      int length = cells.length(row, slot);
      values[i] = length < 0 ? null : new String(cells.text(), cells.start(row, slot), length);
    }
    return new ObjectVector(values, values.length);
  }

  private Vector boxed(Selection rows) {
    VectorBuilder values = new VectorBuilder(type, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      row = rows.row(i);
      Object nested = cells.object(row, slot);
      if (nested instanceof HaliteException failure) {
        throw failure;
      }
      values.add(nested == null ? parse() : nested);
    }
    return values.build();
  }

  /** Null if a value does not fit in a long. */
  private @Nullable Vector exact(Selection rows) {
    long[] values = new long[rows.count()];
    boolean[] nulls = null;
    long least = Decimals.minLong(type);
    long most = Decimals.maxLong(type);
    for (int i = 0; i < values.length; i++) {
      row = rows.row(i);
      long digits = plain(DataType.MAX_LONG_PRECISION - type.scale());
      if (digits != NOT_PLAIN && scale <= type.scale()) {
        values[i] = digits * Decimals.power(type.scale() - scale);
        if (values[i] >= least && values[i] <= most) {
          continue;
        }
      }
      Object value = parse();
      if (value instanceof Long narrow) {
        values[i] = narrow;
      } else if (value != null) {
        return null;
      } else {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[i] = true;
      }
    }
    return new LongVector(values, nulls, values.length);
  }

  private Vector doubles(Selection rows) {
    double[] values = new double[rows.count()];
    boolean[] nulls = null;
    for (int i = 0; i < values.length; i++) {
      row = rows.row(i);
      long digits = plain(DataType.MAX_LONG_PRECISION + 1);
      if (digits != NOT_PLAIN) {
        // One division of two exact doubles rounds correctly, but would lose the sign of -0.
        int start = cells.start(row, slot);
        boolean exact = Math.abs(digits) < 1L << 53 && (digits != 0 || cells.text()[start] != '-');
        values[i] =
            exact
                ? digits / (double) Decimals.power(scale)
                : NumberInput.parseDouble(cells.text(), start, cells.length(row, slot), true);
      } else if (parse() instanceof Double value) {
        values[i] = value;
      } else {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[i] = true;
      }
    }
    return new DoubleVector(values, nulls, values.length);
  }

  /** The digits of a number that has only a minus and a point besides, and at most this length. */
  private long plain(int longest) {
    char[] text = cells.text();
    int start = cells.start(row, slot);
    int end = start + cells.length(row, slot);
    int first = start < end && text[start] == '-' ? start + 1 : start;
    if (first >= end || end - first > longest) {
      return NOT_PLAIN;
    }
    long digits = 0;
    scale = 0;
    for (int i = first; i < end; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text[i] == '.' && scale == 0 && i < end - 1 && spelling.hasDecimalPoint()) {
        scale = end - i - 1;
      } else {
        return NOT_PLAIN;
      }
    }
    return digits < 0 ? NOT_PLAIN : first == start ? digits : -digits;
  }

  /** Null once the column has too many values, or too long a one, to keep. */
  private @Nullable Vector repeated(Selection rows) {
    int[] codes = new int[rows.count()];
    char[] text = cells.text();
    for (int i = 0; i < codes.length; i++) {
      row = rows.row(i);
      int length = cells.length(row, slot);
      if (length < 0) {
        continue;
      }
      int start = cells.start(row, slot);
      int bucket = find(text, start, length);
      codes[i] = table[bucket];
      if (codes[i] == 0) {
        if (length > LONGEST_ENTRY || entries.size() == MOST_ENTRIES) {
          repeats = false;
          return null;
        }
        codes[i] = enter(bucket, Arrays.copyOfRange(text, start, start + length));
      }
    }
    if (dictionary == null || dictionary.size() != entries.size()) {
      dictionary = entries.build();
    }
    return new DictionaryVector(codes, dictionary, codes.length);
  }

  /** The bucket that has this text, or the empty one where it belongs. */
  private int find(char[] text, int start, int length) {
    int hash = 0;
    for (int i = start; i < start + length; i++) {
      hash = hash * 31 + text[i];
    }
    int mask = table.length - 1;
    int bucket = ((hash * 0x9E3779B9) >>> 16) & mask;
    while (table[bucket] != 0 && !isSame(keys[table[bucket]], text, start, length)) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private static boolean isSame(char[] key, char[] text, int start, int length) {
    return Arrays.equals(key, 0, key.length, text, start, start + length);
  }

  private int enter(int bucket, char[] key) {
    int code = entries.size();
    entries.add(parse());
    keys[code] = key;
    table[bucket] = code;
    if (entries.size() == keys.length && keys.length < MOST_ENTRIES) {
      keys = Arrays.copyOf(keys, 4 * keys.length);
      table = new int[4 * keys.length];
      for (int known = 1; known <= code; known++) {
        table[find(keys[known], 0, keys[known].length)] = known;
      }
    }
    return code;
  }

  private @Nullable Object parse() {
    int length = cells.length(row, slot);
    return length < 0
        ? null
        : spelling.parse(new String(cells.text(), cells.start(row, slot), length), type);
  }
}
