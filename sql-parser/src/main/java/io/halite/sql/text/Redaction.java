package io.halite.sql.text;

import io.halite.sql.text.Lexeme.Kind;
import io.halite.table.Locations;
import java.util.regex.Pattern;

/** Takes out of a statement all that may hold a value, for a record that must not keep one. */
public final class Redaction {
  /** Over a statement's words. It knows the forms that users bring from other databases too. */
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i) ((create|alter)( or replace)? (user|role)|identified by)( |$)|^ (?!select )\\S+ (user|role) \\S+( with)? password| options( \\? \\S+ \\?){0,20} \\? password \\?");

  private Redaction() {}

  /** Whether the text, valid or not, is one that must stay out of logs, history and messages. */
  public static boolean mayHoldPassword(String sql) {
    StringBuilder words = new StringBuilder();
    Lexeme lexeme = new Lexeme(sql);
    String previous = "";
    for (Kind kind = lexeme.next(Kind.OTHER); kind != Kind.END_OF_TEXT; kind = lexeme.next(kind)) {
      String token = sql.substring(lexeme.start(), lexeme.end());
      if (previous.equalsIgnoreCase("location") && isSecretLocation(token.substring(1))) {
        return true;
      }
      previous = token.strip();
      words.append(' ').append(Character.isLetter(token.charAt(0)) ? token.strip() : "?");
    }
    return PASSWORD.matcher(words).find();
  }

  /** A stream's location may have no scheme. */
  private static boolean isSecretLocation(String text) {
    return Locations.holdsPassword(text.contains("://") ? text : "://" + text);
  }

  /** With {@code ?} for each number and quoted text, and a space for each comment. */
  public static String withoutLiterals(String sql) {
    StringBuilder rest = new StringBuilder(sql.length());
    Lexeme lexeme = new Lexeme(sql);
    int copied = 0;
    for (Kind kind = lexeme.next(Kind.OTHER); kind != Kind.END_OF_TEXT; kind = lexeme.next(kind)) {
      String gap = sql.substring(copied, lexeme.start());
      String token = sql.substring(lexeme.start(), lexeme.end());
      copied = lexeme.end();
      // Text with a prefix, or with no end, is no literal that the lexer could lift.
      boolean quoted = token.charAt(0) != '"' && token.indexOf('\'') >= 0;
      rest.append(withoutComments(gap));
      if (kind == Kind.LITERAL || quoted) {
        rest.append('?');
      } else if (token.charAt(0) == '"') {
        rest.append(token);
      } else {
        // The lexer looks past DATE and TIMESTAMP for a quote, and so past any comment.
        int word = 1;
        while (word < token.length()
            && token.charAt(word) > ' '
            && "-/".indexOf(token.charAt(word)) < 0) {
          word++;
        }
        rest.append(token, 0, word).append(withoutComments(token.substring(word)));
      }
    }
    return rest.toString();
  }

  private static String withoutComments(String blanks) {
    return blanks.isBlank() ? blanks : " ";
  }
}
