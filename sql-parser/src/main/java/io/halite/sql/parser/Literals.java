package io.halite.sql.parser;

import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.generated.GrammarConstants;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.text.SourceText;
import io.halite.type.DataType;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the tokens of literals. */
public final class Literals {
  private Literals() {}

  /** A number with an exponent, or with more than 38 digits, is a DOUBLE. */
  public static SqlNode number(Token token, Token next, SqlParserPos position) {
    if (next.kind == GrammarConstants.IDENTIFIER
        && next.beginLine == token.endLine
        && next.beginColumn == token.endColumn + 1) {
      // Otherwise 0x1F and 1_000 would be read as a number and an alias.
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR,
          position,
          TextForms.excerpt(token.image + next.image) + " is not a number");
    }
    String text = token.image;
    int digits = text.length() - (text.contains(".") ? 1 : 0);
    if (token.kind != GrammarConstants.APPROX_NUMERIC_LITERAL && digits <= DataType.MAX_PRECISION) {
      return SqlLiteral.createExactNumeric(text, position);
    }
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw SourceText.error(
          ErrorCode.NUMERIC_OVERFLOW, position, TextForms.excerpt(text) + " is too large");
    }
    // Calcite compares numbers by their digits alone, and would take 1e-1 for the DECIMAL 0.1.
    BigDecimal number = BigDecimal.valueOf(value);
    boolean looksExact = number.scale() >= 0 && number.scale() <= DataType.MAX_PRECISION;
    return SqlLiteral.createApproxNumeric(
        (looksExact ? number.setScale(DataType.MAX_PRECISION + 1) : number).toString(), position);
  }

  /** The content of 'text', N'text' or E'text with backslash escapes'. */
  public static String text(String image, SqlParserPos position) {
    String content = image.substring(image.indexOf('\'') + 1, image.length() - 1);
    return Character.toUpperCase(image.charAt(0)) == 'E'
        ? EscapedText.read(content, position)
        : content.replace("''", "'");
  }

  public static SqlNode binary(String image, SqlParserPos position) {
    try {
      byte[] bytes = HexFormat.of().parseHex(image, 2, image.length() - 1);
      return SqlLiteral.createBinaryString(bytes, position);
    } catch (IllegalArgumentException e) {
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, position, "a binary literal needs pairs of hexadecimal digits");
    }
  }

  /** A cast of text that is known to succeed. Its value may depend on the time zone. */
  public static SqlNode typed(DataType type, String text, SqlParserPos position) {
    try {
      TextForms.parse(text, type);
    } catch (HaliteException e) {
      throw e.at(SourceText.place(position));
    }
    return Nodes.call(Operators.cast(type), position, SqlLiteral.createCharString(text, position));
  }
}
