package io.halite.engine.expr.value;

import io.halite.engine.expr.value.PlainRegex.Translation;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * A search by the JDK's engine, which on ordinary expressions is many times quicker than RE2/J. It
 * may read only so many characters for each that the text has, so its time is linear too.
 */
final class BacktrackingSearch implements Search {
  /** These take about as long as RE2/J does over one character. */
  private static final int READS_PER_CHARACTER = 24;

  /** The search has used up its reads, and is to be done again by RE2/J. */
  static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Exhausted() {
      super(null, null, false, false);
    }
  }

  private final MeteredText metered = new MeteredText();
  private final Translation translation;
  private final Matcher matcher;

  private BacktrackingSearch(Translation translation) {
    this.translation = translation;
    matcher = translation.pattern().matcher(metered);
  }

  /** Of a valid expression; null unless it is a {@link PlainRegex}. */
  static @Nullable BacktrackingSearch of(String expression, boolean ignoresCase, boolean dotAll) {
    Translation translation = PlainRegex.translate(expression, ignoresCase, dotAll);
    return translation == null ? null : new BacktrackingSearch(translation);
  }

  /** Starts on a text, unless RE2/J could match it otherwise. */
  boolean restart(String text) {
    char highest = translation.highest();
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > highest) {
        return false;
      }
    }
    metered.text = text;
    metered.readsLeft = READS_PER_CHARACTER * (text.length() + 1L);
    matcher.reset();
    return true;
  }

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

  private static final class MeteredText implements CharSequence {
    private String text = "";
    private long readsLeft;

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw new Exhausted();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
