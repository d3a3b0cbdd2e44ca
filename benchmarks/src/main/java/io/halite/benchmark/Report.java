package io.halite.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The Markdown that docs/performance.md holds. */
final class Report {
  private static final double GIBIBYTE = 1 << 30;
  private static final MathContext DIGITS = new MathContext(3);

  /** The milliseconds that each engine took for the same work. */
  record Measurement(String work, double halite, double duckdb) {
    @Override
    public String toString() {
      return String.join(
          " | ", "| " + work, time(halite), time(duckdb), digits(duckdb / halite) + " |");
    }
  }

  private Report() {}

  static String markdown(List<Measurement> measurements, List<SuiteResult> suites)
      throws SQLException {
    List<String> lines = new ArrayList<>();
    lines.add(machine());
    lines.add("");
    lines.add("| Work | Halite | DuckDB | DuckDB ÷ Halite |");
    lines.add("|---|--:|--:|--:|");
    measurements.forEach(measurement -> lines.add(measurement.toString()));
    suites.forEach(suite -> lines.add(suite.measurement().toString()));
    lines.add("");
    suites.forEach(suite -> lines.add("- " + suite.summary()));
    return String.join("\n", lines).strip() + "\n";
  }

  static double geometricMean(DoubleStream values) {
    return Math.exp(values.map(Math::log).average().orElse(Double.NaN));
  }

  private static String machine() throws SQLException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      return String.format(
          Locale.ROOT,
          "%d %s cores, %.0f GiB of memory, %s; Java %s with a heap of %.1f GiB; DuckDB %s.",
          Runtime.getRuntime().availableProcessors(),
          system.getArch(),
          system.getTotalMemorySize() / GIBIBYTE,
          system.getName(),
          System.getProperty("java.version"),
          Runtime.getRuntime().maxMemory() / GIBIBYTE,
          duckdb.getMetaData().getDatabaseProductVersion());
    }
  }

  private static String time(double milliseconds) {
    return milliseconds < 1000 ? digits(milliseconds) + " ms" : digits(milliseconds / 1000) + " s";
  }

  private static String digits(double value) {
    return Double.isFinite(value) ? new BigDecimal(value, DIGITS).toPlainString() : "-";
  }
}
