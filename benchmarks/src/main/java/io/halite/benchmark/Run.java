package io.halite.benchmark;

import io.halite.benchmark.Race.Rounds;
import io.halite.sample.Sample;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a benchmark is given, and where its rows go.
 *
 * @param data where generated tables are kept
 * @param flights the folder of the flights data, if the user has it
 * @param scale what each standard size is multiplied by
 * @param brief whether only the answers matter
 * @param parts the parts to run, or none for all
 * @param duration of a benchmark that runs for a given time
 * @param log takes detail that is no row
 */
record Run(
    Path data,
    @Nullable Path flights,
    double scale,
    Random random,
    boolean brief,
    List<String> parts,
    Duration duration,
    Consumer<Row> rows,
    Consumer<String> log) {
  /** Says why a benchmark cannot run here. It is no failure. */
  static final class Skipped extends RuntimeException {
    private static final long serialVersionUID = 1;

    Skipped(String reason) {
      super(reason);
    }
  }

  /** A standard size as the user has scaled it, without the noise of binary fractions. */
  double scaled(double standard) {
    return Double.parseDouble(Float.toString((float) (standard * scale)));
  }

  SampleFiles generate(Sample sample, double standardScale) throws IOException {
    return SampleFiles.generate(sample, scaled(standardScale), data);
  }

  Engines open(Sample sample, double standardScale) throws IOException, SQLException {
    return new Engines(generate(sample, standardScale));
  }

  Rounds rounds(int alone, int warmUp, int timed) {
    return brief ? new Rounds(0, 0, Math.min(2, timed)) : new Rounds(alone, warmUp, timed);
  }

  /** How often to repeat something of which one run shows the answer. */
  int repeats(int standard) {
    return brief ? 1 : standard;
  }

  boolean wants(String part) {
    return parts.isEmpty() || parts.stream().anyMatch(part::contains);
  }

  /** The mean of a part's times, each of which goes to the log. */
  Times logged(String part, Map<String, Times> times) {
    times.forEach((name, each) -> log.accept("  " + each.row(part + " " + name)));
    return Times.mean(times.values());
  }

  void report(Row row) {
    rows.accept(row);
  }
}
