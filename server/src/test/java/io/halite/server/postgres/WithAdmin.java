package io.halite.server.postgres;

import io.halite.server.testing.Served;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A base for tests that want a server with the user ann, and an admin who is connected to it. */
abstract class WithAdmin extends WithPostgres {
  static final String ALWAYS_BINARY = "prepareThreshold=-1";

  Connection admin;

  @BeforeEach
  final void startAndConnect() throws Exception {
    start(new Served(folder, "ann"));
    admin = connect(Served.ADMIN);
  }

  @AfterEach
  final void disconnect() throws SQLException {
    admin.close();
  }
}
