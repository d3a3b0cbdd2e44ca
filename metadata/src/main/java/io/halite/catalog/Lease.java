package io.halite.catalog;

import java.util.concurrent.atomic.AtomicBoolean;

/** A version whose files stay on disk until this is closed. Taking one needs no new OS lock. */
public final class Lease implements AutoCloseable {
  private final Snapshot snapshot;
  private final AtomicBoolean closed = new AtomicBoolean();

  Lease(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public CatalogVersion version() {
    return snapshot.version();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      snapshot.release();
    }
  }
}
