package io.halite.session;

import com.google.common.base.Throwables;
import io.halite.engine.expr.kernel.OversizedBatch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.arrow.memory.OutOfMemoryException;

/** Gives any failure a code and a message for the user. */
public final class Failures {
  private Failures() {}

  /** Libraries wrap what passes through them, so the causes count too. */
  public static HaliteException explain(Throwable failure) {
    HaliteException explained = classify(failure);
    return explained.code() == ErrorCode.IO_ERROR && isFullDisk(failure)
        ? ErrorCode.DISK_FULL.error("" + explained.getMessage(), failure)
        : explained;
  }

  /** Java has no exception for it, so the system's words are all there is to go by. */
  private static boolean isFullDisk(Throwable failure) {
    String reason = String.valueOf(Throwables.getRootCause(failure).getMessage());
    return Stream.of("No space left", "quota exceeded", "not enough space")
        .anyMatch(reason::contains);
  }

  private static HaliteException classify(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HaliteException known) {
        return known;
      }
      if (cause instanceof OutOfMemoryError
          || cause instanceof OutOfMemoryException
          || cause instanceof OversizedBatch) {
        return ErrorCode.OUT_OF_MEMORY.error(
            "Out of memory (" + cause.getMessage() + "). Give the JVM more, or ask for less",
            failure);
      }
      if (cause instanceof StackOverflowError) {
        return ErrorCode.LIMIT_EXCEEDED.error("The statement is nested too deeply", failure);
      }
      if (cause instanceof IOException) {
        return ErrorCode.IO_ERROR.error("A file operation failed: " + cause, failure);
      }
    }
    return ErrorCode.INTERNAL_ERROR.error(
        "Internal error: " + Throwables.getRootCause(failure), failure);
  }
}
