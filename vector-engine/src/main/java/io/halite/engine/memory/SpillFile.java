package io.halite.engine.memory;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Pieces of bytes on disk, which threads write and read at once. Only its owner can open the file,
 * and the system deletes it however the process ends: on Unix it loses its name before it is
 * written.
 */
public final class SpillFile {
  /** The JDK keeps a direct buffer for each thread, as large as its largest transfer. */
  private static final int MAX_TRANSFER = 256 << 10;

  private final Path folder;
  private final FileChannel channel;

  /** The offsets of freed pieces, by the room that they have. */
  private final Map<Long, ArrayDeque<Long>> free = new HashMap<>();

  private long end;

  /** Where a piece is. */
  public record Extent(long offset, int length) {}

  private SpillFile(Path folder) throws IOException {
    this.folder = folder;
    FileAttribute<?>[] ownerOnly =
        folder.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    channel =
        FileChannel.open(
            folder.resolve(".halite-spill-" + UUID.randomUUID()),
            Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
            ownerOnly);
  }

  static SpillFile create(@Nullable Path preferred) {
    Path folder =
        preferred != null && canWrite(preferred)
            ? preferred
            : Path.of(System.getProperty("java.io.tmpdir"));
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      return new SpillFile(folder);
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private static boolean canWrite(Path folder) {
    Path parent = folder.getParent();
    return Files.isWritable(parent == null || Files.exists(folder) ? folder : parent);
  }

  public Extent write(byte[] bytes, int length) {
    long offset = allocate(room(length));
    try {
      for (int done = 0; done < length; ) {
        ByteBuffer part = ByteBuffer.wrap(bytes, done, Math.min(MAX_TRANSFER, length - done));
        done += channel.write(part, offset + done);
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
    return new Extent(offset, length);
  }

  /** Reads a piece, or any part of one. */
  public byte[] read(Extent extent) {
    byte[] bytes = new byte[extent.length];
    try {
      for (int done = 0; done < bytes.length; ) {
        ByteBuffer part = ByteBuffer.wrap(bytes, done, Math.min(MAX_TRANSFER, bytes.length - done));
        int count = channel.read(part, extent.offset + done);
        if (count < 0) {
          throw new EOFException("the file was cut short");
        }
        done += count;
      }
    } catch (IOException e) {
      throw failure(folder, e);
    }
    return bytes;
  }

  /** Lets a later piece take this one's place. */
  public synchronized void free(Extent extent) {
    free.computeIfAbsent(room(extent.length), room -> new ArrayDeque<>()).push(extent.offset);
  }

  void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private synchronized long allocate(long room) {
    ArrayDeque<Long> offsets = free.get(room);
    if (offsets != null && !offsets.isEmpty()) {
      return offsets.pop();
    }
    end += room;
    return end - room;
  }

  /** Rounds up by at most a quarter, to one of few sizes, so that freed places find takers. */
  private static long room(int length) {
    long step = Math.max(64, Integer.highestOneBit(length) / 4);
    return (length + step - 1) / step * step;
  }

  private static HaliteException failure(Path folder, IOException cause) {
    return ErrorCode.IO_ERROR.error(
        "The statement does not fit in memory, and cannot spill to "
            + folder
            + " ("
            + cause
            + "). Make room there, or raise memory_limit",
        cause);
  }
}
