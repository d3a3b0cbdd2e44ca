package io.halite.server.postgres;

import io.halite.error.ErrorCode;
import io.halite.server.core.ServerLimits;
import io.halite.table.Names;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;

/** A connection's prepared statements and portals, by name. The empty name is replaced freely. */
final class Holdings {
  /** They may hold as many bytes as this many of the largest messages. */
  private static final int LARGEST_MESSAGES = 4;

  private final Map<String, Prepared> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();
  private final long mostBytes;
  private long portalsMade;

  Holdings(ServerLimits limits) {
    mostBytes = (long) LARGEST_MESSAGES * limits.requestBytes();
  }

  void add(String name, Prepared statement) {
    if (!name.isEmpty()) {
      if (statements.containsKey(name)) {
        throw ErrorCode.DUPLICATE_STATEMENT.error(
            "The prepared statement " + Names.quote(name) + " exists already");
      }
      checkRoom();
    }
    statements.put(name, statement);
  }

  void add(String name, Portal portal) {
    if (name.isEmpty()) {
      closePortal(name);
    } else if (portals.containsKey(name)) {
      throw ErrorCode.DUPLICATE_CURSOR.error("The cursor " + Names.quote(name) + " exists already");
    } else {
      checkRoom();
    }
    portal.serial = portalsMade++;
    portals.put(name, portal);
  }

  long portalsMade() {
    return portalsMade;
  }

  private void checkRoom() {
    long bytes = 0;
    for (Map.Entry<String, Prepared> held : statements.entrySet()) {
      bytes += held.getKey().length() + held.getValue().bytes();
    }
    for (Portal portal : portals.values()) {
      bytes += portal.bytes + portal.prepared.bytes();
    }
    if (bytes > mostBytes
        || statements.size() + portals.size() >= ServerLimits.STATEMENTS_PER_CONNECTION) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A connection holds at most "
              + ServerLimits.STATEMENTS_PER_CONNECTION
              + " prepared statements and cursors, of "
              + mostBytes
              + " bytes in all; close some");
    }
  }

  Prepared statement(String name) {
    Prepared statement = statements.get(name);
    if (statement == null) {
      throw ErrorCode.UNDEFINED_STATEMENT.error(
          "There is no prepared statement " + Names.quote(name));
    }
    return statement;
  }

  Portal portal(String name) {
    Portal portal = portals.get(name);
    if (portal == null) {
      throw ErrorCode.UNDEFINED_CURSOR.error("There is no cursor " + Names.quote(name));
    }
    return portal;
  }

  void closeStatement(String name) {
    statements.remove(name);
  }

  void closeStatements() {
    statements.keySet().removeIf(name -> !name.isEmpty());
  }

  void closePortal(String name) {
    Portal portal = portals.remove(name);
    if (portal != null) {
      portal.close();
    }
  }

  void closePortals(Predicate<Portal> which) {
    for (Iterator<Portal> all = portals.values().iterator(); all.hasNext(); ) {
      Portal portal = all.next();
      if (!portal.isStarting && which.test(portal)) {
        all.remove();
        portal.close();
      }
    }
  }
}
