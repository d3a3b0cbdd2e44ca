package io.halite.engine.expr.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's engine finds what RE2/J does, or leaves the search to it. */
class BacktrackingSearchTest {
  private static final String[] PIECES =
      ("a a b b k S 1 - & ~ # , . . ^ $ | | ( ( (?: ) ) ) )? )?? ? * + *? +? ?? {2} {0} {0,2} {1,}"
              + " {1,2}? {01} {,2} { } [ [^ ] [ab] [^a] [^/] [a-k] [Z-a] [-a] [a-] [^-] [+--] [a&&b]"
              + " [a&] [&-a] [\\s] [^\\s] [^a\\s] [\\s-] [\\w-a] [\\d.] [^\\W] [\\]] [\\\\s] [a^] [[a]"
              + " [[:alpha:]] \\d \\D \\w \\W \\s \\S \\b \\B \\. \\\\ \\- \\n \\_ s (?i) (?s) é")
          .split(" ", -1);
  private static final String[] ENDINGS =
      "|a)?(b*) )(.) )+ )*(b) )+?b ){2} .){1,2}(a) |b)*a .)*?$ .)+b|(.)".split(" ", -1);
  private static final int[] CHARACTERS =
      "aaabbkKsS1-&/.\\]_^ \n\r\u000B\u0085\u2028é\u017F\u212A😀".codePoints().toArray();

  @Test
  void agreesWithRe2OnRandomExpressions() {
    Random random = new Random(1);
    int compared = 0;
    for (int round = 0; round < 30_000; round++) {
      StringBuilder source = new StringBuilder();
      random.ints(random.nextInt(9), 0, PIECES.length).forEach(i -> source.append(PIECES[i]));
      if (round % 3 > 0) {
        source.insert(0, "(").append(ENDINGS[random.nextInt(ENDINGS.length)]);
      }
      compared += compare(source.toString(), random);
    }
    assertThat(compared).isGreaterThan(25_000);
  }

  private static int compare(String source, Random random) {
    boolean ignoresCase = random.nextInt(4) == 0;
    boolean dotAll = random.nextInt(4) == 0;
    Pattern pattern;
    try {
      pattern =
          Pattern.compile(
              source, (ignoresCase ? Pattern.CASE_INSENSITIVE : 0) | (dotAll ? Pattern.DOTALL : 0));
    } catch (PatternSyntaxException invalid) {
      return 0;
    }
    BacktrackingSearch search = BacktrackingSearch.of(source, ignoresCase, dotAll);
    Regex regex = new Regex(source, (ignoresCase ? "i" : "") + (dotAll ? "s" : ""));
    int compared = 0;
    for (int round = 0; round < 12; round++) {
      StringBuilder written = new StringBuilder();
      random
          .ints(random.nextInt(7), 0, round < 4 ? 6 : CHARACTERS.length)
          .forEach(i -> written.appendCodePoint(CHARACTERS[i]));
      String text = written.toString();
      assertThat(regex.isFoundIn(text))
          .as("%s in %s", source, text)
          .isEqualTo(pattern.matcher(text).find());
      if (search == null || !search.restart(text)) {
        continue;
      }
      List<Object> expected = new ArrayList<>(List.of(pattern.matches(text)));
      for (Matcher matcher = pattern.matcher(text); matcher.find(); ) {
        expected.add(matcher.start());
        for (int group = 0; group <= pattern.groupCount(); group++) {
          expected.add(matcher.group(group));
        }
      }
      try {
        assertThat(outcome(search, text, pattern.groupCount()))
            .as("%s on %s", source, text)
            .isEqualTo(expected);
        compared++;
      } catch (BacktrackingSearch.Exhausted leftToRe2) {
        // It gave no answer to compare.
      }
    }
    return compared;
  }

  private static List<Object> outcome(BacktrackingSearch search, String text, int groups) {
    List<Object> found = new ArrayList<>(List.of(search.matches()));
    search.restart(text);
    while (search.find()) {
      found.add(search.start());
      for (int group = 0; group <= groups; group++) {
        found.add(search.group(group));
      }
    }
    return found;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "^https?://(?:www\\.)?([^/]+)/.*$",
        "ref=(\\d+)",
        "(?i)[\\w.-]+@\\S+\\.(com|org)",
        "\\b\\w+\\.com",
        "\\s{2,}é"
      })
  void takesOrdinaryExpressions(String source) {
    assertThat(BacktrackingSearch.of(source, false, false)).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a*)+b", "(?:a|b)*", "(?i)é", "(|)(|)x", "(a?)?x", "(a*|b)", "($|^)x"})
  void refusesWhatCouldDifferRecurseOrBranchWithoutReading(String source) {
    assertThat(BacktrackingSearch.of(source, false, false)).isNull();
  }

  @Test
  void leavesARunawaySearchToRe2() {
    String source = "a*".repeat(20) + "b|(c)";
    String text = "a".repeat(20_000) + "c";
    BacktrackingSearch search = BacktrackingSearch.of(source, false, false);
    assertThat(search.restart(text)).isTrue();
    assertThatThrownBy(search::find).isInstanceOf(BacktrackingSearch.Exhausted.class);
    Regex regex = new Regex(source, "g");
    assertThat(regex.all(1).apply("c" + text)).containsExactly("c", "c");
    assertThat(regex.replacer("-").apply("abc")).isEqualTo("--");
    assertThat(new Regex("(a+)+(a|aa)+b", "").isFoundIn("a".repeat(100))).isFalse();
  }

  @Test
  void repeatsAGroupWithoutRecursion() throws Exception {
    FutureTask<Boolean> searches =
        new FutureTask<>(
            () -> {
              boolean all = true;
              for (String source : List.of("(a|b)*", "(?:(?:(?:a|b)+?)+?)+?", "(?:a?b?c?d?e?.)+")) {
                Regex regex = new Regex(source, "");
                for (int length = 1; length < 20_000; length += 1 + length / 20) {
                  all &= regex.matches("a".repeat(length));
                }
              }
              return all;
            });
    new Thread(null, searches, "small-stack", 400 << 10).start();
    assertThat(searches.get()).isTrue();
  }

  @Test
  void needsNoStackForALongText() {
    String text = "aé".repeat(500_000);
    for (String source : List.of(".*", ".+?$", "[^b]{2,}", "(\\S{1,}?)$", "(a|é)*")) {
      assertThat(new Regex(source, "").first(0).apply(text)).hasSameSizeAs(text);
    }
  }
}
