package io.halite.server.postgres;

import io.halite.engine.expr.TextForms;
import io.halite.pgcatalog.PgType;
import io.halite.sql.parser.Literals;
import io.halite.sql.parser.PostgresForms;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Respells text that is between dollars, or that Halite would read as other bytes or another zone.
 */
final class TextLiterals {
  private static final Pattern CAST_TO_BYTES =
      Pattern.compile("(?i)\\s*+(?:::|AS\\s)\\s*+(?:pg_catalog\\.)?bytea\\b(\\s*+\\[)?");

  /** Halite would read its first byte alone as escaped. */
  private static final Pattern HEX = Pattern.compile("\\\\x(?:\\s*+\\p{XDigit}{2}){2,}+\\s*+");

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
    boolean mayDiffer =
        isDollar
            || (token.kind() == SqlScanner.Kind.TEXT
                && (beforeZone || token.image().contains("\\")));
    String text = mayDiffer ? content(token) : null;
    String respelling = text == null ? null : respelling(text, token.end(), isDollar);
    follow(token);
    return respelling;
  }

  private @Nullable String respelling(String text, int end, boolean isDollar) {
    if (beforeZone) {
      return TextForms.literal(PosixZones.eastward(text));
    }
    Matcher cast = CAST_TO_BYTES.matcher(source).region(end, source.length());
    boolean isCast = cast.lookingAt();
    if (isCast && cast.group(1) != null) {
      Object list = TextValues.read(text, new PgType.Use(PgType.BYTEA, true), ZoneOffset.UTC);
      return TextForms.literal(TextForms.format(list, DataType.array(DataType.VARBINARY)));
    }
    if (afterBytea || isCast) {
      return TextForms.literal(bytes(text));
    }
    // Only the analyzer knows whether it meets text or bytes.
    if (HEX.matcher(text).matches()) {
      return "%s(%s, %s)"
          .formatted(
              PostgresForms.TEXT_OR_BYTES, TextForms.literal(text), TextForms.literal(bytes(text)));
    }
    return isDollar ? TextForms.literal(text) : null;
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
