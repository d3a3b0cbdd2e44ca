package io.halite.engine.expr.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of RE2's syntax that the JDK's engine matches alike, and safely. No group repeats, so
 * its stack is no deeper than the expression is long. No choice has a branch that matches empty
 * text, so it cannot try many paths without reading, and a limit on reads is one on time.
 */
final class PlainRegex {
  private static final int MAX_LENGTH = 250;
  private static final String IGNORE_CASE = "(?i)";

  /** The JDK's \s also has the vertical tab. */
  private static final String SPACES = "\\t\\n\\f\\r ";

  private static final String ESCAPED = "\\\\[\\p{Punct}tnfr]";
  private static final String MEMBER = "(?:" + ESCAPED + "|[ -~&&[^-&^\\[\\]\\\\]])";

  /** An escape, a class, or a character that is not an operator. */
  private static final Pattern CHARACTER =
      Pattern.compile(
          (ESCAPED + "|\\\\[dDwWsS]")
              + ("|\\[\\^?+-?+(?:" + MEMBER + "(?:-" + MEMBER + ")?+|\\\\[dws]|&(?!&))++-?+]")
              + "|[ -~&&[^\\\\^$|?*+(){}\\[\\]]]");

  private static final Pattern REPEAT =
      Pattern.compile("(?:[?*+]|\\{(0|[1-9]\\d{0,2})(?:,(?:[1-9]\\d{0,2})?)?})\\??");

  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private final String source;
  private final StringBuilder translated = new StringBuilder();
  private int position;
  private boolean plain = true;

  private PlainRegex(String source) {
    this.source = source;
  }

  /** The JDK's form of an expression that RE2/J has accepted, or null if it is not plain. */
  static @Nullable Pattern compile(String expression, boolean ignoresCase, boolean dotAll) {
    if (expression.length() > MAX_LENGTH) {
      return null;
    }
    PlainRegex reader = new PlainRegex(expression);
    int flags =
        Pattern.UNIX_LINES
            | (reader.skip(IGNORE_CASE) || ignoresCase ? Pattern.CASE_INSENSITIVE : 0)
            | (dotAll ? Pattern.DOTALL : 0);
    reader.alternatives();
    return reader.plain && reader.position == expression.length()
        ? Pattern.compile(reader.translated.toString(), flags)
        : null;
  }

  /** This and the readers below it tell whether what they read can match empty text. */
  private boolean alternatives() {
    boolean canBeEmpty = sequence();
    while (copy("|")) {
      boolean nextCanBeEmpty = sequence();
      plain &= !canBeEmpty && !nextCanBeEmpty;
    }
    return canBeEmpty;
  }

  private boolean sequence() {
    boolean canBeEmpty = true;
    while (plain && position < source.length() && "|)".indexOf(source.charAt(position)) < 0) {
      if (skip("$")) {
        // The JDK's $ also matches before a last newline.
        translated.append("\\z");
      } else if (copy("(?:") || copy("(")) {
        canBeEmpty &= group();
      } else if (!copy("^")) {
        canBeEmpty &= characters();
      }
    }
    return canBeEmpty;
  }

  private boolean group() {
    boolean canBeEmpty = alternatives();
    boolean closed = copy(")");
    boolean optional = copy("??") || copy("?");
    plain &= closed && !(optional && canBeEmpty);
    return optional || canBeEmpty;
  }

  private boolean characters() {
    Matcher character = next(CHARACTER);
    if (character == null) {
      plain = false;
      return false;
    }
    translated.append(withSpaces(character.group()));
    Matcher repeat = next(REPEAT);
    if (repeat == null) {
      return false;
    }
    translated.append(repeat.group());
    return repeat.group(1) == null ? !repeat.group().startsWith("+") : repeat.group(1).equals("0");
  }

  /** In a class, a class adds its members. */
  private static String withSpaces(String character) {
    return ESCAPE
        .matcher(character)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    switch (escape.group()) {
                      case "\\s" -> "[" + SPACES + "]";
                      case "\\S" -> "[^" + SPACES + "]";
                      default -> escape.group();
                    }));
  }

  private @Nullable Matcher next(Pattern token) {
    Matcher matcher = token.matcher(source).region(position, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher;
  }

  private boolean skip(String text) {
    boolean found = source.startsWith(text, position);
    position += found ? text.length() : 0;
    return found;
  }

  private boolean copy(String text) {
    boolean found = skip(text);
    translated.append(found ? text : "");
    return found;
  }
}
