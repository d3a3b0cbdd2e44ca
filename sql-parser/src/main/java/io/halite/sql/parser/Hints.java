package io.halite.sql.parser;

import io.halite.error.HaliteException;
import io.halite.sql.parser.generated.GrammarConstants;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Finds {@code MODEL(a, b)} among the hints after a SELECT. The rest are other engines'. */
public final class Hints {
  private static final Pattern MODEL =
      Pattern.compile("(?i)\\bMODEL\\s*+\\(((?:\"[^\"]*+\"|`[^`]*+`|'[^']*+'|[^)])*+\\)?)");

  private Hints() {}

  /** Those in the comments just before the token. */
  public static List<SqlNode> before(Token token) {
    List<SqlNode> hints = new ArrayList<>(0);
    for (Token comment = token.specialToken; comment != null; comment = comment.specialToken) {
      Matcher found = MODEL.matcher(comment.image);
      while (comment.image.startsWith("/*+") && found.find()) {
        hints.add(model(found.group(1), Tokens.position(comment)));
      }
    }
    return hints;
  }

  private static SqlHint model(String list, SqlParserPos position) {
    try {
      return new SqlHint(
          position,
          new SqlIdentifier("MODEL", position),
          Tokens.read(list, tokens -> names(tokens, position)),
          SqlHint.HintOptionFormat.ID_LIST);
    } catch (HaliteException e) {
      throw SourceText.withoutPlace(e).at(SourceText.place(position) + ", in the MODEL hint");
    }
  }

  private static SqlNodeList names(Tokens tokens, SqlParserPos position) throws ParseException {
    SqlNodeList names = new SqlNodeList(position);
    do {
      boolean isText = tokens.next().kind == GrammarConstants.QUOTED_STRING;
      names.add(new SqlIdentifier(isText ? tokens.text() : tokens.name(), position));
    } while (tokens.accept(","));
    tokens.expect(")");
    return names;
  }
}
