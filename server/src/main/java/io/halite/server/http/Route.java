package io.halite.server.http;

import io.halite.error.HaliteException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A method and a path that the server answers.
 *
 * @param path as OpenAPI writes it, where {@code {name}} stands for any one segment
 */
public record Route(String method, String path, Audience audience, Endpoint endpoint) {
  /** Who gets as far as the endpoint. A user's statements are then held to that user's grants. */
  public enum Audience {
    ANYONE,
    /** Users who give their password, so that a browser's login cannot prolong itself. */
    USERS_BY_PASSWORD,
    USERS,
    ADMINS
  }

  public interface Endpoint {
    /** Runs on a thread of its own, and may block. */
    void serve(Exchange exchange) throws IOException;

    /** The JSON that tells this endpoint's clients of a failure. */
    default Object describe(HaliteException failure) {
      return Map.of("error", Problem.of(failure));
    }
  }

  /** The segments that stand for the variables, or null if the path is another. */
  @Nullable List<String> match(List<String> segments) {
    String[] pattern = path.split("/", -1);
    if (pattern.length != segments.size()) {
      return null;
    }
    List<String> variables = new ArrayList<>();
    for (int i = 0; i < pattern.length; i++) {
      if (pattern[i].startsWith("{") && !segments.get(i).isEmpty()) {
        variables.add(segments.get(i));
      } else if (!pattern[i].equals(segments.get(i))) {
        return null;
      }
    }
    return variables;
  }
}
