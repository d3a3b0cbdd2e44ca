package io.halite.engine.hash;

import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A {@link ValueIndex} of text. What came as bytes becomes strings only if they are asked for. */
final class TextValues {
  private final TextIndex index = new TextIndex();

  /** By number; null where none has been given or made yet. */
  private @Nullable Object[] strings = {};

  /** The numbers below this have their strings. */
  private int decoded;

  /** Counts too the strings that may yet be made. */
  private long stringBytes;

  int size() {
    return index.size();
  }

  long bytes() {
    return index.bytes() + (long) Integer.BYTES * size() + stringBytes;
  }

  /** The index, if no text in it has come or gone as a string. */
  @Nullable TextIndex ifOnlyBytes() {
    return strings.length == 0 ? index : null;
  }

  int nullId() {
    return index.nullId();
  }

  void add(Vector texts, int[] ids) {
    int next = size();
    index.add(texts, ids);
    // New texts are numbered in the order of their first rows.
    for (int row = 0; next < size(); row++) {
      if (ids[row] == next) {
        note(texts, row, next++);
      }
    }
  }

  private void note(Vector texts, int row, int id) {
    if (texts instanceof TextVector utf8) {
      stringBytes += Footprint.ofText(utf8.length(row));
    } else {
      makeRoom();
      strings[id] = texts.get(row);
      stringBytes += Footprint.ofValue(strings[id]);
    }
  }

  void find(Vector texts, boolean nullsEqual, int[] ids) {
    index.find(texts, ids);
    int absent = nullsEqual ? -1 : nullId();
    for (int row = 0; absent >= 0 && row < texts.size(); row++) {
      ids[row] = ids[row] == absent ? -1 : ids[row];
    }
  }

  /** Threads that only read an index may ask at once. */
  synchronized Vector values() {
    makeRoom();
    for (; decoded < size(); decoded++) {
      if (strings[decoded] == null) {
        strings[decoded] = index.text(decoded);
      }
    }
    return new ObjectVector(Arrays.copyOf(strings, decoded), decoded);
  }

  private void makeRoom() {
    if (strings.length < size()) {
      strings = Arrays.copyOf(strings, Math.max(size(), strings.length + strings.length / 2));
    }
  }
}
