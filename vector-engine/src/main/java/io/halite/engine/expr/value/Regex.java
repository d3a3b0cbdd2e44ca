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

/**
 * A regular expression in RE2's syntax, which is DuckDB's and matches in linear time. It serves one
 * thread.
 */
public final class Regex {
  private final Pattern pattern;
  private final boolean global;
  private final @Nullable BacktrackingSearch quick;
  private final @Nullable List<String> words;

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
    boolean ignoresCase = (flags & Pattern.CASE_INSENSITIVE) != 0;
    quick = BacktrackingSearch.of(expression, ignoresCase, (flags & Pattern.DOTALL) != 0);
    words = ignoresCase ? null : PlainRegex.words(expression);
  }

  public boolean isFoundIn(String text) {
    if (words == null) {
      return search(text, Search::find);
    }
    for (String word : words) {
      if (text.contains(word)) {
        return true;
      }
    }
    return false;
  }

  public boolean matches(String text) {
    return search(text, Search::matches);
  }

  /** Gives a group of the first match, or empty text. */
  public Function<String, String> first(long group) {
    int index = checked(group);
    Function<Search, String> first = search -> search.find() ? groupOrEmpty(search, index) : "";
    return text -> search(text, first);
  }

  /** Gives a group of every match. */
  public Function<String, List<@Nullable String>> all(long group) {
    int index = checked(group);
    return text -> search(text, search -> all(search, text, index));
  }

  private static List<@Nullable String> all(Search search, String text, int group) {
    List<@Nullable String> found = new ArrayList<>();
    while (next(search, text)) {
      found.add(search.group(group));
    }
    return found;
  }

  public List<String> split(String text) {
    return search(text, search -> split(search, text));
  }

  private static List<String> split(Search search, String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (next(search, text)) {
      if (search.end() > start && search.start() < text.length()) {
        parts.add(text.substring(start, search.start()));
        start = search.end();
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** Replaces the first match, or with the option g all. {@code \1} stands for a group. */
  public Function<String, String> replacer(String replacement) {
    List<Function<Search, String>> parts = new ArrayList<>();
    for (int i = 0; i < replacement.length(); i++) {
      boolean escaped = replacement.charAt(i) == '\\' && i + 1 < replacement.length();
      char next = replacement.charAt(escaped ? ++i : i);
      if (escaped && next >= '0' && next <= '9') {
        int group = checked(next - '0');
        parts.add(search -> groupOrEmpty(search, group));
      } else {
        String literal = String.valueOf(next);
        parts.add(search -> literal);
      }
    }
    return text -> search(text, search -> replace(search, text, parts));
  }

  private String replace(Search search, String text, List<Function<Search, String>> parts) {
    StringBuilder replaced = new StringBuilder();
    int end = -1;
    while ((global || end < 0) && next(search, text)) {
      // An empty match straight after another does not count.
      if (search.end() > end) {
        replaced.append(text, Math.max(0, end), search.start());
        for (Function<Search, String> part : parts) {
          replaced.append(part.apply(search));
        }
        end = search.end();
      }
    }
    return end < 0 ? text : replaced.append(text, end, text.length()).toString();
  }

  private <T> T search(String text, Function<Search, T> reader) {
    if (quick != null && quick.restart(text)) {
      try {
        return reader.apply(quick);
      } catch (BacktrackingSearch.Exhausted runaway) {
        // RE2/J starts afresh below.
      }
    }
    return reader.apply(new LinearSearch(pattern.matcher(text)));
  }

  private static String groupOrEmpty(Search search, int index) {
    return Objects.requireNonNullElse(search.group(index), "");
  }

  /** After an empty match the matcher moves on by one char, which may be half a character. */
  private static boolean next(Search search, String text) {
    while (search.find()) {
      if (search.start() == text.length()
          || !Character.isLowSurrogate(text.charAt(search.start()))) {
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

  private record LinearSearch(Matcher matcher) implements Search {
    @Override
    public boolean find() {
      return matcher.find();
    }

    @Override
    public boolean matches() {
      return matcher.matches();
    }

    @Override
    public int start() {
      return matcher.start();
    }

    @Override
    public int end() {
      return matcher.end();
    }

    @Override
    public @Nullable String group(int index) {
      return matcher.group(index);
    }
  }
}
