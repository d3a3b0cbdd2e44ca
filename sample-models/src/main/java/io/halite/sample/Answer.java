package io.halite.sample;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, and the time from sending it to reading its last cell. Two answers are compared
 * by value: exact numbers must be equal, and floating-point ones may differ in their last digits.
 */
public record Answer(List<@Nullable Object[]> rows, double milliseconds) {
  private static final double TOLERANCE = 1e-9;

  public static Answer of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return of(statement, sql);
    }
  }

  public static Answer of(Statement statement, String sql) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    long start = System.nanoTime();
    try (ResultSet results = statement.executeQuery(sql)) {
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        @Nullable Object[] row = new Object[width];
        for (int i = 0; i < width; i++) {
          row[i] = results.getObject(i + 1);
        }
        rows.add(row);
      }
    }
    return new Answer(rows, (System.nanoTime() - start) / 1e6);
  }

  /** Of several runs of a query, the one with the median time. */
  public static Answer median(Connection connection, String sql, int runs) throws SQLException {
    List<Answer> answers = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      answers.add(of(connection, sql));
    }
    answers.sort(Comparator.comparingDouble(Answer::milliseconds));
    return answers.get(runs / 2);
  }

  /** A cell of the first row as text. */
  public String text(int column) {
    return String.valueOf(rows.get(0)[column]);
  }

  /** A cell of the first row, which must be a whole number. */
  public long number(int column) {
    return new BigDecimal(text(column)).longValueExact();
  }

  /** The first place where these rows are not the expected ones, taking both in order. */
  public Optional<String> differenceInOrder(Answer expected) {
    return difference(comparable(rows), comparable(expected.rows));
  }

  /** The same, where the order of rows is free. */
  public Optional<String> differenceInAnyOrder(Answer expected) {
    List<@Nullable Object[]> ours = comparable(rows);
    List<@Nullable Object[]> theirs = comparable(expected.rows);
    if (!ours.isEmpty() && !theirs.isEmpty() && ours.get(0).length == theirs.get(0).length) {
      Comparator<@Nullable Object[]> order = order(ours, theirs);
      ours.sort(order);
      theirs.sort(order);
    }
    return difference(ours, theirs);
  }

  private static Optional<String> difference(
      List<@Nullable Object[]> actual, List<@Nullable Object[]> expected) {
    if (actual.size() != expected.size()) {
      return Optional.of(actual.size() + " rows, expected " + expected.size());
    }
    for (int i = 0; i < actual.size(); i++) {
      if (!Arrays.equals(actual.get(i), expected.get(i), (a, b) -> same(a, b) ? 0 : 1)) {
        return Optional.of(
            "row "
                + (i + 1)
                + " is "
                + Arrays.toString(actual.get(i))
                + ", expected "
                + Arrays.toString(expected.get(i)));
      }
    }
    return Optional.empty();
  }

  private static boolean same(@Nullable Object actual, @Nullable Object expected) {
    if (actual instanceof BigDecimal a && expected instanceof BigDecimal b) {
      return a.compareTo(b) == 0;
    }
    if (actual instanceof Number a && expected instanceof Number b) {
      double x = a.doubleValue();
      double y = b.doubleValue();
      return (Double.isFinite(x) && Double.isFinite(y))
          ? Math.abs(x - y) <= TOLERANCE * Math.max(Math.abs(x), Math.abs(y))
          : Double.compare(x, y) == 0;
    }
    return Objects.equals(actual, expected);
  }

  /** Exact columns come first, so that noise in a floating-point one cannot reorder the rows. */
  private static Comparator<@Nullable Object[]> order(
      List<@Nullable Object[]> ours, List<@Nullable Object[]> theirs) {
    List<Comparator<@Nullable Object[]>> exact = new ArrayList<>();
    List<Comparator<@Nullable Object[]>> floating = new ArrayList<>();
    for (int i = 0; i < ours.get(0).length; i++) {
      int column = i;
      boolean isFloating = isFloating(ours, column) || isFloating(theirs, column);
      (isFloating ? floating : exact).add((a, b) -> compare(a[column], b[column]));
    }
    return Ordering.compound(Iterables.concat(exact, floating));
  }

  private static boolean isFloating(List<@Nullable Object[]> rows, int column) {
    return rows.stream().anyMatch(row -> row[column] instanceof Double);
  }

  private static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return a.compareTo(b);
    }
    if (left instanceof Number a && right instanceof Number b) {
      return Float.compare(a.floatValue(), b.floatValue());
    }
    return left.toString().compareTo(right.toString());
  }

  private static List<@Nullable Object[]> comparable(List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> converted = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      converted.add(Arrays.stream(row).map(Answer::comparable).toArray());
    }
    return converted;
  }

  /** Drivers choose different Java classes for the same SQL value. */
  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    } else if (value instanceof Number number) {
      return new BigDecimal(number.toString());
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof java.sql.Timestamp timestamp) {
      return timestamp.toLocalDateTime();
    }
    return value;
  }
}
