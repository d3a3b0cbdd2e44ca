package io.halite.engine.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Makes text as a file's reader would. */
public final class TextVectors {
  private TextVectors() {}

  public static TextVector of(Vector strings) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int[] offsets = new int[strings.size() + 1];
    for (int row = 0; row < strings.size(); row++) {
      if (strings.get(row) instanceof String text) {
        bytes.writeBytes(text.getBytes(UTF_8));
      }
      offsets[row + 1] = bytes.size();
    }
    bytes.writeBytes(new byte[TextVector.PADDING]);
    return new TextVector(bytes.toByteArray(), offsets, Nulls.of(strings));
  }
}
