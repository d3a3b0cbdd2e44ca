package io.halite.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.error.ErrorCode;
import io.halite.sql.text.SourceText;
import java.io.ByteArrayOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Reads E'…' as PostgreSQL does. Calcite would take a byte for a character, and keep a backslash.
 */
final class EscapedText {
  /** The two escapes of a surrogate pair are one character. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "''|\\\\(?:(?<octal>[0-7]{1,3})|x(?<hex>\\p{XDigit}{1,2})"
              + "|u(?<high>[dD][89abAB]\\p{XDigit}{2})\\\\u(?<low>[dD][c-fC-F]\\p{XDigit}{2})"
              + "|(?<unicode>u\\p{XDigit}{4}|U\\p{XDigit}{8})|.)",
          Pattern.DOTALL);

  private EscapedText() {}

  /** {@code content} is what stands between the quotes. */
  static String read(String content, SqlParserPos position) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(content.length());
    Matcher escape = ESCAPE.matcher(content);
    int copied = 0;
    while (escape.find()) {
      bytes.writeBytes(content.substring(copied, escape.start()).getBytes(UTF_8));
      copied = escape.end();
      if (escape.group("octal") != null) {
        bytes.write(Integer.parseInt(escape.group("octal"), 8));
      } else if (escape.group("hex") != null) {
        bytes.write(Integer.parseInt(escape.group("hex"), 16));
      } else {
        bytes.writeBytes(Character.toString(character(escape, position)).getBytes(UTF_8));
      }
    }
    bytes.writeBytes(content.substring(copied).getBytes(UTF_8));
    if (!Utf8.isWellFormed(bytes.toByteArray())) {
      throw SourceText.error(
          ErrorCode.INVALID_ENCODING, position, "the text's escaped bytes are not UTF-8");
    }
    return bytes.toString(UTF_8);
  }

  private static int character(Matcher escape, SqlParserPos position) {
    if (escape.group("high") != null) {
      return Character.toCodePoint(
          (char) Integer.parseInt(escape.group("high"), 16),
          (char) Integer.parseInt(escape.group("low"), 16));
    }
    if (escape.group("unicode") != null) {
      int code = Integer.parseUnsignedInt(escape.group("unicode").substring(1), 16);
      if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
        throw badUnicode(position);
      }
      return code;
    }
    int letter = escape.group().codePointAt(1);
    return switch (letter) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'u', 'U' -> throw badUnicode(position);
      default -> letter;
    };
  }

  private static RuntimeException badUnicode(SqlParserPos position) {
    return SourceText.error(ErrorCode.SYNTAX_ERROR, position, "the text has a bad Unicode escape");
  }
}
