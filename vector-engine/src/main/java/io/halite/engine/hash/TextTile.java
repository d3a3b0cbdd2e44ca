package io.halite.engine.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some texts that a {@link TextIndex} takes at once, as ranges of one array, with their hashes. */
final class TextTile {
  /** The length of NULL. */
  static final int NULL = -1;

  /** Strings are copied, so a tile of long ones ends at this many bytes. */
  private static final int ENOUGH_BYTES = 1 << 16;

  /** No UTF-8 has this byte. It starts the UTF-16 of a string with half of a surrogate pair. */
  private static final byte NOT_UNICODE = -1;

  final int[] starts;
  final int[] lengths;
  final int[] hashes;

  /** For the index's own use. */
  final int[] places;

  final int[] rows;
  byte[] bytes = {};
  int count;
  private byte[] encoded = {};

  /** For this many texts in all. */
  TextTile(int texts) {
    int size = Math.min(texts, HashSlots.TILE);
    starts = new int[size];
    lengths = new int[size];
    hashes = new int[size];
    places = new int[size];
    rows = new int[size];
  }

  /** Takes one or more rows of a {@link TextVector} or of flat strings, from this one on. */
  void fill(Vector texts, int from) {
    int most = Math.min(starts.length, texts.size() - from);
    if (texts instanceof TextVector utf8) {
      refer(utf8, from, most);
    } else {
      encode(texts, from, most);
    }
    hash();
  }

  void hash() {
    for (int i = 0; i < count; i++) {
      hashes[i] = HashSlots.hash(bytes, starts[i], lengths[i]);
    }
  }

  static @Nullable String decode(byte[] bytes, int start, int length) {
    if (length > 0 && bytes[start] == NOT_UNICODE) {
      return ByteBuffer.wrap(bytes, start + 1, length - 1).asCharBuffer().toString();
    }
    return length == NULL ? null : new String(bytes, start, length, UTF_8);
  }

  private void refer(TextVector texts, int from, int most) {
    bytes = texts.bytes();
    count = most;
    System.arraycopy(texts.offsets(), from, starts, 0, most);
    for (int i = 0; i < most; i++) {
      lengths[i] = texts.isNull(from + i) ? NULL : texts.length(from + i);
    }
  }

  private void encode(Vector strings, int from, int most) {
    // Measuring them first lets their misses of the caches overlap.
    int taken = 0;
    int characters = 0;
    for (; taken < most && characters < ENOUGH_BYTES; taken++) {
      characters += strings.get(from + taken) instanceof String text ? text.length() : 0;
    }
    makeRoom(characters);
    int at = 0;
    for (int i = 0; i < taken; i++) {
      String text = (String) strings.get(from + i);
      starts[i] = at;
      lengths[i] = text == null ? NULL : put(text, at);
      at += Math.max(0, lengths[i]);
    }
    bytes = encoded;
    count = taken;
  }

  /** Returns how many bytes it took. */
  private int put(String text, int at) {
    makeRoom(at + text.length());
    byte[] target = encoded;
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      seen |= character;
      target[at + i] = (byte) character;
    }
    if (seen < 0x80) {
      return text.length();
    }
    byte[] own = text.getBytes(UTF_8);
    if (seen >= Character.MIN_SURROGATE && !text.equals(new String(own, UTF_8))) {
      own = new byte[1 + Character.BYTES * text.length()];
      ByteBuffer.wrap(own).put(NOT_UNICODE).asCharBuffer().put(text);
    }
    makeRoom(at + own.length);
    System.arraycopy(own, 0, encoded, at, own.length);
    return own.length;
  }

  private void makeRoom(int size) {
    if (size > encoded.length) {
      encoded = Arrays.copyOf(encoded, size + Math.min(size / 2, ENOUGH_BYTES));
    }
  }
}
