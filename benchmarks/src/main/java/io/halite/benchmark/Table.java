package io.halite.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The figures of one machine. Their Markdown is the only place where they are kept. */
record Table(String machine, List<Section> sections) {
  private static final double GIBIBYTE = 1 << 30;
  private static final List<String> HEADER =
      List.of("", "| Work | Halite | DuckDB | Ratio | Target |", "|---|--:|--:|--:|--:|");
  private static final Pattern HEADING = Pattern.compile("\\| \\*\\*(.*)\\*\\* \\(`(.*)`\\) .*");

  /** The rows of one benchmark. */
  record Section(String name, String title, List<Row> rows) {
    String heading() {
      return "| **" + title + "** (`" + name + "`) | | | | |";
    }
  }

  static Table ofThisMachine() throws SQLException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      return new Table(
          String.format(
              Locale.ROOT,
              "%d %s cores, %.0f GiB of memory, %s; Java %s with a heap of %.1f GiB; DuckDB %s.",
              Runtime.getRuntime().availableProcessors(),
              system.getArch(),
              system.getTotalMemorySize() / GIBIBYTE,
              system.getName(),
              System.getProperty("java.version"),
              Runtime.getRuntime().maxMemory() / GIBIBYTE,
              duckdb.getMetaData().getDatabaseProductVersion()),
          List.of());
    }
  }

  static boolean isHeading(String line) {
    return HEADING.matcher(line).matches();
  }

  /** The inverse of {@link #toString}. */
  static Table parse(String markdown) {
    List<String> lines = markdown.strip().lines().toList();
    List<Section> sections = new ArrayList<>();
    for (String line : lines.stream().skip(1L + HEADER.size()).toList()) {
      Matcher heading = HEADING.matcher(line);
      if (heading.matches()) {
        sections.add(new Section(heading.group(2), heading.group(1), new ArrayList<>()));
      } else {
        sections.get(sections.size() - 1).rows.add(Row.parse(line));
      }
    }
    return new Table(lines.isEmpty() ? "" : lines.get(0), sections);
  }

  /** With a section in place of its namesake, and only the sections in {@code order}. */
  Table with(Section section, List<String> order) {
    return new Table(
        machine,
        Stream.concat(
                sections.stream().filter(old -> !old.name.equals(section.name)), Stream.of(section))
            .filter(each -> order.contains(each.name))
            .sorted(Comparator.comparingInt(each -> order.indexOf(each.name)))
            .toList());
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>(List.of(machine));
    lines.addAll(HEADER);
    for (Section section : sections) {
      lines.add(section.heading());
      section.rows.forEach(row -> lines.add(row.toString()));
    }
    return String.join("\n", lines);
  }
}
