package io.halite.storage.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Decompresses pages. */
final class Codecs {
  /** The native decoder is the faster, but cannot load if the temporary directory forbids it. */
  private static final class NativeSnappy {
    static final boolean LOADED = load();

    private static boolean load() {
      try {
        return Snappy.maxCompressedLength(0) > 0;
      } catch (LinkageError | SnappyError unavailable) {
        return false;
      }
    }
  }

  private Codecs() {}

  /** Fills the first {@code size} bytes of the target. */
  static void decompress(CompressionCodec codec, ByteInput input, byte[] target, int size)
      throws IOException {
    byte[] source = input.array;
    int start = input.position();
    int length = input.remaining();
    long produced =
        switch (codec) {
          case UNCOMPRESSED -> {
            System.arraycopy(source, start, target, 0, Math.min(size, length));
            yield length;
          }
          case SNAPPY -> snappy(source, start, length, target, size);
          case ZSTD -> Zstd.decompressByteArray(target, 0, size, source, start, length);
          case GZIP -> fill(target, size, new GZIPInputStream(input.stream(), 16 << 10));
          case BROTLI -> fill(target, size, new BrotliInputStream(input.stream()));
          case LZ4_RAW -> new Lz4Decompressor().decompress(source, start, length, target, 0, size);
          // Writers disagreed on whether this codec has Hadoop's framing.
          case LZ4 ->
              hadoopBlocks(new Lz4Decompressor(), input, target, size)
                  ? size
                  : new Lz4Decompressor().decompress(source, start, length, target, 0, size);
          case LZO -> hadoopBlocks(new LzoDecompressor(), input, target, size) ? size : -1;
        };
    Malformed.unless(produced == size, "a page does not have the size that its header gives");
  }

  /** The codec cannot shrink bytes by more than this factor. */
  static int bestRatio(CompressionCodec codec) {
    return switch (codec) {
      case UNCOMPRESSED -> 1;
      case SNAPPY -> 32;
      case LZ4, LZ4_RAW, LZO -> 256;
      case GZIP -> 1100;
      case ZSTD -> 1 << 16;
      case BROTLI -> 1 << 22;
    };
  }

  /** Asking for one byte more makes the stream check its own checksum. */
  private static int fill(byte[] target, int size, InputStream stream) throws IOException {
    try (stream) {
      int produced = stream.readNBytes(target, 0, size);
      return stream.read() < 0 ? produced : -1;
    }
  }

  private static int snappy(byte[] source, int start, int length, byte[] target, int size)
      throws IOException {
    if (!NativeSnappy.LOADED) {
      return new SnappyDecompressor().decompress(source, start, length, target, 0, size);
    }
    // Native code writes as much as the page claims, whatever the array's length.
    int claimed = Snappy.uncompressedLength(source, start, length);
    return claimed == size ? Snappy.uncompress(source, start, length, target, 0) : claimed;
  }

  /** Returns whether the input was blocks of a size and then pieces, each after its length. */
  private static boolean hadoopBlocks(
      Decompressor decompressor, ByteInput page, byte[] target, int size) {
    ByteBuffer input = ByteBuffer.wrap(page.array, page.position(), page.remaining());
    int produced = 0;
    while (input.remaining() >= Integer.BYTES) {
      long blockEnd = produced + Integer.toUnsignedLong(input.getInt());
      while (produced < blockEnd) {
        int length = input.remaining() < Integer.BYTES ? -1 : input.getInt();
        if (blockEnd > size || length <= 0 || length > input.remaining()) {
          return false;
        }
        try {
          produced +=
              decompressor.decompress(
                  page.array, input.position(), length, target, produced, size - produced);
        } catch (MalformedInputException e) {
          return false;
        }
        input.position(input.position() + length);
      }
    }
    return produced == size && !input.hasRemaining();
  }
}
