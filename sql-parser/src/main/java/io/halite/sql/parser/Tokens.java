package io.halite.sql.parser;

import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.sql.parser.generated.Grammar;
import io.halite.sql.parser.generated.GrammarConstants;
import io.halite.sql.parser.generated.GrammarTokenManager;
import io.halite.sql.parser.generated.ParseException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.parser.generated.TokenMgrError;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.util.SourceStringReader;

/** One pass of the grammar over some text, with the word-by-word reading that statements need. */
public final class Tokens {
  private static final int MAX_NAME_LENGTH = 1024;
  private static final List<String> CLAUSES =
      List.of("SELECT", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "JOIN");

  private static final Set<String> BEFORE_NAME =
      Set.of(
          ("SELECT DISTINCT FROM JOIN WHERE ON BY HAVING QUALIFY AND OR AS CASE WHEN THEN ELSE WITH WINDOW"
                  + " TABLE VIEW MODEL SCHEMA EXISTS ( , = <> != < <= > >= + - / % ||")
              .split(" ", -1));

  /** Reads something from the tokens. */
  public interface Reader<T> {
    T read(Tokens tokens) throws ParseException;
  }

  private final Grammar grammar;

  /** What comes before the first token. */
  private final Token start;

  private Tokens(String sql) {
    // The line break ends a last comment, and spares the lexer an empty buffer.
    grammar = (Grammar) Grammar.FACTORY.getParser(new SourceStringReader(sql + "\n"));
    grammar.source = new SourceText(sql + "\n");
    grammar.setTabSize(1);
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setUnquotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(MAX_NAME_LENGTH);
    grammar.setConformance(SqlConformanceEnum.LENIENT);
    grammar.switchTo(LexicalState.DQID);
    start = grammar.token;
  }

  /** Reads the whole text, turning every failure into a short message with its place. */
  public static <T> T read(String sql, Reader<T> reader) {
    if (sql.length() > Limits.CHARACTERS) {
      throw Limits.exceeded("characters", Limits.CHARACTERS);
    }
    Tokens tokens = new Tokens(sql);
    try {
      try {
        T result = reader.read(tokens);
        if (tokens.next().kind != GrammarConstants.EOF) {
          throw tokens.syntaxError();
        }
        return result;
      } catch (ParseException e) {
        throw tokens.syntaxError();
      }
    } catch (TokenMgrError e) {
      throw tokens.lexicalError(sql);
    } catch (CalciteException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw SourceText.error(
          ErrorCode.SYNTAX_ERROR, position(tokens.grammar.token), "" + cause.getMessage());
    } catch (StackOverflowError e) {
      throw Limits.tooDeep();
    }
  }

  /** The words that need quotes to be names, in lower case. */
  public static List<String> reservedWords() {
    Stream<String> keywords =
        IntStream.range(0, GrammarConstants.tokenImage.length)
            .filter(GrammarTokenManager::isReserved)
            .mapToObj(kind -> GrammarConstants.tokenImage[kind].replace("\"", ""));
    return Stream.concat(keywords, Nodes.CALLS_WITHOUT_PARENTHESES.stream())
        .map(Names::fold)
        .sorted()
        .toList();
  }

  /** A name as it is if it can mean nothing else anywhere, and otherwise in quotes. */
  public static String quoteIfNeeded(String name) {
    boolean plain =
        name.matches("[A-Za-z_]\\w*")
            && !Nodes.CALLS_WITHOUT_PARENTHESES.contains(name.toUpperCase(Locale.ROOT))
            && new Tokens(name).next().kind == GrammarConstants.IDENTIFIER;
    return plain ? name : Names.quote(name);
  }

  public Grammar grammar() {
    return grammar;
  }

  Token next() {
    return grammar.getToken(1);
  }

  boolean at(String word) {
    return next().image.equalsIgnoreCase(word);
  }

  /** Reads these words or symbols if they all come next, and otherwise nothing. */
  boolean accept(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!grammar.getToken(i + 1).image.equalsIgnoreCase(words[i])) {
        return false;
      }
    }
    for (int i = 0; i < words.length; i++) {
      grammar.getNextToken();
    }
    return true;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw unexpected(next(), word);
    }
  }

  /** Reads the name of one of an enum's constants. */
  <E extends Enum<E>> E oneOf(E[] choices) {
    for (E choice : choices) {
      if (accept(choice.name())) {
        return choice;
      }
    }
    throw unexpected(next(), Arrays.stream(choices).map(Enum::name).toArray(String[]::new));
  }

  String name() throws ParseException {
    return grammar.Identifier();
  }

  String text() throws ParseException {
    if (next().kind != GrammarConstants.QUOTED_STRING) {
      throw unexpected(next(), "text in single quotes");
    }
    return grammar.Text();
  }

  /** Text in quotes, a number, or any word. */
  String value() throws ParseException {
    Token first = next();
    if (first.kind == GrammarConstants.QUOTED_STRING) {
      return text();
    }
    if (first.kind == GrammarConstants.QUOTED_IDENTIFIER) {
      return name();
    }
    accept("-");
    String image = next().image;
    if (next().kind == GrammarConstants.EOF || !Character.isLetterOrDigit(image.charAt(0))) {
      throw unexpected(next(), "a word", "a number", "text in single quotes");
    }
    grammar.getNextToken();
    return since(first);
  }

  /** A name with no schema is in this one. */
  TableName tableName(String schema) throws ParseException {
    return TableNames.of(grammar.CompoundIdentifier(), schema);
  }

  Statement.Query query() throws ParseException {
    return new Statement.Query(grammar.WholeQuery(), grammar.parameterCount());
  }

  /** The text from a token to the last one read. */
  String since(Token first) {
    return grammar.source.slice(position(first).plus(position(grammar.token)));
  }

  static SqlParserPos position(Token token) {
    return new SqlParserPos(token.beginLine, token.beginColumn, token.endLine, token.endColumn);
  }

  public static HaliteException unexpected(Token token, String... expected) {
    List<String> choices = List.of(expected);
    int last = choices.size() - 1;
    String list =
        last == 0
            ? expected[0]
            : String.join(", ", choices.subList(0, last)) + " or " + expected[last];
    String hint =
        token.kind == GrammarConstants.IDENTIFIER ? NearMiss.hint(token.image, choices) : "";
    return syntaxError(token, ": expected " + list + hint);
  }

  private HaliteException syntaxError() {
    Token token = next();
    if (token.kind != GrammarConstants.QUOTE && token.kind != GrammarConstants.DOUBLE_QUOTE) {
      // Reads the rest of any phrase.
      grammar.getToken(2);
    }
    HaliteException unsupported = Unsupported.near(start, token);
    if (unsupported != null) {
      return unsupported;
    }
    Token previous = grammar.token;
    // Lookahead can give up on a comma or keyword although the fault is in what follows it.
    if ((token.kind == GrammarConstants.COMMA || token.kind == GrammarConstants.DOT)
        && grammar.getToken(2).kind != GrammarConstants.IDENTIFIER) {
      previous = token;
      token = grammar.getToken(2);
    }
    String hint = "";
    if (token.kind == GrammarConstants.QUOTE || token.kind == GrammarConstants.DOUBLE_QUOTE) {
      hint = ": the quote is not closed";
    } else if (grammar.token.kind == GrammarConstants.SEMICOLON) {
      hint = ": send one statement at a time";
    } else if (token.kind == GrammarConstants.QUOTED_STRING
        && (previous.kind == GrammarConstants.FROM || previous.kind == GrammarConstants.JOIN)) {
      hint = ": " + Habits.FILE_AS_TABLE;
    } else if (GrammarTokenManager.isReserved(token.kind) && isBeforeName(previous)) {
      hint = ": if this reserved word is meant as a name, put it in double quotes";
    }
    // A misspelt keyword is often taken for an alias, so that the next word gets the blame.
    for (Token suspect : List.of(grammar.token, token)) {
      if (suspect.kind == GrammarConstants.IDENTIFIER && suspect.image.length() > 3) {
        String meant = NearMiss.hint(suspect.image, CLAUSES);
        if (!meant.isEmpty()) {
          return syntaxError(suspect, meant);
        }
      }
    }
    return syntaxError(token, hint);
  }

  static boolean isBeforeName(Token token) {
    return token.image != null && BEFORE_NAME.contains(token.image.toUpperCase(Locale.ROOT));
  }

  static HaliteException syntaxError(Token token, String detail) {
    String found =
        token.kind == GrammarConstants.EOF
            ? "the end of the statement"
            : TextForms.excerpt(token.image);
    return SourceText.error(
        ErrorCode.SYNTAX_ERROR, position(token), "syntax error at " + found + detail);
  }

  private HaliteException lexicalError(String sql) {
    Token last = grammar.token;
    while (last.next != null) {
      last = last.next;
    }
    int offset = last.image == null ? 0 : grammar.source.end(position(last));
    String rest = sql.substring(Math.min(offset, sql.length())).strip();
    String reason = rest.startsWith("/*") ? ": the comment is not closed" : "";
    if (rest.startsWith("`")) {
      reason = ": the quote is not closed";
    }
    return ErrorCode.SYNTAX_ERROR
        .error("syntax error at " + TextForms.excerpt(rest) + reason)
        .at(SourceText.place(last.endLine, last.endColumn + 1));
  }
}
