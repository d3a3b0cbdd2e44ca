package io.halite.storage.file;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** File failures in a user's words. */
public final class FileErrors {
  private FileErrors() {}

  /** {@code action} is a verb such as "read", and {@code path} is a path or a URL. */
  public static HaliteException failed(String action, Object path, IOException cause) {
    if (cause instanceof ClosedByInterruptException || cause instanceof InterruptedIOException) {
      return ErrorCode.CANCELLED.error("interrupted while trying to " + action + " " + path, cause);
    }
    String prefix = "cannot " + action + " " + path + ": ";
    if (cause instanceof NoSuchFileException) {
      return ErrorCode.UNDEFINED_FILE.error(prefix + "no such file or folder", cause);
    }
    String reason =
        cause instanceof AccessDeniedException
            ? "permission denied"
            : cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
    return ErrorCode.IO_ERROR.error(
        prefix + (reason == null ? cause.getClass().getSimpleName() : reason), cause);
  }

  /** Puts the place before a failure, unless it is the file system's and so names the file. */
  public static HaliteException at(String place, HaliteException failure) {
    ErrorCode code = failure.code();
    boolean named =
        code == ErrorCode.CONCURRENT_CHANGE
            || code == ErrorCode.CANCELLED
            || code == ErrorCode.IO_ERROR
            || code == ErrorCode.SOURCE_UNAVAILABLE
            || code == ErrorCode.UNDEFINED_FILE;
    return named ? failure : failure.at(place);
  }

  /** Whether a listing found nothing at its location. With a cause, it met a broken link there. */
  public static boolean isGone(HaliteException failure) {
    return failure.code() == ErrorCode.UNDEFINED_FILE && failure.getCause() == null;
  }

  public static HaliteException changed(Object path) {
    return ErrorCode.CONCURRENT_CHANGE.error(
        path
            + " changed while it was being read; run the statement again, after REFRESH TABLE if the table is pinned");
  }
}
