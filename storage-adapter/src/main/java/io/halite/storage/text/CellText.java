package io.halite.storage.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.halite.engine.vector.TextVector;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The UTF-8 of some cells. Parsers give fields as characters. Where each of those is a byte of the
 * file, the bytes are kept a block at a time as the parser reads them, so that a field is found and
 * not copied.
 */
final class CellText {
  /** No text starts at 0, which stands for NULL. */
  static final int FIRST = 1;

  private final int mostBlockBytes;
  private final LongConsumer reserve;
  private byte[] bytes = new byte[256];
  private int used = FIRST;

  /** What lies before this outlasts {@link #dropUnkept}. */
  private int kept = FIRST;

  /** The greatest character that stands for one byte. */
  private char lastByte = Ascii.MAX;

  // Where the parser has the latest block, and how much further on it lies here.
  private char @Nullable [] block;
  private int blockFrom;
  private int blockTo;
  private int shift;

  /**
   * @param mostBlockBytes past this it takes no more blocks, which may be of text that no cell
   *     wants
   * @param reserve is told each new capacity beforehand
   */
  CellText(int mostBlockBytes, LongConsumer reserve) {
    this.mostBlockBytes = mostBlockBytes;
    this.reserve = reserve;
  }

  /** The parser's characters will be those of {@link UndecodedUtf8}. */
  void expectUndecoded() {
    lastByte = 0xFF;
  }

  /** It has {@link TextVector#PADDING}. */
  byte[] bytes() {
    return bytes;
  }

  int used() {
    return used;
  }

  /** Keeps only the latest block, of which the parser may have more to give. */
  void clear() {
    used = FIRST;
    if (block != null) {
      System.arraycopy(bytes, blockFrom + shift, bytes, FIRST, blockTo - blockFrom);
      shift = FIRST - blockFrom;
      used += blockTo - blockFrom;
    }
    keep();
  }

  void keep() {
    kept = used;
  }

  void dropUnkept() {
    used = kept;
  }

  /** The parser is reading again, and may have moved what it had. */
  void endBlock() {
    block = null;
  }

  /** The parser has just been given these bytes as characters, at {@code offset}. */
  void addBlock(byte[] source, int from, int count, char[] characters, int offset) {
    if (used < mostBlockBytes) {
      block = characters;
      blockFrom = offset;
      blockTo = offset + count;
      shift = used - offset;
      append(source, from, count);
      keep();
    }
  }

  /** Whether these characters, unless the parser has rewritten them, are here already. */
  boolean has(char[] source, int offset, int length) {
    return source == block && offset >= blockFrom && offset + length <= blockTo;
  }

  /** Where one of the characters that it {@link #has} is. */
  int position(int offset) {
    return offset + shift;
  }

  /** Adds characters at {@link #used}. */
  void append(char[] source, int offset, int length) {
    makeRoom(length);
    byte[] target = bytes;
    int start = used;
    for (int i = 0; i < length; i++) {
      char next = source[offset + i];
      if (next > lastByte) {
        byte[] encoded = new String(source, offset, length).getBytes(UTF_8);
        append(encoded, 0, encoded.length);
        return;
      }
      target[start + i] = (byte) next;
    }
    used += length;
  }

  private void append(byte[] source, int from, int count) {
    makeRoom(count);
    System.arraycopy(source, from, bytes, used, count);
    used += count;
  }

  private void makeRoom(int count) {
    if (count > bytes.length - TextVector.PADDING - used) {
      long wanted = ((long) used + count + TextVector.PADDING) * 3 / 2;
      reserve.accept(wanted);
      bytes = Arrays.copyOf(bytes, Math.toIntExact(wanted));
    }
  }
}
