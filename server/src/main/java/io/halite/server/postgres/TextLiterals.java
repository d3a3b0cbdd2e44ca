package io.halite.server.postgres;

import io.halite.engine.expr.TextForms;
import io.halite.sql.parser.Literals;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Respells text that is between dollars, or that Halite would read as other bytes or another zone.
 */
final class TextLiterals {
  private static final Pattern CAST_TO_BYTES =
      Pattern.compile("(?i)\\s*+(?:::|AS\\s)\\s*+(?:pg_catalog\\.)?bytea\\b(?!\\s*+\\[)");

  private final String source;
  private boolean afterBytea;
  private boolean afterTimezone;
  private int zoneWords;
  private boolean beforeZone;

  TextLiterals(String source) {
    this.source = source;
  }

  /** What to write in a token's place, or null to keep it. It must see each token in turn. */
  @Nullable String respelling(SqlScanner token) {
    boolean isDollar = token.kind() == SqlScanner.Kind.DOLLAR_TEXT;
    String respelling = null;
    if (isDollar || token.kind() == SqlScanner.Kind.TEXT) {
      boolean isBytes =
          afterBytea
              || CAST_TO_BYTES.matcher(source).region(token.end(), source.length()).lookingAt();
      String text = isDollar || isBytes || beforeZone ? content(token) : null;
      if (text != null) {
        respelling =
            TextForms.literal(
                isBytes ? bytes(text) : beforeZone ? PosixZones.eastward(text) : text);
      }
    }
    follow(token);
    return respelling;
  }

  /** Null if its quote is never closed, which the parser reports. */
  private static @Nullable String content(SqlScanner token) {
    if (token.kind() == SqlScanner.Kind.DOLLAR_TEXT) {
      return token.dollarContent();
    }
    return token.isClosedText() ? Literals.text(token.image(), SqlParserPos.ZERO) : null;
  }

  private static String bytes(String text) {
    Bytes bytes = text.contains("\\") ? TextValues.bytes(text) : null;
    return bytes == null ? text : TextForms.format(bytes, DataType.VARBINARY);
  }

  private void follow(SqlScanner token) {
    beforeZone = (zoneWords == 2 && token.at("ZONE")) || (afterTimezone && token.atSymbol("("));
    zoneWords = token.at("AT") ? 1 : zoneWords == 1 && token.at("TIME") ? 2 : 0;
    afterTimezone = token.at("TIMEZONE");
    afterBytea = token.at("BYTEA");
  }
}
