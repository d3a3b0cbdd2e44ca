package io.halite.server.http;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;

/** A failure as clients see it, with no stack trace. */
public record Problem(String sqlstate, String message) {
  private static final Map<ErrorCode, Integer> STATUSES =
      Map.of(
          ErrorCode.INVALID_AUTHORIZATION, HttpStatus.UNAUTHORIZED_401,
          ErrorCode.INVALID_PASSWORD, HttpStatus.UNAUTHORIZED_401,
          ErrorCode.PERMISSION_DENIED, HttpStatus.FORBIDDEN_403,
          ErrorCode.CONCURRENT_CHANGE, HttpStatus.CONFLICT_409,
          ErrorCode.WRONG_STATE, HttpStatus.CONFLICT_409,
          ErrorCode.SERVER_BUSY, HttpStatus.TOO_MANY_REQUESTS_429,
          ErrorCode.SHUTTING_DOWN, HttpStatus.SERVICE_UNAVAILABLE_503);

  public static Problem of(HaliteException failure) {
    return new Problem(failure.code().sqlState(), String.valueOf(failure.getMessage()));
  }

  static int status(ErrorCode code) {
    boolean users = code.category() == ErrorCode.Category.USER;
    return STATUSES.getOrDefault(
        code, users ? HttpStatus.BAD_REQUEST_400 : HttpStatus.INTERNAL_SERVER_ERROR_500);
  }

  @Override
  public String toString() {
    return "Error " + sqlstate + ": " + message;
  }
}
