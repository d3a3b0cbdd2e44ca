package io.halite.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** A measured amount. It prints with three digits, unless it is a count. */
record Figure(double value, String unit) {
  private static final MathContext DIGITS = new MathContext(3);
  private static final String MILLISECONDS = "ms";
  private static final String OF = "of ";

  static Figure milliseconds(double milliseconds) {
    return new Figure(milliseconds, MILLISECONDS);
  }

  static Figure bytes(long bytes) {
    return new Figure(bytes / 1e6, "MB");
  }

  static Figure perSecond(double rate) {
    return new Figure(rate, "/s");
  }

  static Figure percent(double share) {
    return new Figure(100 * share, "%");
  }

  static Figure factor(double factor) {
    return new Figure(factor, "×");
  }

  static Figure count(long count, long total) {
    return new Figure((double) count, OF + String.format(Locale.ROOT, "%,d", total));
  }

  /** The inverse of {@link #toString}. */
  static Figure parse(String text) {
    String[] parts = text.split(" ", 2);
    double value = Double.parseDouble(parts[0].replace(",", ""));
    return parts[1].equals("s") ? milliseconds(1000 * value) : new Figure(value, parts[1]);
  }

  Figure withValue(double other) {
    return new Figure(other, unit);
  }

  @Override
  public String toString() {
    if (unit.startsWith(OF)) {
      return String.format(Locale.ROOT, "%,.0f %s", value, unit);
    }
    return unit.equals(MILLISECONDS) && value >= 999.5
        ? digits(value / 1000) + " s"
        : digits(value) + " " + unit;
  }

  private static String digits(double value) {
    return new DecimalFormat("#,##0.########", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(DIGITS));
  }
}
