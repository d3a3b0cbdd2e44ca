package io.halite.benchmark;

import static io.halite.sample.SampleFiles.execute;

import io.halite.benchmark.Workload.Ids;
import io.halite.sample.Answer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;

/** An exact distinct count that is stored by day and rolled up over a year. */
final class DistinctIds {
  private DistinctIds() {}

  static void race(Run run, Engines engines, Workload workload) throws IOException, SQLException {
    Ids ids = workload.ids();
    String count = "SELECT COUNT(DISTINCT " + ids.id() + ") FROM " + workload.star().fact();
    execute(engines.halite, "CREATE MODEL ids AS " + count + " GROUP BY " + ids.day());
    execute(engines.halite, "BUILD MODEL ids");
    String query = count + " WHERE " + ids.day() + " BETWEEN " + ids.year();
    Times times = Race.of(engines, query, "index", run.rounds(2_000, 1, 9));
    long found = Answer.of(engines.halite, query).number(0);
    String work = String.format(Locale.ROOT, "COUNT(DISTINCT) of %,d ids over days", found);
    run.report(times.row(work).atLeast(20));
  }
}
