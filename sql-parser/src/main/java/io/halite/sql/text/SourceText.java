package io.halite.sql.text;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.Arrays;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A statement's text, addressed by the lines and columns that the parser reports. */
public final class SourceText {
  private final String text;
  private final int[] lineStarts;

  public SourceText(String text) {
    this.text = text;
    int[] starts = new int[8];
    int lines = 1;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
        if (lines == starts.length) {
          starts = Arrays.copyOf(starts, 2 * lines);
        }
        starts[lines++] = i + 1;
      }
    }
    lineStarts = Arrays.copyOf(starts, lines);
  }

  public int start(SqlParserPos position) {
    return lineStarts[position.getLineNum() - 1] + position.getColumnNum() - 1;
  }

  /** The offset after the last character. */
  public int end(SqlParserPos position) {
    return lineStarts[position.getEndLineNum() - 1] + position.getEndColumnNum();
  }

  public String slice(SqlParserPos position) {
    return text.substring(start(position), end(position));
  }

  /** For SQL that was put together, where a position would only mislead. */
  public static HaliteException withoutPlace(HaliteException failure) {
    return failure
        .code()
        .error(
            String.valueOf(failure.getMessage()).replaceFirst("^line \\d+, column \\d+: ", ""),
            failure);
  }

  public static String place(SqlParserPos position) {
    return place(position.getLineNum(), position.getColumnNum());
  }

  public static String place(int line, int column) {
    return "line " + Math.max(1, line) + ", column " + Math.max(1, column);
  }

  /** An error at a place in the text, to be thrown by the caller. */
  public static HaliteException error(ErrorCode code, SqlParserPos position, String message) {
    return code.error(place(position) + ": " + message);
  }
}
