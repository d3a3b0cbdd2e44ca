package io.halite.storage.file;

import io.halite.error.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;

/**
 * Checks each block of a file as it is read. Parquet's own checksums cover only the pages, and a
 * wrong bit in a footer, a page index or a Bloom filter would lose rows without an error.
 */
public final class BlockChecksums {
  public static final int BLOCK_BYTES = 16 << 10;
  private static final int DIGITS = 2 * Integer.BYTES;

  private final Path path;
  private final long size;
  private final String checksums;

  /** The block at {@link #heldStart}, since small reads tend to be neighbours. */
  private final ByteBuffer held = ByteBuffer.allocate(BLOCK_BYTES);

  private long heldStart = -1;

  BlockChecksums(Path path, long size, String checksums) {
    this.path = path;
    this.size = size;
    this.checksums = checksums;
  }

  /** The CRC-32C of each block of a file, in hexadecimal. */
  public static String of(Path path, long size) {
    StringBuilder all = new StringBuilder();
    try (RangedFile file = RangedFile.open(path, size)) {
      file.forEachBlock(
          blocks -> {
            for (int offset = 0; offset < blocks.limit(); offset += BLOCK_BYTES) {
              all.append(HexFormat.of().toHexDigits(checksum(blocks, offset)));
            }
          });
    }
    return all.toString();
  }

  /** Fills the target by way of {@code unchecked}, which fills a buffer from a position. */
  void read(long position, ByteBuffer target, ObjLongConsumer<ByteBuffer> unchecked) {
    long end = position + target.remaining();
    if (end > size) {
      throw ErrorCode.DATA_CORRUPTED.error(path + " is shorter than its contents say");
    }
    while (target.hasRemaining()) {
      long next = end - target.remaining();
      int offset = (int) (next % BLOCK_BYTES);
      int length = offset == 0 ? target.remaining() / BLOCK_BYTES * BLOCK_BYTES : 0;
      if (length > 0) {
        readBlocks(next, target.slice(target.position(), length), unchecked);
        target.position(target.position() + length);
      } else {
        long start = next - offset;
        if (heldStart != start) {
          heldStart = -1;
          readBlocks(start, held.slice(0, (int) Math.min(BLOCK_BYTES, size - start)), unchecked);
          heldStart = start;
        }
        target.put(held.array(), offset, Math.min(target.remaining(), BLOCK_BYTES - offset));
      }
    }
  }

  private void readBlocks(long start, ByteBuffer blocks, ObjLongConsumer<ByteBuffer> unchecked) {
    unchecked.accept(blocks, start);
    for (int offset = 0; offset < blocks.limit(); offset += BLOCK_BYTES) {
      int digit = Math.toIntExact((start + offset) / BLOCK_BYTES * DIGITS);
      if (checksum(blocks, offset) != HexFormat.fromHexDigits(checksums, digit, digit + DIGITS)) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " fails its checksum");
      }
    }
  }

  private static int checksum(ByteBuffer blocks, int offset) {
    CRC32C checksum = new CRC32C();
    checksum.update(blocks.slice(offset, Math.min(BLOCK_BYTES, blocks.limit() - offset)));
    return (int) checksum.getValue();
  }
}
