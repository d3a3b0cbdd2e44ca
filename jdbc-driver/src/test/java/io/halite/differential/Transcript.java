package io.halite.differential;

import io.halite.testing.Script;
import io.halite.testing.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;

/**
 * Performs a trial's steps and keeps them as an SQL script, which with a query reproduces a fault.
 */
final class Transcript {
  private static final Path REPORTS = Path.of("target", "differential");

  private final long seed;
  private final Warehouse warehouse;
  private final Script script;
  private final Tally tally;
  private final StringBuilder steps = new StringBuilder();
  private int faults;

  Transcript(long seed, Warehouse warehouse, Tally tally) {
    this.seed = seed;
    this.warehouse = warehouse;
    this.script = new Script(warehouse);
    this.tally = tally;
  }

  void perform(String tag, String text) throws SQLException, IOException {
    steps.append(tag).append(text.isEmpty() ? "" : ": " + text).append(";\n");
    script.perform(tag, text);
  }

  /** Asks Halite for one truth value, which is no step. */
  boolean holds(String query) throws SQLException {
    return Boolean.TRUE.equals(warehouse.run(query).only());
  }

  /** Keeps steps that have been performed elsewhere. */
  void note(String performed) {
    steps.append(performed);
  }

  /** Runs a statement that may fail with one of these states, and gives its message if it does. */
  String attempt(String statement, Set<String> states) throws SQLException, IOException {
    int before = steps.length();
    try {
      perform("halite", statement);
      return "";
    } catch (SQLException failure) {
      if (!states.contains(failure.getSQLState())) {
        throw failure;
      }
      steps.replace(before, before + "halite".length(), "error " + failure.getSQLState());
      return String.valueOf(failure.getMessage());
    }
  }

  void report(String description, String lastSteps) throws IOException {
    Path file = REPORTS.resolve("seed-" + seed + "-" + ++faults + ".sql").toAbsolutePath();
    String comment = ("seed " + seed + ": " + description).replaceAll("(?m)^", "-- ") + "\n";
    Files.createDirectories(REPORTS);
    Files.writeString(file, steps + comment + lastSteps);
    tally.fault("-- " + file + "\n" + steps + comment + lastSteps);
  }

  int faults() {
    return faults;
  }
}
