package io.halite.storage.lake;

import io.halite.storage.connector.Connector;
import io.halite.storage.scan.TableFormat;

/** A format of files, whose tables are listed as any others are. */
public interface FormatConnector extends Connector {
  /** One database's reader, which may keep caches. */
  TableFormat open(SourceFiles files);
}
