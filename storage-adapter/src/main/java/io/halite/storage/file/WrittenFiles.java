package io.halite.storage.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Checks the files that builds wrote against their manifests. */
public final class WrittenFiles {
  private final Path folder;

  /** How each file looked when it last passed, for as long as some version lists it. */
  private final Cache<DataFile, Stamp> passed =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public WrittenFiles(Path folder) {
    this.folder = folder;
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

  /** Reads a stream. */
  public interface Reader {
    void read(InputStream bytes) throws IOException;
  }

  /** Gives the reader a file of any size, which has passed its checksum. */
  public void stream(DataFile file, Reader reader) {
    Path path = folder.resolve(file.path());
    try (InputStream bytes = Files.newInputStream(path)) {
      if (!isIntact(file)) {
        throw ErrorCode.DATA_CORRUPTED.error(path + " fails its checksum");
      }
      reader.read(bytes);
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
