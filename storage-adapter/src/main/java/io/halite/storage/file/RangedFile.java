package io.halite.storage.file;

import io.halite.error.ErrorCode;
import io.halite.segment.DataFile;
import io.halite.table.FileVersion;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of bytes from one version of a file: a read fails rather than return another's. One thread
 * uses it at a time. Each has a channel of its own, since an interrupt closes the channel.
 */
public final class RangedFile implements AutoCloseable {
  /** A content check covers this many bytes, half from each end of a larger file. */
  private static final int CHECKED_BYTES = 128 << 10;

  /** The JDK copies through a native buffer as large as the read, and keeps it for the thread. */
  private static final int MAX_READ = 256 << 10;

  private final Path path;
  private final long size;
  private final @Nullable FileVersion version;
  private final SeekableByteChannel channel;

  /** All of a small file, once it has passed its content check. */
  private byte @Nullable [] content;

  private @Nullable BlockChecksums blocks;

  /** Of a large file, as the first read found it. */
  private @Nullable Stamp firstStamp;

  private RangedFile(Path path, long size, @Nullable FileVersion version) {
    this.path = path;
    this.size = size;
    this.version = version;
    try {
      channel = Files.newByteChannel(path);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Opens a source file, which its owner may change at any time. */
  public static RangedFile open(Path path, FileVersion version) {
    return new RangedFile(path, version.size(), version);
  }

  /** Opens a file that is written once. */
  public static RangedFile open(Path path, long size) {
    return new RangedFile(path, size, null);
  }

  /** Opens a file of a table index. Each read is checked against its manifest. */
  public static RangedFile open(Path folder, DataFile file) {
    String checksums = Objects.requireNonNull(file.blockChecksums());
    RangedFile opened = open(folder.resolve(file.path()), file.bytes());
    opened.blocks = new BlockChecksums(opened.path, file.bytes(), checksums);
    return opened;
  }

  public Path path() {
    return path;
  }

  public long size() {
    return size;
  }

  /** Fills what remains of the buffer with the bytes from this position. */
  public void read(long position, ByteBuffer target) {
    if (blocks == null) {
      fill(target, position);
    } else {
      blocks.read(position, target, this::fill);
    }
  }

  private void fill(ByteBuffer target, long position) {
    try {
      if (version != null && version.contentCheck() != null && isCheckedWhole(size)) {
        target.put(content(version.contentCheck()), (int) position, target.remaining());
        return;
      }
      readFully(channel, position, target);
      // A write moves the time before it moves any byte, so looking afterwards misses none.
      if (version != null) {
        requireUnchanged(version);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public byte[] read(long position, int length) {
    byte[] bytes = new byte[length];
    read(position, ByteBuffer.wrap(bytes));
    return bytes;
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
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(size, MAX_READ));
    for (long position = 0; position < size; position += block.limit()) {
      read(position, block.clear().limit((int) Math.min(block.capacity(), size - position)));
      consumer.accept(block.flip());
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw FileErrors.failed("close", path, e);
    }
  }

  static boolean isCheckedWhole(long size) {
    return size <= CHECKED_BYTES;
  }

  static String contentCheck(Path path, long size) throws IOException {
    try (SeekableByteChannel channel = Files.newByteChannel(path)) {
      return ContentHash.of(readEnds(channel, size));
    }
  }

  private void requireUnchanged(FileVersion expected) throws IOException {
    Stamp stamp = Stamp.of(path);
    if (stamp.equals(firstStamp)) {
      return;
    }
    // A pinned file may have been copied or given a new owner since it was listed.
    Long listed = expected.changedNanos();
    boolean touched = listed != null && listed != stamp.changedNanos();
    if (firstStamp != null
        || stamp.size() != size
        || stamp.modifiedNanos() != expected.modifiedNanos()
        || (touched && !ContentHash.of(readEnds(channel, size)).equals(expected.contentCheck()))) {
      throw FileErrors.changed(path);
    }
    firstStamp = stamp;
  }

  private byte[] content(String expectedCheck) throws IOException {
    if (content == null) {
      byte[] whole = readEnds(channel, size);
      if (channel.size() != size || !ContentHash.of(whole).equals(expectedCheck)) {
        throw FileErrors.changed(path);
      }
      content = whole;
    }
    return content;
  }

  private static byte[] readEnds(SeekableByteChannel channel, long size) throws IOException {
    byte[] ends = new byte[(int) Math.min(size, CHECKED_BYTES)];
    int tail = isCheckedWhole(size) ? 0 : CHECKED_BYTES / 2;
    readFully(channel, 0, ByteBuffer.wrap(ends, 0, ends.length - tail));
    readFully(channel, size - tail, ByteBuffer.wrap(ends, ends.length - tail, tail));
    return ends;
  }

  private static void readFully(SeekableByteChannel channel, long position, ByteBuffer target)
      throws IOException {
    int end = target.limit();
    channel.position(position);
    while (target.position() < end) {
      target.limit(target.position() + Math.min(end - target.position(), MAX_READ));
      if (channel.read(target) < 0) {
        throw new EOFException("the file is shorter than it was");
      }
    }
  }

  private RuntimeException failure(IOException cause) {
    boolean gone = cause instanceof NoSuchFileException || cause instanceof EOFException;
    if (!gone) {
      return FileErrors.failed("read", path, cause);
    }
    return version != null
        ? FileErrors.changed(path)
        : ErrorCode.DATA_CORRUPTED.error(path + " is missing or truncated", cause);
  }
}
