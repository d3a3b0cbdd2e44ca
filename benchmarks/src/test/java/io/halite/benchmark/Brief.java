package io.halite.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Runs a benchmark for its answers, which it checks itself. */
final class Brief {
  private Brief() {}

  static List<Row> rows(String name, double scale, Path data, String... parts)
      throws IOException, SQLException {
    List<Row> rows = new ArrayList<>();
    Run run =
        new Run(
            data,
            data,
            scale,
            new Random(1),
            true,
            List.of(parts),
            Duration.ZERO,
            rows::add,
            line -> {});
    Benchmarks.named(name).orElseThrow().benchmark().run(run);
    return rows;
  }
}
