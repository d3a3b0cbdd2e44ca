package io.halite.engine.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.memory.Capacity;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** MIN or MAX of text, binary, nested values and decimals past a long. */
final class BoxedExtreme extends BoxedAccumulator {
  private static final int ARRAY_HEADER = 24;

  private final boolean isMax;

  /**
   * Each group's best of the texts that came as bytes. It becomes a string when it is asked for.
   */
  private byte[] @Nullable [] encoded = {};

  private long encodedBytes;
  private int groupCount;

  BoxedExtreme(Extreme function) {
    super(function.type());
    isMax = function.isMax();
  }

  @Override
  public void ensureGroups(int count) {
    super.ensureGroups(count);
    groupCount = Math.max(groupCount, count);
  }

  @Override
  public void add(Vector[] arguments, int[] groups, int count) {
    if (!(arguments[0] instanceof TextVector texts)) {
      super.add(arguments, groups, count);
      return;
    }
    if (groupCount > encoded.length) {
      encoded = Arrays.copyOf(encoded, Capacity.grow(encoded.length, groupCount));
    }
    byte[] bytes = texts.bytes();
    for (int row = 0; row < count; row++) {
      byte[] best = encoded[groups[row]];
      int from = texts.offsets()[row];
      int to = from + texts.length(row);
      if (!texts.isNull(row)
          && (best == null
              || wins(Arrays.compareUnsigned(bytes, from, to, best, 0, best.length)))) {
        encodedBytes += to - from + (best == null ? ARRAY_HEADER : -best.length);
        encoded[groups[row]] = Arrays.copyOfRange(bytes, from, to);
      }
    }
  }

  @Override
  public long bytes(int groups, long inputBytes) {
    // With room for the strings that they become.
    return super.bytes(groups, inputBytes) + 2 * encodedBytes;
  }

  @Override
  public Vector states(int from, int to) {
    @Nullable Object[] texts = new Object[Math.max(0, Math.min(to, encoded.length) - from)];
    for (int i = 0; i < texts.length; i++) {
      byte[] best = encoded[from + i];
      if (best != null) {
        texts[i] = new String(best, UTF_8);
        encoded[from + i] = null;
        encodedBytes -= ARRAY_HEADER + best.length;
      }
    }
    merge(new ObjectVector(texts, texts.length), Selection.range(from, to), texts.length);
    return super.states(from, to);
  }

  private boolean wins(int order) {
    return isMax ? order > 0 : order < 0;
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
      if (!texts.isNull(row) && (texts.isNull(best) || wins(order))) {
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
    return wins(Values.compareWithSigns(next, current)) ? next : current;
  }
}
