package io.halite.error;

import java.util.Locale;
import java.util.Optional;

/** Finds what a misspelt name was meant to be. */
public final class NearMiss {
  /** Longer text is no slip of the fingers, and would take quadratic time. */
  private static final int MAX_LENGTH = 256;

  private NearMiss() {}

  /** A clause to end a message with: {@code ; did you mean "city"?}, or nothing. */
  public static String hint(String given, Iterable<String> candidates) {
    return closest(given, candidates).map(name -> "; did you mean \"" + name + "\"?").orElse("");
  }

  /** A message without its {@link #hint}, for someone who may not know all the candidates. */
  public static String withoutHint(String message) {
    int start = message.indexOf("; did you mean \"");
    return start < 0 ? message : message.substring(0, start);
  }

  /** The first of the candidates that are fewest edits away, ignoring case, if any is close. */
  public static Optional<String> closest(String given, Iterable<String> candidates) {
    if (given.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String folded = given.toLowerCase(Locale.ROOT);
    String best = null;
    int limit = Math.max(1, (folded.length() + 1) / 3);
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - folded.length()) <= limit) {
        int distance = distance(folded, candidate.toLowerCase(Locale.ROOT));
        if (distance <= limit) {
          best = candidate;
          limit = distance - 1;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Counts insertions, deletions, substitutions and swaps of neighbours. */
  private static int distance(String left, String right) {
    int[][] edits = new int[left.length() + 1][right.length() + 1];
    for (int i = 0; i <= left.length(); i++) {
      for (int j = 0; j <= right.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        char a = left.charAt(i - 1);
        char b = right.charAt(j - 1);
        int least = Math.min(edits[i - 1][j], edits[i][j - 1]) + 1;
        least = Math.min(least, edits[i - 1][j - 1] + (a == b ? 0 : 1));
        if (i > 1 && j > 1 && a == right.charAt(j - 2) && b == left.charAt(i - 2)) {
          least = Math.min(least, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = least;
      }
    }
    return edits[left.length()][right.length()];
  }
}
