package io.halite.type;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order of boxed values, whose forms {@link TypeKind} lists. */
public final class Values {
  private Values() {}

  /** Orders two values of one type as SQL does, with NULL last. */
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (left instanceof String text) {
      return compareText(text, (String) right);
    }
    if (left instanceof Double number) {
      return compareDoubles(number, (Double) right);
    }
    if (left instanceof Bytes bytes) {
      return bytes.compareTo((Bytes) right);
    }
    if (left instanceof Interval interval) {
      return interval.compareTo((Interval) right);
    }
    if (left instanceof List<?> list) {
      return compareLists(list, (List<?>) right);
    }
    return toBigInteger(left).compareTo(toBigInteger(right));
  }

  /** As {@link #compare}, but of two equal values the first with a -0.0 is the lesser. */
  public static int compareWithSigns(@Nullable Object left, @Nullable Object right) {
    int order = compare(left, right);
    // Text is common and often ties, and a failing test for an interface is slow.
    return order != 0 || left instanceof String ? order : compareSigns(left, right);
  }

  private static int compareSigns(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Double a && right instanceof Double b) {
      return Double.compare(a, b);
    }
    int order = 0;
    if (left instanceof List<?> a && right instanceof List<?> b) {
      for (int i = 0; order == 0 && i < a.size(); i++) {
        order = compareSigns(a.get(i), b.get(i));
      }
    }
    return order;
  }

  /** The two zeros are equal; NaN equals itself and is above everything else. */
  public static int compareDoubles(double left, double right) {
    return Double.compare(left + 0.0, right + 0.0);
  }

  /**
   * By code point, which is also the order of UTF-8 bytes; String.compareTo differs on surrogates.
   */
  public static int compareText(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        boolean surrogate = Character.isSurrogate(a);
        return surrogate == Character.isSurrogate(b) ? a - b : surrogate ? 1 : -1;
      }
    }
    return left.length() - right.length();
  }

  private static int compareLists(List<?> left, List<?> right) {
    // How intervals of equal length are written counts only if nothing else differs.
    int written = 0;
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0 && (left.get(i) instanceof Interval || left.get(i) instanceof List)) {
        written = written == 0 ? order : written;
        order = compareByLength(left.get(i), right.get(i));
      }
      if (order != 0) {
        return order;
      }
    }
    return left.size() == right.size() ? written : left.size() - right.size();
  }

  /** As {@link #compare}, but 1 day equals 24 hours, at any depth. */
  public static int compareByLength(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Interval a && right instanceof Interval b) {
      return compare(a.length(), b.length());
    }
    if (!(left instanceof List<?> a && right instanceof List<?> b)) {
      return compare(left, right);
    }
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      int order = compareByLength(a.get(i), b.get(i));
      if (order != 0) {
        return order;
      }
    }
    return a.size() - b.size();
  }

  /** Widens an integer or an unscaled DECIMAL. */
  public static BigInteger toBigInteger(Object exact) {
    return exact instanceof Long narrow ? BigInteger.valueOf(narrow) : (BigInteger) exact;
  }

  /** The one boxed form of an unscaled DECIMAL, so that equal values are equal objects. */
  public static Object unscaled(BigInteger value) {
    return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
  }
}
