package io.halite.storage.ingest;

import io.halite.engine.exec.Execution;
import io.halite.segment.KeptRows;
import io.halite.storage.connector.Connector;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import java.util.List;

/** Copies a table of another database when it is asked to. */
public interface SnapshotConnector extends Connector {
  /** The columns for a table that declares none. */
  List<Column> columns(ExternalTable table, Execution execution);

  /**
   * The rows as the source has them now, in files that no commit lists yet. With {@link
   * KeptRows#empty} for those that are held, it fetches everything.
   */
  KeptRows refresh(KeptStore store, KeptRows held);
}
