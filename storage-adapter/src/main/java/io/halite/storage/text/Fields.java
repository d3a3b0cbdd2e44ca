package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVector;

/**
 * The text of one column in some rows.
 *
 * @param text UTF-8, with {@link TextVector#PADDING}
 * @param bounds pairs of a start and an end in the text. Both are 0 for NULL
 * @param indexes of each row's pair
 */
record Fields(byte[] text, int[] bounds, int[] indexes) {
  int count() {
    return indexes.length;
  }

  int start(int field) {
    return bounds[indexes[field]];
  }

  int end(int field) {
    return bounds[indexes[field] + 1];
  }

  boolean isNull(int field) {
    return start(field) == 0;
  }

  String string(int field) {
    return new String(text, start(field), end(field) - start(field), UTF_8);
  }

  TextVector copy() {
    boolean[] nulls = null;
    for (int i = 0; i < count(); i++) {
      if (isNull(i)) {
        nulls = nulls == null ? new boolean[count()] : nulls;
        nulls[i] = true;
      }
    }
    TextVector copy = TextVector.copyOf(text, bounds, 0, 0, new Selection(indexes, count()));
    return new TextVector(copy.bytes(), copy.offsets(), nulls);
  }
}
