package io.halite.storage.lake;

import io.halite.storage.connector.Connector;

/** A system that itself says which columns and files a table has. */
public interface TableConnector extends Connector {
  /** One database's view of the system, which may keep caches. */
  ManagedTables open(SourceFiles files);
}
