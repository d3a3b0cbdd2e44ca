package io.halite.benchmark;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param ratio how many times better than DuckDB Halite did
 */
record Row(
    String work,
    Figure halite,
    @Nullable Figure duckdb,
    @Nullable Figure ratio,
    @Nullable Target target) {
  private static final String MISSED = ", **missed**";

  /** Whether it was met is settled before any figure is rounded. */
  record Target(boolean isLeastRatio, Figure bound, boolean isMet) {
    static Target parse(String text) {
      return new Target(
          text.startsWith("≥"),
          Figure.parse(text.substring(2).replace(MISSED, "")),
          !text.endsWith(MISSED));
    }

    @Override
    public String toString() {
      return (isLeastRatio ? "≥ " : "≤ ") + bound + (isMet ? "" : MISSED);
    }
  }

  /** A figure that DuckDB has no counterpart of. */
  static Row of(String work, Figure halite) {
    return new Row(work, halite, null, null, null);
  }

  /** Figures of which less is better. */
  static Row costs(String work, Figure halite, Figure duckdb) {
    return new Row(work, halite, duckdb, Figure.factor(duckdb.value() / halite.value()), null);
  }

  static Row times(String work, double haliteMilliseconds, double duckdbMilliseconds) {
    return costs(
        work, Figure.milliseconds(haliteMilliseconds), Figure.milliseconds(duckdbMilliseconds));
  }

  /** How many of something each engine does in a second. */
  static Row rates(String work, double halite, double duckdb) {
    return new Row(
        work,
        Figure.perSecond(halite),
        Figure.perSecond(duckdb),
        Figure.factor(halite / duckdb),
        null);
  }

  /** With a target for the ratio. */
  Row atLeast(double least) {
    boolean isMet = Objects.requireNonNull(ratio).value() >= least;
    return new Row(work, halite, duckdb, ratio, new Target(true, Figure.factor(least), isMet));
  }

  /** With a target for Halite's own figure, in its unit. */
  Row atMost(double most) {
    Target bound = new Target(false, halite.withValue(most), halite.value() <= most);
    return new Row(work, halite, duckdb, ratio, bound);
  }

  /** The inverse of {@link #toString}. */
  static Row parse(String line) {
    List<String> cells = Splitter.on('|').trimResults().splitToList(line);
    return new Row(
        cells.get(1),
        Figure.parse(cells.get(2)),
        cells.get(3).isEmpty() ? null : Figure.parse(cells.get(3)),
        cells.get(4).isEmpty() ? null : Figure.parse(cells.get(4)),
        cells.get(5).isEmpty() ? null : Target.parse(cells.get(5)));
  }

  /** A row of a Markdown table. */
  @Override
  public String toString() {
    return "| %s | %s | %s | %s | %s |"
        .formatted(
            work,
            halite,
            Objects.toString(duckdb, ""),
            Objects.toString(ratio, ""),
            Objects.toString(target, ""));
  }
}
