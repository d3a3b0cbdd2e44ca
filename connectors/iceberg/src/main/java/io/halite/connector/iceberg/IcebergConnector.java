package io.halite.connector.iceberg;

import io.halite.storage.connector.ManagedTables;
import io.halite.storage.connector.SourceFiles;
import io.halite.storage.connector.TableConnector;

/** {@code STORED AS ICEBERG}. */
public final class IcebergConnector implements TableConnector {
  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public ManagedTables open(SourceFiles files) {
    return new IcebergTables(files);
  }
}
