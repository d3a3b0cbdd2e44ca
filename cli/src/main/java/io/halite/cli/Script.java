package io.halite.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL statements separated by semicolons, among which a line that starts with {@code !} is a
 * command to the shell.
 *
 * @param origin where the text came from, if it has lines worth pointing to
 */
record Script(@Nullable String origin, String text) {
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  /** A statement without its semicolon or the comments before it, and the line where it starts. */
  record Step(String text, int line) {
    boolean isCommand() {
      return text.startsWith("!");
    }
  }

  List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    int line = 1;
    int position = 0;
    while (position < text.length()) {
      char next = text.charAt(position);
      int end = endOfComment(position);
      if (next == ';' || next == BYTE_ORDER_MARK || Character.isWhitespace(next)) {
        end = position + 1;
      } else if (end == position) {
        end = next == '!' ? after("\n", position) : endOfStatement(position);
        steps.add(new Step(text.substring(position, end).strip(), line));
      }
      for (; position < end; position++) {
        line += text.charAt(position) == '\n' ? 1 : 0;
      }
    }
    return steps;
  }

  /** An unclosed quote runs to the end of the text, and the parser then says what is wrong. */
  private int endOfStatement(int start) {
    int position = start;
    while (position < text.length() && text.charAt(position) != ';') {
      char next = text.charAt(position);
      position =
          next == '\'' || next == '"' || next == '`'
              ? after(String.valueOf(next), position + 1)
              : Math.max(position + 1, endOfComment(position));
    }
    return position;
  }

  /** The same position if no comment starts there, or if it is never closed. */
  private int endOfComment(int position) {
    if (text.startsWith("--", position)) {
      return after("\n", position);
    }
    int close = text.startsWith("/*", position) ? text.indexOf("*/", position + 2) : -1;
    return close < 0 ? position : close + 2;
  }

  private int after(String closer, int from) {
    int found = text.indexOf(closer, from);
    return found < 0 ? text.length() : found + closer.length();
  }
}
