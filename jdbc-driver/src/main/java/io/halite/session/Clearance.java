package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.table.TableName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rights under which a query started. A client can keep a cursor open for as long as it likes,
 * so a server checks them before each further fetch.
 */
public final class Clearance {
  private record Start(Privileges privileges, Set<TableName> tables) {}

  private final Session session;
  private volatile @Nullable Start start;

  public Clearance(Session session) {
    this.session = session;
  }

  void note(CatalogVersion version, Set<TableName> tables) {
    start = new Start(session.privileges(version), tables);
  }

  /** Fails if the user has been dropped, or has since lost any part of what the query reads. */
  public void check() {
    Privileges now = session.privileges(session.current());
    Start then = start;
    if (then != null && !now.keeps(then.privileges, then.tables)) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "Permission denied: your rights on what the query reads have changed since it started;"
              + " run it again");
    }
  }
}
