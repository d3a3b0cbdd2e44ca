package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes numbers by a pattern of PostgreSQL's, such as {@code FM999,990.00}. */
public final class NumberPattern {
  private static final int MAX_LENGTH = 1000;
  private static final Pattern TOKEN =
      Pattern.compile("(?is)\"[^\"]*\"|FM|MI|PL|SG|PR|RN|TH|EEEE|.");
  private static final Set<String> SIGNS = Set.of("S", "MI", "SG", "PR");

  private final List<String> tokens = new ArrayList<>();
  private boolean trims;
  private boolean hasPoint;
  private int wholeDigits;
  private int fractionDigits;

  /** The digits after a V, which multiply the number by ten each. */
  private int shift;

  /** The positions, among the digits, of the first and last that are written as 0. */
  private int firstZero = Integer.MAX_VALUE;

  private int lastZero = -1;

  public NumberPattern(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw ErrorCode.LIMIT_EXCEEDED.error("a number's pattern has at most 1000 characters");
    }
    boolean shifts = false;
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      String upper = token.group().toUpperCase(Locale.ROOT);
      switch (upper) {
        case "FM" -> trims = true;
        case "V" -> shifts = true;
        case "9", "0" -> {
          if (upper.equals("0")) {
            lastZero = wholeDigits + fractionDigits;
            firstZero = Math.min(firstZero, lastZero);
          }
          shift += shifts ? 1 : 0;
          fractionDigits += hasPoint ? 1 : 0;
          wholeDigits += hasPoint ? 0 : 1;
          tokens.add("9");
        }
        case ".", "D" -> {
          if (hasPoint) {
            throw ErrorCode.INVALID_ARGUMENT.error("'" + pattern + "' has two decimal points");
          }
          hasPoint = true;
          tokens.add(".");
        }
        case "G" -> tokens.add(",");
        case "L" -> tokens.add("$");
        case "S", "MI", "PL", "SG", "PR", "EEEE" -> tokens.add(upper);
        case "RN", "TH" ->
            throw ErrorCode.NOT_SUPPORTED.error(upper + " in a number's pattern is not supported");
        default -> tokens.add(token.group());
      }
    }
  }

  /** One that does not fit, or is not finite, has # for each digit. */
  public String format(double number) {
    return Double.isFinite(number)
        ? format(BigDecimal.valueOf(number))
        : write("#".repeat(wholeDigits + fractionDigits), number < 0);
  }

  public String format(BigDecimal number) {
    if (tokens.contains("EEEE")) {
      BigDecimal rounded = number.round(new MathContext(fractionDigits + 1));
      return String.format(Locale.ROOT, "% ." + fractionDigits + "e", rounded);
    }
    BigDecimal rounded =
        number.movePointRight(shift).setScale(fractionDigits, RoundingMode.HALF_UP);
    int count = wholeDigits + fractionDigits;
    String digits = rounded.signum() == 0 ? "" : rounded.unscaledValue().abs().toString();
    return write(
        digits.length() > count ? "#".repeat(count) : "0".repeat(count - digits.length()) + digits,
        rounded.signum() < 0);
  }

  private String write(String digits, boolean negative) {
    // Zeros are left out up to the first, and when trimming from the last, that must be shown.
    int first = 0;
    int units = fractionDigits > 0 ? wholeDigits : wholeDigits - 1;
    while (first < Math.min(units, firstZero) && digits.charAt(first) == '0') {
      first++;
    }
    int end = digits.length();
    while (trims && end > Math.max(wholeDigits, lastZero + 1) && digits.charAt(end - 1) == '0') {
      end--;
    }
    first = first == end && first > 0 ? first - 1 : first;
    String blank = trims ? "" : " ";
    StringBuilder text = new StringBuilder();
    boolean begun = false;
    int position = 0;
    for (String token : tokens) {
      if (!begun && (token.equals(".") || (token.equals("9") && position >= first))) {
        text.append(leadingSign(negative, blank));
        begun = true;
      }
      text.append(
          switch (token) {
            case "9" -> {
              int at = position++;
              yield at < first ? blank : at < end ? digits.substring(at, at + 1) : "";
            }
            case "," -> begun ? "," : blank;
            case "S" -> !signTrails() ? "" : negative ? "-" : "+";
            case "SG" -> negative ? "-" : "+";
            case "MI" -> negative ? "-" : blank;
            case "PL" -> negative ? blank : "+";
            case "PR" -> negative ? ">" : blank;
            default -> token.replace("\"", "");
          });
    }
    return text.toString();
  }

  private boolean signTrails() {
    return tokens.indexOf("S") > tokens.lastIndexOf("9");
  }

  /** What comes straight before the first digit that is shown. */
  private String leadingSign(boolean negative, String blank) {
    if (tokens.contains("PR")) {
      return negative ? "<" : blank;
    }
    if (tokens.contains("S") && !signTrails()) {
      return negative ? "-" : "+";
    }
    return tokens.stream().anyMatch(SIGNS::contains) ? "" : negative ? "-" : blank;
  }
}
