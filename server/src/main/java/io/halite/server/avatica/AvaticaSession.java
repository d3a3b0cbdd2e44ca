package io.halite.server.avatica;

import io.halite.error.ErrorCode;
import io.halite.jdbc.HaliteConnection;
import io.halite.jdbc.HaliteDriver;
import io.halite.server.core.ServerLimits;
import io.halite.session.Session;
import io.halite.session.settings.Setting;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta.ConnectionProperties;
import org.jspecify.annotations.Nullable;

/** A stock client's connection and its statements. */
final class AvaticaSession {
  /** The property by which a client accepts times without their microseconds. */
  static final String CUT_TIMES = "cut_to_milliseconds";

  private final Session session;
  private final Map<Integer, AvaticaCursor> statements = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final ConnectionPropertiesImpl properties;
  private volatile boolean cutsTimes;

  AvaticaSession(Session session) {
    this.session = session;
    // Avatica's protocol has no warnings.
    session.refusePartialResults();
    properties =
        new ConnectionPropertiesImpl(
            true, false, Connection.TRANSACTION_NONE, null, session.settings().schema());
  }

  void setCutsTimes(boolean value) {
    cutsTimes = value;
  }

  Session session() {
    return session;
  }

  /** For its DatabaseMetaData. It holds nothing but the session, so it needs no closing. */
  HaliteConnection embedded() {
    return HaliteDriver.connect(session);
  }

  int newId() {
    return ids.getAndIncrement();
  }

  int newStatement(@Nullable String prepared) {
    if (statements.size() >= ServerLimits.STATEMENTS_PER_CONNECTION) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The connection is at its limit of " + statements.size() + " open statements");
    }
    int id = newId();
    statements.put(id, new AvaticaCursor(session, prepared, cutsTimes));
    return id;
  }

  AvaticaCursor statement(int id) {
    AvaticaCursor statement = statements.get(id);
    if (statement == null) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("The statement is closed");
    }
    return statement;
  }

  void closeStatement(int id) {
    AvaticaCursor statement = statements.remove(id);
    if (statement != null) {
      statement.close();
    }
  }

  /** A client repeats the schema that it was last told, which must not undo a SET since then. */
  synchronized ConnectionProperties sync(ConnectionProperties given) {
    if (given.getSchema() != null && !given.getSchema().equals(properties.getSchema())) {
      session.set(Setting.SCHEMA, given.getSchema());
    }
    properties.merge(given).setSchema(session.settings().schema());
    ConnectionPropertiesImpl copy = new ConnectionPropertiesImpl().merge(properties);
    copy.setDirty(false);
    return copy;
  }

  void close() {
    statements.keySet().forEach(this::closeStatement);
  }
}
