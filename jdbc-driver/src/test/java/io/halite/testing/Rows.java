package io.halite.testing;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A whole result from either driver, in forms that compare by value. */
public record Rows(List<String> types, List<List<Object>> values) {
  private static final MathContext SORTING_DIGITS = new MathContext(7);

  public static Rows read(ResultSet result) throws SQLException {
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      int scale = result.getMetaData().getScale(i);
      types.add(result.getMetaData().getColumnTypeName(i) + (scale == 0 ? "" : "/" + scale));
    }
    List<List<Object>> values = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= types.size(); i++) {
        row.add(plain(result.getObject(i)));
      }
      values.add(row);
    }
    return new Rows(types, values);
  }

  private static Object plain(Object value) throws SQLException {
    if (value instanceof Array array) {
      return plain(array.getArray());
    } else if (value instanceof Struct struct) {
      return plain(struct.getAttributes());
    } else if (value instanceof Map<?, ?> map) {
      return plain(
          map.entrySet().stream()
              .map(entry -> new Object[] {entry.getKey(), entry.getValue()})
              .toArray());
    } else if (value instanceof Object[] items) {
      List<Object> list = new ArrayList<>();
      for (Object item : items) {
        list.add(plain(item));
      }
      return list;
    } else if (value instanceof Blob blob) {
      return plain(blob.getBytes(1, (int) blob.length()));
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Date date) {
      return date.toLocalDate();
    } else if (value instanceof Timestamp stamp) {
      return stamp.toLocalDateTime();
    } else if (value instanceof OffsetDateTime stamp) {
      return stamp.toInstant();
    }
    return value;
  }

  /** The one value of the one row. */
  public Object only() {
    if (values.size() != 1 || types.size() != 1) {
      throw new AssertionError("Expected one value, but got " + this);
    }
    return values.get(0).get(0);
  }

  /** Each row as its values with a comma and a space between them. */
  public List<String> lines() {
    return values.stream()
        .map(row -> String.join(", ", row.stream().map(String::valueOf).toList()))
        .toList();
  }

  /** Exact numbers must be equal; where either is floating, the last digits may differ. */
  public boolean agreesWith(Rows other, boolean inOrder) {
    return inOrder ? agree(values, other.values) : agree(sorted(), other.sorted());
  }

  private List<List<Object>> sorted() {
    // All digits decide only between rows that are otherwise alike, since the last may be noise.
    record Keyed(String rounded, String exact, List<Object> row) {}
    return values.stream()
        .map(
            row ->
                new Keyed(sortKey(row, SORTING_DIGITS), sortKey(row, MathContext.UNLIMITED), row))
        .sorted(Comparator.comparing(Keyed::rounded).thenComparing(Keyed::exact))
        .map(Keyed::row)
        .toList();
  }

  private static String sortKey(Object value, MathContext digits) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> sortKey(item, digits)).toList().toString();
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      BigDecimal exact = new BigDecimal(number.toString());
      boolean whole = exact.stripTrailingZeros().scale() <= 0 && exact.precision() < 40;
      return (whole ? exact : exact.round(digits)).stripTrailingZeros().toString();
    }
    return String.valueOf(value instanceof LocalDate date ? date.atStartOfDay() : value);
  }

  private static boolean agree(Object left, Object right) {
    if (left instanceof List<?> a && right instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> agree(a.get(i), b.get(i)));
    }
    if (left instanceof Number a && right instanceof Number b) {
      if (a instanceof Float || b instanceof Float) {
        return near(a.doubleValue(), b.doubleValue(), 1e-6);
      }
      if (a instanceof Double || b instanceof Double) {
        return near(a.doubleValue(), b.doubleValue(), 1e-9);
      }
      return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
    }
    // The engines may type one day as a DATE and as its midnight.
    return Objects.equals(
        left instanceof LocalDate date ? date.atStartOfDay() : left,
        right instanceof LocalDate date ? date.atStartOfDay() : right);
  }

  private static boolean near(double a, double b, double tolerance) {
    return Double.compare(a, b) == 0
        || (Double.isFinite(b) && Math.abs(a - b) <= tolerance * Math.max(1e-3, Math.abs(b)));
  }

  @Override
  public String toString() {
    List<String> lines = lines();
    return lines.size()
        + " rows: "
        + String.join(" | ", lines.subList(0, Math.min(20, lines.size())));
  }
}
