package io.halite.benchmark;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import io.halite.benchmark.Row.Target;
import io.halite.benchmark.Table.Section;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Draws each ratio that has a target, and each loss, as a bar on a logarithmic scale. */
final class Chart {
  private static final int WIDTH = 860;
  private static final int LINE = 16;
  private static final int TOP = 64;
  private static final int MARGIN = 12;
  private static final int AXIS_START = 390;
  private static final int DECADE = 100;
  private static final List<Double> TICKS = List.of(0.1, 1.0, 10.0, 100.0, 1000.0);
  private static final String BETTER = "#2f6fb3";
  private static final String SHORT = "#e0a030";
  private static final String WORSE = "#c0392b";

  private final StringBuilder shapes = new StringBuilder();

  private Chart() {}

  static String svg(Table table) {
    Chart bars = new Chart();
    int y = TOP;
    for (Section section : table.sections()) {
      List<Row> rows = section.rows().stream().filter(Chart::isDrawn).toList();
      if (!rows.isEmpty()) {
        y += LINE + LINE / 3;
        bars.text(MARGIN, y, "font-weight=\"bold\"", section.title());
      }
      for (Row row : rows) {
        y += LINE;
        bars.bar(row, y);
      }
    }
    Chart frame = new Chart();
    frame.legend();
    frame.axis(y + LINE / 2);
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" font-family="sans-serif" font-size="12" fill="#222">
    <title>Halite beside DuckDB</title>
    <rect width="100%%" height="100%%" fill="#fff"/>
    %3$s%4$s</svg>
    """
        .formatted(WIDTH, y + LINE + MARGIN, frame.shapes, bars.shapes);
  }

  private static boolean isDrawn(Row row) {
    return row.ratio() != null && (row.target() != null || row.ratio().value() < 1);
  }

  private void legend() {
    text(MARGIN, 22, "font-weight=\"bold\" font-size=\"15\"", "How many times better than DuckDB");
    text(MARGIN, 40, "fill=\"#666\"", "Every ratio that has a target, and every loss");
    key(AXIS_START, BETTER, 10, "better");
    key(AXIS_START + 80, SHORT, 10, "better, but short of the target");
    key(AXIS_START + 290, WORSE, 10, "worse");
    key(AXIS_START + 360, "#000", 2, "target");
  }

  private void key(int x, String colour, int width, String label) {
    rectangle(x + 10.0 - width, 13, width, 10, colour);
    text(x + 15.0, 22, "", label);
  }

  private void axis(int bottom) {
    for (double tick : TICKS) {
      rectangle(x(tick), TOP, 1, bottom - TOP, tick == 1 ? "#777" : "#e2e2e2");
      text(x(tick), TOP - 6, "text-anchor=\"middle\"", Figure.factor(tick).toString());
    }
  }

  private void bar(Row row, int baseline) {
    Figure ratio = Objects.requireNonNull(row.ratio());
    Target target = row.target();
    boolean isShort = target != null && !target.isMet();
    double end = x(ratio.value());
    text(2.0 * MARGIN, baseline, "", row.work());
    rectangle(
        Math.min(end, x(1)),
        baseline - 10,
        Math.abs(end - x(1)),
        11,
        ratio.value() < 1 ? WORSE : isShort ? SHORT : BETTER);
    double taken = Math.max(end, x(1));
    if (target != null && target.isLeastRatio()) {
      double mark = x(target.bound().value());
      rectangle(mark - 1, baseline - 12, 2, 15, "#000");
      taken = Math.max(taken, mark);
    }
    text(taken + 6, baseline, "", ratio.toString());
  }

  /** A ratio beyond the scale is drawn at its edge. */
  private static double x(double ratio) {
    double decades = Math.log10(ratio / TICKS.get(0));
    return AXIS_START + DECADE * Math.max(-0.1, Math.min(TICKS.size() - 0.9, decades));
  }

  private void rectangle(double x, int y, double width, int height, String colour) {
    add(
        "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>",
        x, y, width, height, colour);
  }

  private void text(double x, int y, String attributes, String text) {
    String escaped = XmlEscapers.xmlContentEscaper().escape(text);
    add("<text x=\"%.1f\" y=\"%d\" %s>%s</text>", x, y, attributes, escaped);
  }

  @FormatMethod
  private void add(String format, Object... values) {
    shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
