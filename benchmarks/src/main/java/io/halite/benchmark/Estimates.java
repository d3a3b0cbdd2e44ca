package io.halite.benchmark;

import com.google.common.math.Quantiles;
import io.halite.sample.Answer;
import io.halite.sample.SampleFiles;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How near EXPLAIN BUILD MODEL comes to the layouts that a build then writes, and how soon. */
final class Estimates implements Benchmark {
  private static final double FACTOR = 2;
  private static final double MISSES_PERCENT = 5;
  private static final double MILLISECONDS = 10_000;

  @Override
  public void run(Run run) throws IOException, SQLException {
    measure(run, "SSB, 60 million rows", Workloads.SSB, 10);
    measure(run, "SSB, 6 million rows", Workloads.SSB, 1);
    measure(run, "Skewed text keys, 3 million rows", Workloads.SKEWED, 1);
    try {
      measure(run, "Flights, 3 million rows", Workloads.FLIGHTS, 1);
    } catch (Run.Skipped noFlights) {
      run.log().accept("Flights are left out: " + noFlights.getMessage());
    }
  }

  private static void measure(Run run, String title, Workload workload, double scale)
      throws IOException, SQLException {
    if (!run.wants(title)) {
      return;
    }
    try (Engines engines = run.open(workload.sample().apply(run), scale)) {
      String model = engines.files.sample().models().get(0);
      String explain =
          "EXPLAIN BUILD MODEL FROM " + SampleFiles.literal(engines.files.modelFile(model));
      Answer estimate = Answer.of(engines.halite, explain);
      double again = Answer.median(engines.halite, explain, run.repeats(3)).milliseconds();
      engines.buildModel();
      Map<Object, @Nullable Object[]> estimated = new HashMap<>();
      estimate.rows().forEach(row -> estimated.put(String.valueOf(row[1]), row));
      List<Double> rows = new ArrayList<>();
      List<Double> bytes = new ArrayList<>();
      double builtBytes = 0;
      for (Object[] built :
          Answer.of(engines.halite, "SELECT layout_id, row_count, bytes FROM sys.layouts").rows()) {
        @Nullable Object[] guess = Objects.requireNonNull(estimated.get(String.valueOf(built[0])));
        rows.add(factor(number(guess[4]), number(built[1])));
        bytes.add(factor(number(guess[5]), number(built[2])));
        builtBytes += number(built[2]);
        run.log()
            .accept(
                "%s: %s rows for %s, %s bytes for %s"
                    .formatted(guess[2], guess[4], built[1], guess[5], built[2]));
      }
      String of = title + ": ";
      run.report(
          Row.of(of + "the estimate", Figure.milliseconds(estimate.milliseconds()))
              .atMost(MILLISECONDS));
      run.report(Row.of(of + "the same again", Figure.milliseconds(again)));
      double misses = rows.stream().filter(factor -> factor > FACTOR).count();
      String layouts = "of " + rows.size() + " layouts, those whose rows are out by over 2 ×";
      run.report(Row.of(of + layouts, Figure.percent(misses / rows.size())).atMost(MISSES_PERCENT));
      run.report(Row.of(of + "rows, worst error", Figure.factor(Collections.max(rows))));
      run.report(
          Row.of(of + "bytes, median error", Figure.factor(Quantiles.median().compute(bytes))));
      run.report(Row.of(of + "bytes, worst error", Figure.factor(Collections.max(bytes))));
      run.report(
          Row.of(
              of + "error of the total bytes",
              Figure.factor(factor((double) estimate.number(5), builtBytes))));
    }
  }

  private static double number(@Nullable Object cell) {
    return Double.parseDouble(String.valueOf(cell));
  }

  /** How many times too large or too small. */
  private static double factor(double estimated, double actual) {
    return estimated == actual ? 1 : Math.max(estimated / actual, actual / estimated);
  }
}
