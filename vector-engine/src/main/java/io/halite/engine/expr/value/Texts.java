package io.halite.engine.expr.value;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.halite.error.ErrorCode;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Operations on text, with positions that count code points from 1. */
public final class Texts {
  /** The longest text that REPEAT, LPAD and RPAD make. */
  public static final int MAX_LENGTH = 10_000_000;

  /** Past any text, and safe to add to another. */
  private static final long FAR = 1L << 40;

  /** Unicode's space separators, which TRIM removes unless it is given others. */
  public static final String SPACES =
      " \u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000";

  private static final Pattern GRAPHEME = Pattern.compile("\\X");
  private static final Pattern MARK = Pattern.compile("\\p{M}");

  private Texts() {}

  /** A letter keeps its accents, and an emoji its modifiers. */
  public static String reverse(String text) {
    if (isAscii(text)) {
      return new StringBuilder(text).reverse().toString();
    }
    return String.join(
        "", Lists.reverse(GRAPHEME.matcher(text).results().map(MatchResult::group).toList()));
  }

  public static String stripAccents(String text) {
    if (isAscii(text)) {
      return text;
    }
    String bare = MARK.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
    return Normalizer.normalize(bare, Normalizer.Form.NFC);
  }

  /** The first so many parts with their separators, or the last if the count is negative. */
  public static String parts(String text, String separator, long count) {
    if (separator.isEmpty()) {
      return "";
    }
    List<String> parts = Splitter.on(separator).splitToList(text);
    int kept = (int) Math.max(-parts.size(), Math.min(parts.size(), count));
    return String.join(
        separator,
        kept < 0 ? parts.subList(parts.size() + kept, parts.size()) : parts.subList(0, kept));
  }

  public static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The code points {@code from} up to {@code to}, counted from 0, that the text has. */
  public static String slice(String text, long from, long to) {
    long length = length(text);
    int start = (int) Math.max(0, Math.min(length, from));
    int end = (int) Math.max(start, Math.min(length, to));
    if (length == text.length()) {
      return text.substring(start, end);
    }
    int first = text.offsetByCodePoints(0, start);
    return text.substring(first, text.offsetByCodePoints(first, end - start));
  }

  /** A negative start counts from the end, and a negative count goes backwards. */
  public static String substring(String text, long start, long count) {
    long from = start < 0 ? length(text) + clamp(start) : clamp(start) - 1;
    long to = from + 2 * clamp(count / 2) + count % 2;
    return slice(text, Math.min(from, to), Math.max(from, to));
  }

  public static String left(String text, long count) {
    return slice(text, 0, count < 0 ? length(text) + count : count);
  }

  public static String right(String text, long count) {
    return slice(text, count < 0 ? -clamp(count) : length(text) - count, FAR);
  }

  public static String overlay(String text, String inserted, long start, long count) {
    return slice(text, 0, clamp(start) - 1)
        + inserted
        + slice(text, clamp(start) - 1 + clamp(count), FAR);
  }

  private static long clamp(long position) {
    return Math.max(-FAR, Math.min(FAR, position));
  }

  /** The first position from {@code start} on, or 0. */
  public static long position(String text, String sought, long start) {
    if (start < 1 || start > length(text) + 1) {
      return 0;
    }
    int index = text.indexOf(sought, text.offsetByCodePoints(0, (int) start - 1));
    return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
  }

  public static String upper(String text) {
    return isAscii(text)
        ? text.toUpperCase(Locale.ROOT)
        : map(text, point -> point == 'ß' ? 'ẞ' : Character.toUpperCase(point));
  }

  /** A code point at a time, so that the length never changes. */
  public static String lower(String text) {
    return isAscii(text) ? text.toLowerCase(Locale.ROOT) : map(text, Character::toLowerCase);
  }

  static boolean isAscii(String text) {
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      seen |= text.charAt(i);
    }
    return seen < 0x80;
  }

  private static String map(String text, IntUnaryOperator mapping) {
    StringBuilder mapped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      mapped.appendCodePoint(mapping.applyAsInt(point));
      i += Character.charCount(point);
    }
    return mapped.toString();
  }

  public static String capitalizeWords(String text) {
    int[] points = text.codePoints().toArray();
    for (int i = 0; i < points.length; i++) {
      boolean inWord = i > 0 && Character.isLetterOrDigit(points[i - 1]);
      points[i] = inWord ? Character.toLowerCase(points[i]) : Character.toUpperCase(points[i]);
    }
    return new String(points, 0, points.length);
  }

  public static String trim(String text, String characters, boolean leading, boolean trailing) {
    int start = 0;
    int end = text.length();
    while (leading && start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
      start += Character.charCount(text.codePointAt(start));
    }
    while (trailing && start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end -= Character.charCount(text.codePointBefore(end));
    }
    return text.substring(start, end);
  }

  public static String pad(String text, long length, String filler, boolean leading) {
    if (length <= length(text)) {
      return slice(text, 0, length);
    }
    if (filler.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("cannot pad with empty text");
    }
    long missing = length - length(text);
    String padding = slice(repeat(filler, (missing - 1) / length(filler) + 1), 0, missing);
    return leading ? padding + text : text + padding;
  }

  public static String repeat(String text, long count) {
    if (count <= 0 || text.isEmpty()) {
      return "";
    }
    if (count > MAX_LENGTH / text.length()) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "repeated text is limited to " + MAX_LENGTH + " characters");
    }
    return text.repeat((int) count);
  }

  public static String replace(String text, String sought, String replacement) {
    return sought.isEmpty() ? text : text.replace(sought, replacement);
  }

  /** Characters of {@code from} that have no counterpart in {@code to} are dropped. */
  public static String translate(String text, String from, String to) {
    StringBuilder translated = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      int index = from.indexOf(point);
      if (index < 0) {
        translated.appendCodePoint(point);
      } else {
        int position = from.codePointCount(0, index);
        translated.append(slice(to, position, position + 1L));
      }
      i += Character.charCount(point);
    }
    return translated.toString();
  }

  /** An empty separator gives the characters. */
  public static List<String> split(String text, String separator) {
    if (separator.isEmpty() && !text.isEmpty()) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end = text.indexOf(separator);
        end >= 0 && !text.isEmpty();
        end = text.indexOf(separator, start)) {
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** Counted from the end if negative; empty if there is no such part. */
  public static String splitPart(String text, String separator, long number) {
    if (number > 0 && !separator.isEmpty()) {
      return partFromStart(text, separator, number);
    }
    List<String> parts = split(text, separator);
    long index = number < 0 ? parts.size() + number : number - 1;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  private static String partFromStart(String text, String separator, long number) {
    int start = 0;
    int end = indexOf(text, separator, 0);
    for (long part = 1; part < number; part++) {
      if (end < 0) {
        return "";
      }
      start = end + separator.length();
      end = indexOf(text, separator, start);
    }
    return text.substring(start, end < 0 ? text.length() : end);
  }

  /** The search for one character starts up much sooner than that for a string. */
  private static int indexOf(String text, String sought, int from) {
    return sought.length() == 1 ? text.indexOf(sought.charAt(0), from) : text.indexOf(sought, from);
  }

  public static String character(long point) {
    boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    if (point < 0 || point > Character.MAX_CODE_POINT || surrogate) {
      throw ErrorCode.INVALID_ARGUMENT.error(point + " is not the number of a Unicode character");
    }
    return Character.toString((int) point);
  }
}
