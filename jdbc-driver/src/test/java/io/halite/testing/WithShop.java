package io.halite.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that open and close a database of their own over a {@link Shop}. */
public abstract class WithShop {
  @TempDir protected Path folder;
  protected Shop shop;

  /** It is closed, and has the shop's model with nothing built. */
  protected Path database;

  @BeforeEach
  final void openShop() throws SQLException, IOException {
    shop = new Shop(folder.resolve("shop"));
    database = folder.resolve("db");
    try (Client client = new Client(database)) {
      shop.define(client);
    }
  }

  @AfterEach
  final void closeShop() throws SQLException {
    shop.close();
  }

  /** Opens the database, runs statements and closes it. */
  protected final void run(String... statements) throws SQLException {
    try (Client client = new Client(database)) {
      for (String statement : statements) {
        client.run(statement);
      }
    }
  }
}
