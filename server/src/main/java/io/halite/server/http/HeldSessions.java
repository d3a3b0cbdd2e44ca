package io.halite.server.http;

import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import io.halite.session.Session;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.io.EndPoint;

/**
 * The sessions that outlast a request. Each user has connection ids of their own, so another's id
 * means nothing.
 *
 * @param <T> what a protocol keeps for a session
 */
public final class HeldSessions<T> {
  private static final int LONGEST_ID = 200;

  private record Key(String userId, String connectionId) {}

  private final class Held {
    final Session session;
    final T state;
    EndPoint latestSocket;
    int requests;
    long idleSince = System.nanoTime();
    boolean expired;

    Held(Session session, EndPoint socket) {
      this.session = session;
      state = opener.apply(session);
      latestSocket = socket;
    }

    synchronized boolean enter(EndPoint socket) {
      latestSocket = socket;
      requests++;
      return !expired;
    }

    synchronized void leave() {
      requests--;
      idleSince = System.nanoTime();
    }

    synchronized boolean expireIfIdle(long nanos, boolean onlyIfHungUp) {
      expired |=
          requests == 0
              && System.nanoTime() - idleSince >= nanos
              && !(onlyIfHungUp && latestSocket.isOpen());
      return expired;
    }
  }

  private final ServerCore core;
  private final Function<Session, T> opener;
  private final Consumer<T> closer;
  private final Map<Key, Held> sessions = new ConcurrentHashMap<>();

  public HeldSessions(ServerCore core, Function<Session, T> opener, Consumer<T> closer) {
    this.core = core;
    this.opener = opener;
    this.closer = closer;
    long idle = core.settings().limits().idleTime().toNanos();
    core.watch(() -> expire(idle, /* onlyIfHungUp= */ false));
    // Programs that exit without closing their connections must not keep others out.
    core.whenFull(() -> expire(0, /* onlyIfHungUp= */ true));
  }

  public T open(Exchange exchange, String id, Map<String, String> settings) {
    if (id.length() > LONGEST_ID) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A connection's id has at most " + LONGEST_ID + " characters");
    }
    Held held = new Held(core.connect(exchange.user(), settings), exchange.socket());
    if (sessions.putIfAbsent(key(exchange, id), held) != null) {
      end(held);
      throw ErrorCode.DUPLICATE_OBJECT.error("A connection with this id is open already");
    }
    return use(exchange, id);
  }

  /** It does not count as idle until the request ends. */
  public T use(Exchange exchange, String id) {
    Held held = sessions.get(key(exchange, id));
    if (held == null || !held.enter(exchange.socket())) {
      throw ErrorCode.CONNECTION_CLOSED.error(
          "The connection is closed: it was idle for too long, or the server has restarted");
    }
    exchange.atEnd(held::leave);
    return held.state;
  }

  public void close(Exchange exchange, String id) {
    close(key(exchange, id));
  }

  private static Key key(Exchange exchange, String id) {
    return new Key(exchange.user().id(), id);
  }

  private void expire(long idleNanos, boolean onlyIfHungUp) {
    for (Map.Entry<Key, Held> entry : List.copyOf(sessions.entrySet())) {
      if (entry.getValue().expireIfIdle(idleNanos, onlyIfHungUp)) {
        close(entry.getKey());
      }
    }
  }

  private void close(Key key) {
    Held held = sessions.remove(key);
    if (held != null) {
      end(held);
    }
  }

  /** The session goes first, since that stops what other threads are running. */
  private void end(Held held) {
    held.session.close();
    closer.accept(held.state);
  }
}
