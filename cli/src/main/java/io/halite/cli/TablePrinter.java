package io.halite.cli;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Prints rows for a person. It never cuts a value short. */
final class TablePrinter {
  /** Widths are measured a page at a time, so that a long result streams. */
  private static final int PAGE_ROWS = 1000;

  private static final Set<Integer> NUMBERS =
      Set.of(
          Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE,
          Types.DECIMAL);
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final Consumer<String> output;

  TablePrinter(Consumer<String> output) {
    this.output = output;
  }

  /** One column a line, with a blank line after each row. Returns the number of rows. */
  int printVertically(ResultSet results) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      labels.add(String.join(" ", lines(metadata.getColumnLabel(i))));
    }
    int indent = labels.stream().mapToInt(TablePrinter::width).max().orElse(0) + 2;
    int rows = 0;
    for (; results.next(); rows++) {
      for (int i = 0; i < labels.size(); i++) {
        String value = String.join("\n" + " ".repeat(indent), cell(results, i));
        output.accept(labels.get(i) + " ".repeat(indent - width(labels.get(i))) + value);
      }
      output.accept("");
    }
    return rows;
  }

  /** In a box, with numbers to the right. Returns the number of rows. */
  int print(ResultSet results) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    int count = metadata.getColumnCount();
    List<List<String>> header = new ArrayList<>();
    boolean[] toRight = new boolean[count];
    for (int i = 0; i < count; i++) {
      header.add(lines(metadata.getColumnLabel(i + 1)));
      toRight[i] = NUMBERS.contains(metadata.getColumnType(i + 1));
    }
    int[] widths = new int[count];
    widen(widths, header);
    List<List<List<String>>> page = readPage(results, widths);
    rule("┌", "┬", "┐", widths);
    row(header, widths, toRight);
    rule("├", "┼", "┤", widths);
    int rows = 0;
    while (!page.isEmpty()) {
      page.forEach(cells -> row(cells, widths, toRight));
      rows += page.size();
      page = page.size() < PAGE_ROWS ? List.of() : readPage(results, widths);
    }
    rule("└", "┴", "┘", widths);
    return rows;
  }

  /** Rows of cells of lines. */
  private static List<List<List<String>>> readPage(ResultSet results, int[] widths)
      throws SQLException {
    List<List<List<String>>> page = new ArrayList<>();
    while (page.size() < PAGE_ROWS && results.next()) {
      List<List<String>> cells = new ArrayList<>();
      for (int i = 0; i < widths.length; i++) {
        cells.add(cell(results, i));
      }
      widen(widths, cells);
      page.add(cells);
    }
    return page;
  }

  private static List<String> cell(ResultSet results, int column) throws SQLException {
    return lines(Objects.requireNonNullElse(results.getString(column + 1), "NULL"));
  }

  /** Control characters in data would move the terminal's cursor, so they are shown as a mark. */
  private static List<String> lines(String value) {
    return value
        .lines()
        .map(line -> CONTROL.matcher(line.replace('\t', ' ')).replaceAll("�"))
        .toList();
  }

  private static void widen(int[] widths, List<List<String>> cells) {
    for (int i = 0; i < widths.length; i++) {
      for (String line : cells.get(i)) {
        widths[i] = Math.max(widths[i], width(line));
      }
    }
  }

  private void row(List<List<String>> cells, int[] widths, boolean[] toRight) {
    int height = cells.stream().mapToInt(List::size).reduce(1, Math::max);
    for (int line = 0; line < height; line++) {
      StringJoiner joined = new StringJoiner(" │ ", "│ ", " │");
      for (int i = 0; i < widths.length; i++) {
        String text = line < cells.get(i).size() ? cells.get(i).get(line) : "";
        String padding = " ".repeat(widths[i] - width(text));
        joined.add(toRight[i] ? padding + text : text + padding);
      }
      output.accept(joined.toString());
    }
  }

  private void rule(String left, String middle, String right, int[] widths) {
    StringJoiner joined = new StringJoiner(middle, left, right);
    for (int width : widths) {
      joined.add("─".repeat(width + 2));
    }
    output.accept(joined.toString());
  }

  private static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }
}
