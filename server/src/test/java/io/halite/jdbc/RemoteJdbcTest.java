package io.halite.jdbc;

import io.halite.Halite;
import io.halite.server.testing.Served;
import io.halite.testing.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The embedded driver's tests, through a server. */
class RemoteJdbcTest {
  private Served served;

  private Served serve(Path folder) {
    if (served == null) {
      served = new Served(folder);
    }
    return served;
  }

  private Warehouse remote(Path folder) throws SQLException {
    return new Warehouse(folder, serve(folder).url(Served.ADMIN));
  }

  @AfterEach
  void stop() {
    served.close();
  }

  @Nested
  @Tag("cluster")
  class Connections extends ConnectionTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  class Statements extends StatementTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  class PreparedStatements extends PreparedStatementTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  class ResultSets extends ResultSetTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  class NestedValues extends NestedValuesTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  class Metadata extends DatabaseMetaDataTest {
    @Override
    protected Warehouse newWarehouse() throws SQLException {
      return remote(folder);
    }
  }

  @Nested
  @Tag("cluster")
  class EveryMethod extends EveryMethodTest {
    @Override
    Connection connect(Halite halite) throws SQLException {
      return serve(folder).connect(Served.ADMIN);
    }
  }
}
