package io.halite.server.postgres;

import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a client's text into statements, and respells what PostgreSQL writes differently: {@code
 * $1}, nested comments, {@link TextLiterals}, {@link TypeWords}, and the backslash that escapes in
 * a LIKE pattern.
 */
final class StatementSplitter {
  private static final int MOST_PARAMETERS = 0xFFFF;

  private static final Pattern LIKE_SYMBOL = Pattern.compile("!?~~\\*?");

  /** A LIKE whose pattern has not ended yet. */
  private static final class OpenLike {
    final int depth;
    boolean afterOperand;
    boolean mayHaveBackslash;

    OpenLike(int depth) {
      this.depth = depth;
    }
  }

  private final String source;
  private final SqlScanner token;
  private final TypeWords types;
  private final TextLiterals texts;
  private final StringBuilder sql = new StringBuilder();
  private final Deque<OpenLike> likes = new ArrayDeque<>();
  private NavigableMap<Integer, Integer> anchors = new TreeMap<>();
  private int copied;
  private int previousEnd;
  private int depth;

  StatementSplitter(String source) {
    this.source = source;
    token = new SqlScanner(source);
    types = new TypeWords(source);
    texts = new TextLiterals(source);
  }

  /** Null after the last. */
  @Nullable ClientSql next() {
    while (token.atSymbol(";") || token.kind() == SqlScanner.Kind.NESTED_COMMENT) {
      token.advance();
    }
    if (token.kind() == SqlScanner.Kind.END) {
      return null;
    }
    String verb = token.image().toUpperCase(Locale.ROOT);
    List<Integer> parameters = new ArrayList<>();
    sql.setLength(0);
    likes.clear();
    depth = 0;
    copied = token.start();
    anchors = new TreeMap<>(Map.of(0, copied));
    boolean isName = false;
    while (token.kind() != SqlScanner.Kind.END && !token.atSymbol(";")) {
      if (token.kind() == SqlScanner.Kind.NESTED_COMMENT) {
        replace(token.start(), token.end(), " ");
      } else {
        follow(isName);
        respell(parameters, isName);
        isName = token.atSymbol(".") || token.at("AS");
      }
      previousEnd = token.end();
      token.advance();
    }
    endPattern();
    return new ClientSql(
        source, sql.append(source, copied, previousEnd).toString(), verb, parameters, anchors);
  }

  private void respell(List<Integer> parameters, boolean isName) {
    String type = types.respelling(token);
    String text = texts.respelling(token);
    String respelling = type != null ? type : text;
    if (respelling != null) {
      replace(token.start(), token.end(), respelling);
    } else if (token.atSymbol("!~") && !isName && token.start() >= copied) {
      Matcher like = LIKE_SYMBOL.matcher(source).region(token.start(), source.length());
      if (like.lookingAt()) {
        replace(token.start(), like.end(), " OPERATOR(pg_catalog." + like.group() + ")");
      }
    } else if (token.kind() == SqlScanner.Kind.PARAMETER) {
      Integer number = Ints.tryParse(token.image().substring(1));
      if (number == null || number < 1 || number > MOST_PARAMETERS) {
        throw ErrorCode.UNDEFINED_PARAMETER.error("Parameters go from $1 to $" + MOST_PARAMETERS);
      }
      parameters.add(number - 1);
      replace(token.start(), token.end(), "?");
    }
  }

  private void replace(int from, int to, String text) {
    sql.append(source, copied, from).append(text);
    copied = to;
    anchors.put(sql.length(), to);
  }

  /** Keeps track of brackets and patterns. After a dot or AS, any word is a name. */
  private void follow(boolean isName) {
    boolean isKeyword = token.kind() == SqlScanner.Kind.WORD && !isName;
    boolean closes = token.atSymbol(")]") || (isKeyword && token.at("END"));
    OpenLike like = likes.peek();
    if (like != null && like.depth == depth) {
      boolean continuesOperand = token.at("COLLATE") || token.at("VARYING");
      if (closes
          || token.atSymbol(",=<>!{")
          || (isKeyword && like.afterOperand && !continuesOperand)) {
        endPattern();
      } else {
        like.afterOperand =
            token.kind() == SqlScanner.Kind.SYMBOL ? token.atSymbol("([") : !token.at("COLLATE");
        like.mayHaveBackslash |=
            token.kind() != SqlScanner.Kind.TEXT || token.image().contains("\\");
      }
    }
    if (closes) {
      depth--;
    } else if (token.atSymbol("([") || (isKeyword && token.at("CASE"))) {
      depth++;
    } else if (isKeyword && (token.at("LIKE") || token.at("ILIKE"))) {
      likes.push(new OpenLike(depth));
    } else if (isKeyword && token.at("SIMILAR")) {
      // Halite's takes a plain regular expression, so a pattern with % or _ would find other rows.
      throw ErrorCode.NOT_SUPPORTED.error(
          "PostgreSQL's SIMILAR TO is not supported; use LIKE, or ~ with a regular expression");
    }
  }

  private void endPattern() {
    OpenLike like = likes.poll();
    if (like != null && like.mayHaveBackslash && !token.at("ESCAPE") && !token.atSymbol("{")) {
      replace(previousEnd, previousEnd, " ESCAPE '\\'");
    }
  }
}
