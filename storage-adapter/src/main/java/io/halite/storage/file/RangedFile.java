package io.halite.storage.file;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.segment.DataFile;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of bytes from one version of a file: a read fails rather than return another's. One thread
 * uses it at a time.
 */
public final class RangedFile implements AutoCloseable {
  private static final int BLOCK = 16 * BlockChecksums.BLOCK_BYTES;
  private static final long LARGE_FILE = 64 << 20;

  private final String path;
  private final long size;
  private final ByteRanges bytes;
  private @Nullable BlockChecksums blocks;

  private RangedFile(String path, long size, ByteRanges bytes) {
    this.path = path;
    this.size = size;
    this.bytes = bytes;
  }

  /** Opens a source file of this machine's, or of the store that its URL names. */
  public static RangedFile open(FileSystem fileSystem, SourceFile file) {
    String location = file.location();
    if (!Locations.isUrl(location)) {
      return open(fileSystem.getPath(location), file.version());
    }
    long size = file.version().size();
    return new RangedFile(location, size, new MergedReads(FileStore.of(location).open(file), size));
  }

  /** Opens a source file, which its owner may change at any time. */
  public static RangedFile open(Path path, FileVersion version) {
    return version.isWrittenOnce()
        ? open(path, version.size())
        : new RangedFile(
            path.toString(), version.size(), new LocalBytes(path, version.size(), version));
  }

  /** Opens a file that is written once. */
  public static RangedFile open(Path path, long size) {
    return new RangedFile(path.toString(), size, new LocalBytes(path, size, null));
  }

  /** Opens a file that has block checksums. Each read is checked against its manifest. */
  public static RangedFile open(Path folder, DataFile file) {
    String checksums = Objects.requireNonNull(file.blockChecksums());
    RangedFile opened = open(folder.resolve(file.path()), file.bytes());
    opened.blocks = new BlockChecksums(folder.resolve(file.path()), file.bytes(), checksums);
    return opened;
  }

  /** Its path or URL, for messages. */
  public String path() {
    return path;
  }

  public long size() {
    return size;
  }

  /** Fills what remains of the buffer with the bytes from this position. */
  public void read(long position, ByteBuffer target) {
    if (blocks == null) {
      bytes.read(position, target);
    } else {
      blocks.read(position, target, (buffer, from) -> bytes.read(from, buffer));
    }
  }

  public byte[] read(long position, int length) {
    byte[] range = new byte[length];
    read(position, ByteBuffer.wrap(range));
    return range;
  }

  /**
   * Says which closed-open ranges may be read next, each from start to end. A remote file fetches
   * neighbours together, within the execution's memory. A local one does not even ask for them.
   */
  public void expect(Supplier<List<Range<Long>>> ranges, Execution execution) {
    bytes.expect(ranges, execution);
  }

  /** The bytes {@code from} up to {@code to}, unbuffered. Closing the stream closes the file. */
  public InputStream stream(long from, long to) {
    return new InputStream() {
      private long position = from;

      @Override
      public int read() {
        return position == to ? -1 : RangedFile.this.read(position++, 1)[0] & 0xFF;
      }

      @Override
      public int read(byte[] target, int offset, int length) {
        int count = (int) Math.min(length, to - position);
        if (count == 0) {
          return length == 0 ? 0 : -1;
        }
        RangedFile.this.read(position, ByteBuffer.wrap(target, offset, count));
        position += count;
        return count;
      }

      /** A gzip stream goes on to its next member only if this says that there is more. */
      @Override
      public int available() {
        return (int) Math.min(Integer.MAX_VALUE, to - position);
      }

      @Override
      public void close() {
        RangedFile.this.close();
      }
    };
  }

  /** The CRC-32C of the whole file. */
  public long checksum() {
    CRC32C checksum = new CRC32C();
    forEachBlock(checksum::update);
    return checksum.getValue();
  }

  /** Passes on the whole file, in one buffer that is filled again and again. */
  void forEachBlock(Consumer<ByteBuffer> consumer) {
    // A direct buffer spares a copy, but only a collection frees it.
    ByteBuffer block =
        size >= LARGE_FILE
            ? ByteBuffer.allocateDirect(BLOCK)
            : ByteBuffer.allocate((int) Math.min(size, BLOCK));
    for (long position = 0; position < size; position += block.limit()) {
      read(position, block.clear().limit((int) Math.min(block.capacity(), size - position)));
      consumer.accept(block.flip());
    }
  }

  @Override
  public void close() {
    bytes.close();
  }
}
