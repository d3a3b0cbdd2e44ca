package io.halite.engine.expr.value;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of RE2's syntax that the JDK's engine matches alike, and safely. No choice has a branch
 * that matches empty text, so that engine cannot try many paths without reading, and a limit on
 * reads is one on time.
 */
final class PlainRegex {
  private static final int MAX_LENGTH = 250;

  private static final char LAST_ASCII = 0x7F;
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
              + "|[ -\\uD7FF&&[^\\\\^$|?*+(){}\\[\\]]]");

  /** Not {0}, after which RE2/J forgets a group. */
  private static final Pattern REPEAT =
      Pattern.compile("(?:[?*+]|\\{(0(?=,)|[1-9]\\d{0,2})(?:,(?:[1-9]\\d{0,2})?)?})\\??");

  private static final Pattern WORDS = Pattern.compile("(?:[\\w /=:@,&|-]|\\\\[./?-])*+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  private final String source;
  private final StringBuilder translated = new StringBuilder();
  private int position;
  private boolean plain = true;
  private boolean hasBoundary;

  /**
   * The JDK's form of an expression, and the highest character of a text that it may be used on.
   */
  record Translation(Pattern pattern, char highest) {}

  private PlainRegex(String source) {
    this.source = source;
  }

  /** Of an expression that RE2/J has accepted; null if it is not plain. */
  static @Nullable Translation translate(String expression, boolean anyCase, boolean dotAll) {
    boolean ignoresCase = anyCase || expression.startsWith(IGNORE_CASE);
    if (expression.length() > MAX_LENGTH || (ignoresCase && !Texts.isAscii(expression))) {
      return null;
    }
    PlainRegex reader = new PlainRegex(expression);
    reader.skip(IGNORE_CASE);
    reader.alternatives();
    if (!reader.plain || reader.position < expression.length()) {
      return null;
    }
    int flags =
        Pattern.UNIX_LINES
            | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0)
            | (dotAll ? Pattern.DOTALL : 0);
    // The engines agree on cases and words only in ASCII, and step differently over surrogates.
    return new Translation(
        Pattern.compile(reader.translated.toString(), flags),
        ignoresCase || reader.hasBoundary ? LAST_ASCII : Character.MIN_SURROGATE - 1);
  }

  /** The texts of an expression that only chooses among some, such as {@code ab|c}; or null. */
  static @Nullable List<String> words(String expression) {
    return expression.length() <= MAX_LENGTH && WORDS.matcher(expression).matches()
        ? List.of(expression.replace("\\", "").split("\\|", -1))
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
      } else if (copy("\\b") || copy("\\B")) {
        hasBoundary = true;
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
    plain &= copy(")");
    Matcher repeat = repeat();
    if (repeat == null) {
      return canBeEmpty;
    }
    // The JDK's engine recurses for each turn of a repeated group, and could overflow the stack.
    plain &= !canBeEmpty && repeat.group().startsWith("?");
    return true;
  }

  private boolean characters() {
    Matcher character = next(CHARACTER);
    if (character == null) {
      plain = false;
      return false;
    }
    translated.append(withSpaces(character.group()));
    Matcher repeat = repeat();
    return repeat != null && allowsNone(repeat);
  }

  private @Nullable Matcher repeat() {
    Matcher repeat = next(REPEAT);
    translated.append(repeat == null ? "" : repeat.group());
    return repeat;
  }

  private static boolean allowsNone(Matcher repeat) {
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
