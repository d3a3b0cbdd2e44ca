package io.halite.engine.expr.value;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.halite.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax, which is DuckDB's and matches in linear time. */
public final class Regex {
  private final Pattern pattern;
  private final boolean global;

  /** The options are DuckDB's letters. */
  public Regex(String source, String options) {
    int flags = 0;
    for (int i = 0; i < options.length(); i++) {
      switch (options.charAt(i)) {
        case 'i' -> flags |= Pattern.CASE_INSENSITIVE;
        case 'c' -> flags &= ~Pattern.CASE_INSENSITIVE;
        case 's' -> flags |= Pattern.DOTALL;
        case 'm', 'n', 'p' -> flags &= ~Pattern.DOTALL;
        case 'g', 'l' -> {}
        default ->
            throw ErrorCode.INVALID_ARGUMENT.error(
                "unknown regular expression option in '" + options + "'; use c, g, i, l, m or s");
      }
    }
    global = options.contains("g");
    String expression = options.contains("l") ? Pattern.quote(source) : source;
    RegexSize.check(expression);
    try {
      pattern = Pattern.compile(expression, flags);
    } catch (PatternSyntaxException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "invalid regular expression '" + source + "': " + e.getDescription(), e);
    }
  }

  public boolean isFoundIn(String text) {
    return pattern.matcher(text).find();
  }

  public boolean matches(String text) {
    return pattern.matcher(text).matches();
  }

  /** Gives a group of the first match, or empty text. */
  public Function<String, String> first(long group) {
    int index = checked(group);
    return text -> {
      Matcher matcher = pattern.matcher(text);
      return matcher.find() ? Objects.requireNonNullElse(matcher.group(index), "") : "";
    };
  }

  /** Gives a group of every match. */
  public Function<String, List<@Nullable String>> all(long group) {
    int index = checked(group);
    return text -> {
      List<@Nullable String> found = new ArrayList<>();
      for (Matcher matcher = pattern.matcher(text); next(matcher, text); ) {
        found.add(matcher.group(index));
      }
      return found;
    };
  }

  public List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Matcher matcher = pattern.matcher(text); next(matcher, text); ) {
      if (matcher.end() > start && matcher.start() < text.length()) {
        parts.add(text.substring(start, matcher.start()));
        start = matcher.end();
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** Replaces the first match, or with the option g all. {@code \1} stands for a group. */
  public Function<String, String> replacer(String replacement) {
    List<Function<Matcher, String>> parts = new ArrayList<>();
    for (int i = 0; i < replacement.length(); i++) {
      boolean escaped = replacement.charAt(i) == '\\' && i + 1 < replacement.length();
      char next = replacement.charAt(escaped ? ++i : i);
      if (escaped && next >= '0' && next <= '9') {
        int group = checked(next - '0');
        parts.add(matcher -> Objects.requireNonNullElse(matcher.group(group), ""));
      } else {
        parts.add(matcher -> String.valueOf(next));
      }
    }
    return text -> {
      StringBuilder replaced = new StringBuilder();
      int end = -1;
      for (Matcher matcher = pattern.matcher(text); (global || end < 0) && next(matcher, text); ) {
        // An empty match straight after another does not count.
        if (matcher.end() > end) {
          replaced.append(text, Math.max(0, end), matcher.start());
          for (Function<Matcher, String> part : parts) {
            replaced.append(part.apply(matcher));
          }
          end = matcher.end();
        }
      }
      return replaced.append(text, Math.max(0, end), text.length()).toString();
    };
  }

  /** After an empty match the matcher moves on by one char, which may be half a character. */
  private static boolean next(Matcher matcher, String text) {
    while (matcher.find()) {
      if (matcher.start() == text.length()
          || !Character.isLowSurrogate(text.charAt(matcher.start()))) {
        return true;
      }
    }
    return false;
  }

  private int checked(long group) {
    if (group < 0 || group > pattern.groupCount()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the regular expression '" + pattern + "' has no group " + group);
    }
    return (int) group;
  }
}
