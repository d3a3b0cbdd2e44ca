package io.halite.cli;

import io.halite.error.HaliteException;
import java.io.InputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.Locale;

/**
 * Where a command reads and writes. Results go to {@code out}; progress, timings and errors go to
 * {@code err}.
 */
record Console(InputStream in, PrintStream out, PrintStream err, boolean isTerminal) {
  static String describe(Throwable failure) {
    if (failure instanceof SQLException e && e.getSQLState() != null) {
      return describe(e, e.getSQLState());
    }
    return failure instanceof HaliteException e
        ? describe(e, e.code().sqlState())
        : "Error: " + failure;
  }

  private static String describe(Exception failure, String sqlState) {
    return "Error " + sqlState + ": " + failure.getMessage();
  }

  static String elapsedSince(long startNanos) {
    double milliseconds = (System.nanoTime() - startNanos) / 1e6;
    return milliseconds < 1000
        ? String.format(Locale.ROOT, "%.1f ms", milliseconds)
        : String.format(Locale.ROOT, "%.1f s", milliseconds / 1000);
  }
}
