package io.halite.server.postgres;

import io.halite.server.core.ServerCore;
import io.halite.session.Session;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The connections that have logged in, by the numbers that cancel them. */
final class Backends {
  private final SecureRandom random = new SecureRandom();
  private final Map<Integer, Backend> open = new ConcurrentHashMap<>();

  synchronized Backend open(ServerCore core, Session session, Socket socket, WatchedInput input) {
    int processId;
    do {
      processId = random.nextInt(1, Integer.MAX_VALUE);
    } while (open.containsKey(processId));
    Backend backend = new Backend(this, processId, random.nextInt(), core, session, socket, input);
    session.setClient(backend);
    open.put(processId, backend);
    return backend;
  }

  void remove(int processId) {
    open.remove(processId);
  }

  Collection<Backend> all() {
    return open.values();
  }

  /** A request that names no connection, or has the wrong secret, gets no sign of that. */
  void cancel(int processId, int secret) {
    Backend backend = open.get(processId);
    if (backend != null && backend.secret() == secret) {
      backend.cancel();
    }
  }
}
