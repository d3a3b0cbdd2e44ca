package io.halite.storage.parquet;

import java.util.Arrays;

/** A growing array that pages are encoded into. */
final class ByteOutput {
  private byte[] array = new byte[1024];
  private int size;

  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  /** Adds room for some bytes, and returns where it starts. */
  int extend(int length) {
    int needed = Math.addExact(size + LittleEndian.PADDING, length);
    if (needed > array.length) {
      array = Arrays.copyOf(array, Math.max(needed, array.length * 2));
    }
    size += length;
    return size - length;
  }

  /** The lowest {@code length} bytes of the value. */
  void write(long value, int length) {
    int offset = extend(length);
    LittleEndian.putLong(array, offset, value);
  }

  void write(byte[] bytes) {
    int offset = extend(bytes.length);
    System.arraycopy(bytes, 0, array, offset, bytes.length);
  }

  void writeVarint(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      write(rest | 0x80, 1);
    }
    write(rest, 1);
  }

  void writeZigZag(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }

  /** Packs values of {@code width} bits from the lowest bit up. They must fill whole bytes. */
  void writePacked(long[] values, int from, int count, int width) {
    int offset = extend((int) ((long) count * width / Byte.SIZE));
    byte[] target = array;
    long word = 0;
    int used = 0;
    for (int i = from; i < from + count; i++) {
      long value = values[i];
      word |= value << used;
      used += width;
      if (used >= Long.SIZE) {
        LittleEndian.putLong(target, offset, word);
        offset += Long.BYTES;
        used -= Long.SIZE;
        word = used == 0 ? 0 : value >>> (width - used);
      }
    }
    LittleEndian.putLong(target, offset, word);
  }
}
