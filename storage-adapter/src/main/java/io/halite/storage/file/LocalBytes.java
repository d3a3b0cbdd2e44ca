package io.halite.storage.file;

import io.halite.error.ErrorCode;
import io.halite.table.FileVersion;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file of this machine's. Each has a channel of its own, since an interrupt closes a channel. */
final class LocalBytes implements ByteRanges {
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

  /** Of a large file, as the first read found it. */
  private @Nullable Stamp firstStamp;

  /** {@code version} is absent for a file that is written once. */
  LocalBytes(Path path, long size, @Nullable FileVersion version) {
    this.path = path;
    this.size = size;
    this.version = version;
    try {
      channel = Files.newByteChannel(path);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void read(long position, ByteBuffer target) {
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
