package io.halite.connector.hadoop;

import com.google.common.base.Throwables;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.ByteRanges;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.FileStore;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Files through Hadoop's FileSystem. A subclass knows how its system tells versions apart. */
public abstract class HadoopStore implements FileStore {
  /** By authority. They are not Hadoop's shared ones, whose settings are the host program's. */
  private final Map<String, FileSystem> clients = new ConcurrentHashMap<>();

  /** The settings that differ from Hadoop's own unless the user has chosen a value. */
  protected abstract Map<String, String> defaults();

  /** Gives all that {@link #list} does, or throws {@link FileNotFoundException}. */
  protected abstract void walk(FileSystem client, Path start, Consumer<FileStatus> found)
      throws IOException;

  protected abstract FileVersion version(String path, FileStatus status);

  protected abstract FSDataInputStream stream(FileSystem client, Path path, FileVersion version)
      throws IOException;

  /** Whether the bytes that a stream has just given were surely this version's. */
  protected abstract boolean holds(FileSystem client, Path path, FileVersion version)
      throws IOException;

  /** Whether a read failed because the file was removed or replaced. */
  protected boolean showsChange(IOException failure) {
    return failure instanceof FileNotFoundException || failure instanceof EOFException;
  }

  protected Path path(String url) {
    return new Path(url.indexOf('/', url.indexOf("://") + "://".length()) < 0 ? url + "/" : url);
  }

  @Override
  public @Nullable List<FileVersion> list(String url) {
    List<FileVersion> files = new ArrayList<>();
    try {
      Path start = path(url);
      int prefix = start.toUri().getPath().length() + (start.isRoot() ? 0 : 1);
      walk(
          client(start),
          start,
          status -> {
            String whole = status.getPath().toUri().getPath();
            String path = whole.substring(Math.min(prefix, whole.length()));
            files.add(
                status.isDirectory()
                    ? FileVersion.writtenOnce(path + "/", 0)
                    : version(path, status));
          });
      return files;
    } catch (FileNotFoundException absent) {
      return null;
    } catch (IOException | RuntimeException e) {
      throw failed("list", url, e);
    }
  }

  @Override
  public @Nullable FileVersion find(String url) {
    try {
      Path path = path(url);
      FileStatus status = client(path).getFileStatus(path);
      return status.isDirectory() ? null : version("", status);
    } catch (FileNotFoundException absent) {
      return null;
    } catch (IOException | RuntimeException e) {
      throw failed("read", url, e);
    }
  }

  @Override
  public ByteRanges open(SourceFile file) {
    return new Ranges(file.location(), file.version());
  }

  private FileSystem client(Path path) throws IOException {
    String authority = String.valueOf(path.toUri().getAuthority());
    FileSystem known = clients.get(authority);
    if (known != null) {
      return known;
    }
    FileSystem made = FileSystem.newInstance(path.toUri(), HadoopSettings.load(defaults()));
    FileSystem first = clients.putIfAbsent(authority, made);
    if (first == null) {
      return made;
    }
    made.close();
    return first;
  }

  private static HaliteException failed(String action, String url, Exception cause) {
    String prefix = "cannot " + action + " " + url + ": ";
    if (Thread.currentThread().isInterrupted()) {
      return ErrorCode.CANCELLED.error(prefix + "interrupted", cause);
    }
    Throwable root = Throwables.getRootCause(cause);
    // A server's exception has its stack trace in its message.
    String reason = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
    if (cause instanceof AccessDeniedException || cause instanceof AccessControlException) {
      AccessDeniedException denied = new AccessDeniedException(url);
      denied.initCause(cause);
      return ErrorCode.IO_ERROR.error(prefix + "access is denied: " + reason, denied);
    }
    return ErrorCode.SOURCE_UNAVAILABLE.error(
        prefix + root.getClass().getSimpleName() + ": " + reason, cause);
  }

  /** Opened at the first read, since counting a file's rows makes none. */
  private final class Ranges implements ByteRanges {
    private final String url;
    private final FileVersion version;
    private @Nullable FSDataInputStream stream;

    Ranges(String url, FileVersion version) {
      this.url = url;
      this.version = version;
    }

    @Override
    public void read(long position, ByteBuffer target) {
      try {
        Path path = path(url);
        FileSystem client = client(path);
        if (stream == null) {
          stream = stream(client, path, version);
        }
        int offset = target.arrayOffset() + target.position();
        stream.readFully(position, target.array(), offset, target.remaining());
        target.position(target.limit());
        if (version.isWrittenOnce() || holds(client, path, version)) {
          return;
        }
      } catch (IOException e) {
        if (!showsChange(e)) {
          throw failed("read", url, e);
        }
        if (version.isWrittenOnce()) {
          throw ErrorCode.DATA_CORRUPTED.error(url + " is missing or truncated", e);
        }
      } catch (RuntimeException e) {
        throw failed("read", url, e);
      }
      throw FileErrors.changed(url);
    }

    @Override
    public void close() {
      try {
        if (stream != null) {
          stream.close();
        }
      } catch (IOException e) {
        throw failed("close", url, e);
      }
    }
  }
}
