package io.halite.engine.aggregate;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Values;
import java.util.Arrays;

/** MIN or MAX of text, binary, nested values and decimals past a long. */
final class BoxedExtreme extends BoxedAccumulator {
  private final boolean isMax;

  BoxedExtreme(Extreme function) {
    super(function.type());
    isMax = function.isMax();
  }

  /** Makes no strings of text that is still bytes, and compares each dictionary entry once. */
  @Override
  public void addUngrouped(Vector[] arguments, int count) {
    Vector values = arguments[0];
    if (values instanceof TextVector texts && count > 0) {
      merge(texts.copyRows(new int[] {extremeRow(texts, count)}, 1), new int[1], 1);
    } else if (values instanceof DictionaryVector coded && coded.dictionary().size() < count) {
      Vector entries = usedEntries(coded, count);
      merge(entries, new int[entries.size()], entries.size());
    } else {
      merge(values, new int[count], count);
    }
  }

  /** It is NULL only if all are. UTF-8 is in the order of its code points. */
  private int extremeRow(TextVector texts, int count) {
    byte[] bytes = texts.bytes();
    int[] offsets = texts.offsets();
    int best = 0;
    for (int row = 1; row < count; row++) {
      int order =
          Arrays.compareUnsigned(
              bytes,
              offsets[row],
              offsets[row] + texts.length(row),
              bytes,
              offsets[best],
              offsets[best] + texts.length(best));
      if (!texts.isNull(row) && (texts.isNull(best) || (isMax ? order > 0 : order < 0))) {
        best = row;
      }
    }
    return best;
  }

  /** In the order of their first rows, which decides between equal values. */
  private static Vector usedEntries(DictionaryVector coded, int count) {
    boolean[] seen = new boolean[coded.dictionary().size()];
    int[] codes = coded.codes();
    int[] used = new int[seen.length + 1];
    int found = 0;
    for (int row = 0; row < count; row++) {
      used[found] = codes[row];
      found += seen[codes[row]] ? 0 : 1;
      seen[codes[row]] = true;
    }
    return coded.dictionary().gather(used, found);
  }

  @Override
  Object choose(Object current, Object next) {
    int order = Values.compareWithSigns(next, current);
    return (isMax ? order > 0 : order < 0) ? next : current;
  }
}
