package io.halite.benchmark;

import java.io.IOException;
import java.sql.SQLException;

/** Measures something, and reports rows as it goes. A wrong answer ends it with an exception. */
interface Benchmark {
  void run(Run run) throws IOException, SQLException;
}
