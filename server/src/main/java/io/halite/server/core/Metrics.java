package io.halite.server.core;

import io.halite.error.ErrorCode;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** One server's counts. None of them names a user, a table or a statement. */
public final class Metrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter statements =
      counter("halite_statements_total", "Statements that have ended", "protocol", "sqlstate");
  private final Counter rows = counter("halite_rows_total", "Rows of results", "protocol");
  private final Counter failedLogins = counter("halite_failed_logins_total", "Failed logins");
  private final Histogram seconds =
      Histogram.builder()
          .name("halite_statement_seconds")
          .help("The engine's time on a statement")
          .labelNames("protocol")
          .classicOnly()
          .classicUpperBounds(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
          .withoutExemplars()
          .register(registry);

  Metrics() {
    Runtime runtime = Runtime.getRuntime();
    gauge("halite_heap_bytes", "Heap in use", () -> runtime.totalMemory() - runtime.freeMemory());
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder()
        .name(name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(callback -> callback.call(value.getAsDouble()))
        .register(registry);
  }

  void statementEnded(Protocol protocol, @Nullable ErrorCode error, long nanos, long rowCount) {
    String label = protocol.label();
    statements.labelValues(label, error == null ? "00000" : error.sqlState()).inc();
    rows.labelValues(label).inc(rowCount);
    seconds.labelValues(label).observe(nanos / 1e9);
  }

  void loginFailed() {
    failedLogins.inc();
  }

  /** In Prometheus's text format. */
  public void write(OutputStream out) throws IOException {
    PrometheusTextFormatWriter.create().write(out, registry.scrape());
  }
}
