package io.halite.connector.hive;

import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.lake.TableConnector;

/** {@code CREATE SCHEMA … FROM HIVE}, and {@code STORED AS HIVE}. */
public final class HiveConnector implements TableConnector {
  @Override
  public String name() {
    return "hive";
  }

  @Override
  public ManagedTables open(SourceFiles files) {
    return new HiveTables(files);
  }
}
