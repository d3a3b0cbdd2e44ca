package io.halite.server.postgres;

import com.google.common.primitives.Longs;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.pgcatalog.Quoting;
import io.halite.sql.parser.Literals;
import io.halite.sql.text.SourceText;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads the words of a statement that the connection answers by itself. */
final class CommandWords {
  private static final int LONGEST_NAME = 1024;

  private final ClientSql statement;
  private final SqlScanner token;

  CommandWords(ClientSql statement) {
    this.statement = statement;
    token = new SqlScanner(statement.sql());
    token.advance();
  }

  boolean accept(String... words) {
    return token.accept(words);
  }

  /** Reads the first of these phrases that comes next, if any does. */
  @Nullable String acceptAny(String... phrases) {
    return Stream.of(phrases)
        .filter(phrase -> accept(phrase.split(" ", -1)))
        .findFirst()
        .orElse(null);
  }

  String expect(String... phrases) {
    String found = acceptAny(phrases);
    if (found == null) {
      throw unexpected(String.join(" or ", phrases));
    }
    return found;
  }

  boolean atEnd() {
    return token.kind() == SqlScanner.Kind.END;
  }

  void end() {
    if (!atEnd()) {
      throw unexpected("the end of the statement");
    }
  }

  /** In lower case unless it is quoted. */
  String name() {
    if ((token.kind() != SqlScanner.Kind.WORD && token.kind() != SqlScanner.Kind.QUOTED_NAME)
        || token.end() - token.start() > LONGEST_NAME) {
      throw unexpected("a name");
    }
    return Quoting.parts(take()).get(0);
  }

  String lastName() {
    String name = name();
    end();
    return name;
  }

  /** A parameter's name, which may have dots. */
  String dottedName() {
    StringJoiner name = new StringJoiner(".");
    do {
      name.add(name());
    } while (accept("."));
    return name.toString();
  }

  @Nullable Long acceptCount() {
    Long count = Longs.tryParse(token.image());
    if (count != null) {
      token.advance();
    }
    return count;
  }

  /** Text, a word or a signed number. A quoted name keeps its quotes only if asked to. */
  String value(boolean withQuotes) {
    String sign = token.atSymbol("+-") ? take() : "";
    return switch (token.kind()) {
      case WORD, NUMBER -> sign + take();
      case QUOTED_NAME -> withQuotes ? take() : name();
      case TEXT -> {
        if (!token.isClosedText()) {
          throw unexpected("a closing quote");
        }
        yield Literals.text(take(), SqlParserPos.ZERO);
      }
      case DOLLAR_TEXT, PARAMETER, NESTED_COMMENT, SYMBOL, END -> throw unexpected("a value");
    };
  }

  /** The statement that the rest of the words are. */
  ClientSql rest() {
    return statement.from(token);
  }

  private String take() {
    String image = token.image();
    token.advance();
    return image;
  }

  private HaliteException unexpected(String wanted) {
    String found = atEnd() ? "the end of the statement" : TextForms.excerpt(token.image());
    return ErrorCode.SYNTAX_ERROR
        .error("syntax error at " + found + ": expected " + wanted)
        .at(SourceText.place(1, token.start() + 1));
  }
}
