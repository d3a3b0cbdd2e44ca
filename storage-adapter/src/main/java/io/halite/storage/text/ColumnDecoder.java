package io.halite.storage.text;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Turns one slot's text into vectors. Plain numbers and times are read in one loop, and what that
 * declines in another. Other text that repeats is read once.
 */
final class ColumnDecoder {
  /** Text with this many values in hardly more rows would overflow a dictionary. */
  private static final int TRIAL_ENTRIES = 500;

  private static final int TRIAL_ROWS = 512;

  private final Cells cells;
  private final int slot;
  private final DataType type;
  private final Spelling spelling;
  private final PlainNumbers numbers;
  private boolean hasPlainTimes;
  private int failed;

  // Text seen so far, until there proves to be too much of it.
  private @Nullable RepeatedTexts repeated;
  private final VectorBuilder entries;
  private @Nullable Vector dictionary;
  private long codedRows;

  ColumnDecoder(Cells cells, int slot, DataType type, Spelling spelling) {
    this.cells = cells;
    this.slot = slot;
    this.type = type;
    this.spelling = spelling;
    numbers = new PlainNumbers(spelling);
    hasPlainTimes = CommonTypes.isOnTimeLine(type) && !spelling.hasTimeFormat();
    boolean mayRepeat = !type.isExact() && type.kind() != TypeKind.DOUBLE && !type.isNested();
    repeated = mayRepeat ? new RepeatedTexts() : null;
    entries = new VectorBuilder(type, 1);
    entries.add(null);
  }

  /** After a failure, its position among the selected rows. */
  int failed() {
    return failed;
  }

  Vector decode(Selection rows) {
    Fields fields = cells.fields(slot, rows);
    Vector values = null;
    if (type.isExact()) {
      long[] exact = new long[fields.count()];
      values = complete(fields, exact, numbers.readExact(fields, type, exact));
    } else if (type.kind() == TypeKind.DOUBLE) {
      values = doubles(fields);
    } else if (hasPlainTimes) {
      values = times(fields);
    }
    if (values == null && repeated != null) {
      values = coded(fields, repeated);
    }
    if (values != null) {
      return values;
    }
    return type.kind() == TypeKind.VARCHAR ? fields.copy() : boxed(fields, rows);
  }

  private Vector boxed(Fields fields, Selection rows) {
    VectorBuilder values = new VectorBuilder(type, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      Object nested = cells.object(rows.row(i), slot);
      if (nested instanceof HaliteException failure) {
        failed = i;
        throw failure;
      }
      values.add(nested == null ? parse(fields, i) : nested);
    }
    return values.build();
  }

  /** Null once so many are spelt otherwise that each spelling is better read once. */
  private @Nullable Vector times(Fields fields) {
    long[] values = new long[fields.count()];
    int declined = PlainTimes.read(fields, type, values);
    int others = declined;
    for (int i = 0; declined > 0 && i < values.length; i++) {
      others -= fields.isNull(i) ? 1 : 0;
    }
    hasPlainTimes = others <= values.length / 16;
    return hasPlainTimes ? complete(fields, values, declined) : null;
  }

  /** Reads the values that were declined. Null if one does not fit in a long. */
  private @Nullable Vector complete(Fields fields, long[] values, int declined) {
    boolean[] nulls = null;
    for (int i = 0; declined > 0 && i < values.length; i++) {
      if (values[i] != PlainNumbers.DECLINED) {
        continue;
      }
      Object value = parse(fields, i);
      if (value instanceof Long narrow) {
        values[i] = narrow;
      } else if (value != null) {
        return null;
      } else {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[i] = true;
        values[i] = 0;
      }
    }
    return new LongVector(values, nulls, values.length);
  }

  private Vector doubles(Fields fields) {
    double[] values = new double[fields.count()];
    int declined = numbers.readDoubles(fields, values);
    boolean[] nulls = null;
    for (int i = 0; declined > 0 && i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        continue;
      }
      if (parse(fields, i) instanceof Double value) {
        values[i] = value;
      } else {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[i] = true;
        values[i] = 0;
      }
    }
    return new DoubleVector(values, nulls, values.length);
  }

  /** Null once the column has too many values, or too long a one, to keep. */
  private @Nullable Vector coded(Fields fields, RepeatedTexts texts) {
    int[] codes = new int[fields.count()];
    for (int i = texts.find(fields, 0, codes);
        i < codes.length;
        i = texts.find(fields, i + 1, codes)) {
      // A text that cannot be read must get no code.
      Object value = parse(fields, i);
      codes[i] = texts.size();
      boolean hardlyRepeats =
          type.kind() == TypeKind.VARCHAR
              && codes[i] == TRIAL_ENTRIES
              && codedRows + i < TRIAL_ROWS;
      if (hardlyRepeats || !texts.add(fields, i)) {
        repeated = null;
        return null;
      }
      entries.add(value);
    }
    codedRows += codes.length;
    if (dictionary == null || dictionary.size() != entries.size()) {
      dictionary = entries.build();
    }
    return new DictionaryVector(codes, dictionary, codes.length);
  }

  private @Nullable Object parse(Fields fields, int field) {
    failed = field;
    return fields.isNull(field) ? null : spelling.parse(fields.string(field), type);
  }
}
