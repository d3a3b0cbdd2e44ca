package io.halite.storage.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;

/** Checks the files that builds wrote against their manifests. */
public final class WrittenFiles {
  private final Path folder;

  /** How each file looked when it last passed, for as long as some version lists it. */
  private final Cache<DataFile, Stamp> passed =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public WrittenFiles(Path folder) {
    this.folder = folder;
  }

  public static long checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return checksum.getValue();
  }

  /** Whether a file is there and passes its checksum. It is read again only if it was touched. */
  public boolean isIntact(DataFile file) {
    Path path = folder.resolve(file.path());
    long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    try {
      Stamp stamp = Stamp.of(path);
      if (stamp.equals(passed.getIfPresent(file))) {
        return true;
      }
      boolean intact = stamp.size() == file.bytes() && passesChecksum(path, file);
      if (intact && stamp.unsettledNanos(now) == 0) {
        passed.put(file, stamp);
      }
      return intact;
    } catch (NoSuchFileException missing) {
      return false;
    } catch (IOException e) {
      throw FileErrors.failed("read", path, e);
    }
  }

  /** All of a file, which passes its checksum. */
  public byte[] read(DataFile file) {
    Path path = folder.resolve(file.path());
    try {
      byte[] bytes = Files.readAllBytes(path);
      if (checksum(bytes) != file.checksum()) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " fails its checksum");
      }
      return bytes;
    } catch (IOException e) {
      throw FileErrors.failed("read", path, e);
    }
  }

  private static boolean passesChecksum(Path path, DataFile file) {
    try (RangedFile bytes = RangedFile.open(path, file.bytes())) {
      return bytes.checksum() == file.checksum();
    } catch (HaliteException e) {
      if (e.code() == ErrorCode.DATA_CORRUPTED) {
        return false;
      }
      throw e;
    }
  }
}
