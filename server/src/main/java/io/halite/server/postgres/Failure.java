package io.halite.server.postgres;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.session.Failures;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An error as a client is told it.
 *
 * @param position the character of the client's own text where it is, from 1; or 0
 */
record Failure(ErrorCode code, String message, int position) {
  private static final Pattern PLACE = Pattern.compile("line (\\d{1,9}), column (\\d{1,9}): ");

  /**
   * @param statement the one that was being worked on, if any
   */
  static Failure of(Throwable thrown, @Nullable ClientSql statement) {
    HaliteException error = Failures.explain(thrown);
    String message = String.valueOf(error.getMessage());
    Matcher place = PLACE.matcher(message);
    // The places in a view's or a model's errors count from the start of its own query.
    if (statement == null
        || !place.lookingAt()
        || (statement.verb().equals("CREATE") && error.code() != ErrorCode.SYNTAX_ERROR)) {
      return new Failure(error.code(), message, 0);
    }
    int position =
        statement.position(Integer.parseInt(place.group(1)), Integer.parseInt(place.group(2)));
    return new Failure(error.code(), message.substring(place.end()), position);
  }
}
