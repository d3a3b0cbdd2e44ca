package io.halite.session;

import com.google.common.base.Throwables;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import org.apache.arrow.memory.OutOfMemoryException;

/** Gives any failure a code and a message for the user. */
public final class Failures {
  private Failures() {}

  /** Libraries wrap what passes through them, so the causes count too. */
  public static HaliteException explain(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HaliteException known) {
        return known;
      }
      if (cause instanceof OutOfMemoryError || cause instanceof OutOfMemoryException) {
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
