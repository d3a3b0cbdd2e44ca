package io.halite.storage.file;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A hash of a file's bytes. Two polynomials give 64 bits, and processors compute both in hardware.
 */
final class ContentHash {
  private final CRC32 first = new CRC32();
  private final CRC32C second = new CRC32C();

  static String of(byte[] bytes) {
    ContentHash hash = new ContentHash();
    hash.add(ByteBuffer.wrap(bytes));
    return hash.finish();
  }

  void add(ByteBuffer bytes) {
    first.update(bytes.duplicate());
    second.update(bytes);
  }

  String finish() {
    return HexFormat.of().toHexDigits(first.getValue() << Integer.SIZE | second.getValue());
  }
}
