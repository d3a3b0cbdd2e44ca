package io.halite.error;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user. */
public final class HaliteException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  HaliteException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  /** The same failure, with the place where it happened in front of the message. */
  public HaliteException at(String place) {
    return new HaliteException(code, place + ": " + getMessage(), this);
  }

  /** Runs a step, and puts the place in front of its failure. */
  public static <T extends @Nullable Object> T within(String place, Supplier<T> step) {
    try {
      return step.get();
    } catch (HaliteException e) {
      throw e.at(place);
    }
  }
}
