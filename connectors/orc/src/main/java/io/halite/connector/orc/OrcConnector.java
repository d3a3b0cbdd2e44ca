package io.halite.connector.orc;

import io.halite.storage.connector.FormatConnector;
import io.halite.storage.connector.SourceFiles;
import io.halite.storage.scan.TableFormat;

/** {@code STORED AS ORC}. */
public final class OrcConnector implements FormatConnector {
  @Override
  public String name() {
    return "orc";
  }

  @Override
  public TableFormat open(SourceFiles files) {
    return new OrcFormat(files);
  }
}
