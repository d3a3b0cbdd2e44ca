package io.halite.server.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.jdbc.ResultBatches;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

class DriverEndpointTest extends WithServer {
  @Test
  void aValueThatAViewMasksIsNotSent() throws Exception {
    start(new Served(folder, "ann"));
    run(
        "CREATE VIEW v AS SELECT x + NULLIF(0, k - 1) AS whole, x::DOUBLE + NULLIF(0, k - 1) AS part"
            + " FROM t WHERE x BETWEEN 6 AND 8",
        "GRANT QUERY ON v TO ann");
    try (Connection ann = served.connect("ann")) {
      Batch sent =
          ann.createStatement().executeQuery("FROM v").unwrap(ResultBatches.class).nextBatch();
      assertThat(((LongVector) sent.column(0)).values()).containsExactly(6, 0, 8);
      assertThat(((DoubleVector) sent.column(1)).values()).containsExactly(6, 0, 8);
    }
  }
}
