package io.halite.connector.iceberg;

import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.lake.TableConnector;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;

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

  @Override
  public List<Class<?>> libraries() {
    return List.of(BaseTable.class, Schema.class);
  }
}
