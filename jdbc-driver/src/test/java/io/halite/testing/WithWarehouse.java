package io.halite.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that each want a new {@link Warehouse}. */
public abstract class WithWarehouse {
  @TempDir protected Path folder;
  protected Warehouse warehouse;
  protected Connection connection;

  @BeforeEach
  final void openWarehouse() throws SQLException {
    warehouse = newWarehouse();
    connection = warehouse.connection();
  }

  protected Warehouse newWarehouse() throws SQLException {
    return new Warehouse(folder);
  }

  @AfterEach
  final void closeWarehouse() throws SQLException {
    warehouse.close();
  }

  /** A result that stands on its first row. */
  protected final ResultSet firstRow(String sql) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(sql);
    assertThat(result.next()).isTrue();
    return result;
  }

  /** Asserts that an action fails with this SQLSTATE. */
  public static SQLException assertState(String state, ThrowingCallable action) {
    SQLException failure = catchThrowableOfType(SQLException.class, action);
    assertThat((Throwable) failure).as("a failure with SQLSTATE " + state).isNotNull();
    if (!state.equals(failure.getSQLState())) {
      throw new AssertionError("SQLSTATE " + failure.getSQLState() + ", not " + state, failure);
    }
    return failure;
  }
}
