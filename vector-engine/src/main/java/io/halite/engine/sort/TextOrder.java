package io.halite.engine.sort;

import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts distinct values. Texts are sorted as numbers, by eight characters at a time, since
 * comparing two of them misses the processor's caches four times.
 */
final class TextOrder {
  private static final int FEW_TEXTS = 12;
  private static final int MAX_ROUNDS = 8;
  private static final int HIGHEST = 0xFF;

  private final @Nullable Object[] values;
  private final int[] order;
  private final Slices slices;

  private TextOrder(ObjectVector distinct, Slices slices) {
    this.slices = slices;
    values = distinct.values();
    order = Selection.range(0, distinct.size());
  }

  /** The values' positions, ascending with NULL last. They may be of any one boxed type. */
  static int[] of(ObjectVector distinct, Slices slices) {
    TextOrder sort = new TextOrder(distinct, slices);
    int count = distinct.size();
    boolean texts = true;
    for (int i = 0; i < distinct.size() && texts; i++) {
      if (distinct.isNull(i)) {
        sort.order[i] = --count;
        sort.order[count] = i;
      } else {
        texts = distinct.get(i) instanceof String;
      }
    }
    if (texts) {
      sort.byCharacters(0, count, 0, MAX_ROUNDS);
    } else {
      sort.byComparing(0, count);
    }
    return sort.order;
  }

  /** The texts are known to start with {@code same} characters in common. */
  private void byCharacters(int from, int to, int same, int rounds) {
    int count = to - from;
    if (count <= FEW_TEXTS || rounds == 0) {
      byComparing(from, to);
      return;
    }
    int shared = sharedLength(from, to, same);
    long[] keys = new long[count];
    for (int i = 0; i < count; i++) {
      keys[i] = key(text(from + i), shared);
    }
    PackedOrder byKey = new PackedOrder(count, slices);
    byKey.add(keys, Long.SIZE);
    int[] sorted = byKey.finish();
    System.arraycopy(
        new Selection(sorted, count).pick(Arrays.copyOfRange(order, from, to)),
        0,
        order,
        from,
        count);
    for (int start = 0, end = 1; end <= count; end++) {
      if (end == count || keys[sorted[end]] != keys[sorted[start]]) {
        if (end - start > 1) {
          byCharacters(from + start, from + end, shared, end - start == count ? 0 : rounds - 1);
        }
        start = end;
      }
    }
  }

  private int sharedLength(int from, int to, int same) {
    String first = text(from);
    int shared = first.length();
    for (int i = from + 1; i < to && shared > same; i++) {
      String text = text(i);
      int most = Math.min(shared, text.length());
      shared = same;
      while (shared < most && text.charAt(shared) == first.charAt(shared)) {
        shared++;
      }
    }
    return shared;
  }

  /** A later text never has a lower key. It ends at a character that does not fit a byte. */
  private static long key(String text, int start) {
    long key = 0;
    for (int i = 0; i < Long.BYTES && start + i < text.length(); i++) {
      long character = Math.min(HIGHEST, text.charAt(start + i));
      key |= character << (Long.SIZE - Byte.SIZE * (i + 1));
      if (character == HIGHEST) {
        break;
      }
    }
    return key;
  }

  private String text(int position) {
    return (String) Objects.requireNonNull(values[order[position]]);
  }

  private void byComparing(int from, int to) {
    Integer[] boxed = new Integer[to - from];
    Arrays.setAll(boxed, i -> order[from + i]);
    Comparator<Integer> byValue = (a, b) -> Values.compare(values[a], values[b]);
    if (slices.count(boxed.length) > 1) {
      // The sort below finds the sorted slices, and only merges them.
      slices.run(boxed.length, (slice, start, end) -> Arrays.sort(boxed, start, end, byValue));
    }
    Arrays.sort(boxed, byValue);
    for (int i = 0; i < boxed.length; i++) {
      order[from + i] = boxed[i];
    }
  }
}
