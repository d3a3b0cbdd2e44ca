package io.halite.pgcatalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a server of PostgreSQL's protocol knows of a connection. Any thread may ask. */
public interface Client {
  /** The release of PostgreSQL whose protocol and catalog Halite follows. */
  String SERVER_VERSION = "15.0";

  /** For a connection that came any other way. */
  Client NONE = new Client() {};

  /** An open connection of the same user. */
  record Peer(int processId, String application, boolean isActive) {}

  /** The number by which it is cancelled. */
  default @Nullable Integer processId() {
    return null;
  }

  /** What SHOW gives, beside Halite's own settings. */
  default Map<String, String> parameters() {
    return Map.of();
  }

  /** With this connection itself. */
  default List<Peer> peers() {
    return List.of();
  }

  /**
   * Cancels a peer's statement, and perhaps ends its connection. False if there is no such peer.
   */
  default boolean interrupt(long processId, boolean disconnect) {
    return false;
  }
}
