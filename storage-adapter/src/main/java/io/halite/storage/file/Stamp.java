package io.halite.storage.file;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/**
 * What one look at a file or folder shows.
 *
 * @param changedNanos the time of the last change of any kind. Where the file system keeps one, no
 *     program can set it back; elsewhere it is the modification time
 * @param inode tells apart twins that were made in one tick, when a link or a rename above them
 *     gives one the other's path. Zero where there is none
 */
record Stamp(long size, long modifiedNanos, long changedNanos, long inode) {
  private static final long FINE_TICK = MILLISECONDS.toNanos(20);
  private static final long COARSE_TICK = SECONDS.toNanos(2) + FINE_TICK;

  static boolean keepsChangeTimes(FileSystem fileSystem) {
    return fileSystem.supportedFileAttributeViews().contains("unix");
  }

  /** Where {@link #keepsChangeTimes} holds. It costs less than a whole stamp. */
  static long changedNanos(Path path) throws IOException {
    return ((FileTime) requireNonNull(Files.readAttributes(path, "unix:ctime").get("ctime")))
        .to(NANOSECONDS);
  }

  static Stamp of(Path path) throws IOException {
    if (!keepsChangeTimes(path.getFileSystem())) {
      BasicFileAttributes basic = Files.readAttributes(path, BasicFileAttributes.class);
      long modified = basic.lastModifiedTime().to(NANOSECONDS);
      return new Stamp(basic.size(), modified, modified, 0);
    }
    Map<String, Object> unix = Files.readAttributes(path, "unix:size,lastModifiedTime,ctime,ino");
    if (unix.get("size") instanceof Long size
        && unix.get("lastModifiedTime") instanceof FileTime modified
        && unix.get("ctime") instanceof FileTime changed
        && unix.get("ino") instanceof Long inode) {
      return new Stamp(size, modified.to(NANOSECONDS), changed.to(NANOSECONDS), inode);
    }
    throw new IOException("the file system gives no size or times");
  }

  // Every query compares these, and a record's own method is slow until it is compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof Stamp stamp
        && size == stamp.size
        && modifiedNanos == stamp.modifiedNanos
        && changedNanos == stamp.changedNanos
        && inode == stamp.inode;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(changedNanos);
  }

  /** For how long after a write another one may leave the same times. */
  long tickNanos() {
    return changedNanos % SECONDS.toNanos(1) == 0 ? COARSE_TICK : FINE_TICK;
  }

  /** How long to wait from this wall-clock time until any write is sure to alter the stamp. */
  long unsettledNanos(long nowNanos) {
    // A time in the future comes from another clock, which also moves on within one tick.
    long age = changedNanos > nowNanos ? 0 : nowNanos - Math.max(0, changedNanos);
    return Math.max(0, tickNanos() - age);
  }
}
