package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A pattern of LIKE. Matching takes at worst the text's length times the pattern's. */
public final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] tokens;

  /** The text between the wildcards. */
  private final List<String> pieces = new ArrayList<>();

  private final boolean hasSingles;

  /** {@code escape} is one character, or empty for none. */
  public LikePattern(String pattern, String escape) {
    if (Texts.length(escape) > 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("ESCAPE takes one character, not '" + escape + "'");
    }
    int[] points = pattern.codePoints().toArray();
    int count = 0;
    StringBuilder piece = new StringBuilder();
    for (int i = 0; i < points.length; i++) {
      int token = points[i] == '%' ? ANY_RUN : points[i] == '_' ? ANY_ONE : points[i];
      if (escape.indexOf(points[i]) == 0) {
        if (++i == points.length) {
          throw ErrorCode.INVALID_ARGUMENT.error(
              "the pattern '" + pattern + "' ends with its escape character");
        }
        token = points[i];
      }
      points[count++] = token;
      if (token < 0) {
        pieces.add(piece.toString());
        piece.setLength(0);
      } else {
        piece.appendCodePoint(token);
      }
    }
    pieces.add(piece.toString());
    tokens = Arrays.copyOf(points, count);
    hasSingles = Arrays.stream(tokens).anyMatch(token -> token == ANY_ONE);
  }

  /** What all matching text starts with. */
  public String prefix() {
    return pieces.get(0);
  }

  public boolean matches(String text) {
    if (!text.startsWith(prefix())) {
      return false;
    }
    return hasSingles ? matchTokens(text) : matchPieces(text);
  }

  private boolean matchPieces(String text) {
    int last = pieces.size() - 1;
    int position = prefix().length();
    if (last == 0) {
      return position == text.length();
    }
    for (int i = 1; i < last; i++) {
      int found = text.indexOf(pieces.get(i), position);
      if (found < 0) {
        return false;
      }
      position = found + pieces.get(i).length();
    }
    return text.length() - pieces.get(last).length() >= position && text.endsWith(pieces.get(last));
  }

  /** On a mismatch, the latest {@code %} takes one more character; earlier ones never need to. */
  private boolean matchTokens(String text) {
    int token = 0;
    int position = 0;
    int retryToken = -1;
    int retryPosition = 0;
    while (position < text.length()) {
      int point = text.codePointAt(position);
      if (token < tokens.length && tokens[token] == ANY_RUN) {
        retryToken = ++token;
        retryPosition = position;
      } else if (token < tokens.length && (tokens[token] == ANY_ONE || tokens[token] == point)) {
        token++;
        position += Character.charCount(point);
      } else if (retryToken >= 0) {
        retryPosition += Character.charCount(text.codePointAt(retryPosition));
        token = retryToken;
        position = retryPosition;
      } else {
        return false;
      }
    }
    while (token < tokens.length && tokens[token] == ANY_RUN) {
      token++;
    }
    return token == tokens.length;
  }
}
