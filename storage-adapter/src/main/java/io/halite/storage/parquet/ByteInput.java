package io.halite.storage.parquet;

import java.io.ByteArrayInputStream;

/** A range of a padded array, read from the front. */
final class ByteInput {
  final byte[] array;
  final int end;
  private int position;

  ByteInput(byte[] array, int start, int end) {
    this.array = array;
    this.position = start;
    this.end = end;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Moves past some bytes, and returns where they start. */
  int skip(long length) {
    Malformed.unless(length >= 0 && length <= remaining(), "a page ends before its values do");
    int start = position;
    position += (int) length;
    return start;
  }

  /** Moves past some bytes, and returns them as an input of their own. */
  ByteInput slice(int length) {
    int start = skip(length);
    return new ByteInput(array, start, start + length);
  }

  /** The same bytes, with a position of its own. */
  ByteInput copy() {
    return new ByteInput(array, position, end);
  }

  /** What remains. Reading the stream does not move this input. */
  ByteArrayInputStream stream() {
    return new ByteArrayInputStream(array, position, remaining());
  }

  int readByte() {
    return array[skip(1)] & 0xFF;
  }

  int readInt() {
    return LittleEndian.getInt(array, skip(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  long readZigZag() {
    long folded = readVarint();
    return (folded >>> 1) ^ -(folded & 1);
  }
}
