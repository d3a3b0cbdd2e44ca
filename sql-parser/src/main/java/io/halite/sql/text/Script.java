package io.halite.sql.text;

import com.google.common.base.CharMatcher;
import io.halite.error.ErrorCode;
import io.halite.sql.text.Lexeme.Kind;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL statements separated by semicolons, among which a line that starts with {@code !} is a
 * command to the shell.
 *
 * @param origin where the text came from, if it has lines worth pointing to
 */
public record Script(@Nullable String origin, String text) {
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");

  /** A statement without its semicolon or the comments before it, and the line where it starts. */
  public record Step(String text, int line) {
    public boolean isCommand() {
      return text.startsWith("!");
    }
  }

  public static Script read(Path file) {
    try {
      return new Script(file.toString(), Files.readString(file));
    } catch (NoSuchFileException e) {
      throw ErrorCode.UNDEFINED_FILE.error("There is no file " + file.toAbsolutePath(), e);
    } catch (CharacterCodingException e) {
      throw ErrorCode.INVALID_ENCODING.error(file + " is not UTF-8 text", e);
    } catch (IOException e) {
      throw ErrorCode.IO_ERROR.error("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  public List<Step> steps() {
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
    Lexeme lexeme = new Lexeme(text, start);
    Kind kind = lexeme.next(Kind.OTHER);
    while (kind != Kind.END_OF_TEXT && text.charAt(lexeme.start()) != ';') {
      kind = lexeme.next(kind);
    }
    return lexeme.start();
  }

  /** The same position if no comment starts there, or if it is never closed. */
  private int endOfComment(int position) {
    if (text.startsWith("--", position)) {
      int end = LINE_BREAK.indexIn(text, position);
      return end < 0 ? text.length() : end;
    }
    int close = text.startsWith("/*", position) ? text.indexOf("*/", position + 2) : -1;
    return close < 0 ? position : close + 2;
  }

  private int after(String closer, int from) {
    int found = text.indexOf(closer, from);
    return found < 0 ? text.length() : found + closer.length();
  }
}
