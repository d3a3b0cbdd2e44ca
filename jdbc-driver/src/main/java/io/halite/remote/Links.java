package io.halite.remote;

import io.halite.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A connection's sockets: one for each request under way, and a few that wait for the next. */
final class Links {
  static final String CLOSED = "The connection is closed";
  private static final int MOST_IDLE = 2;

  private final ServerAddress server;
  private final Deque<Link> idle = new ArrayDeque<>();
  private final Set<Reply> open = new HashSet<>();
  private volatile boolean closed;

  Links(ServerAddress server) {
    this.server = server;
  }

  ServerAddress server() {
    return server;
  }

  synchronized Link take(Reply reply) {
    if (closed) {
      throw ErrorCode.CONNECTION_CLOSED.error(CLOSED);
    }
    open.add(reply);
    for (Link link = idle.poll(); link != null; link = idle.poll()) {
      if (!link.isStale()) {
        return link;
      }
      link.close();
    }
    return new Link(server);
  }

  synchronized void giveBack(Reply reply, Link link, boolean readToEnd) {
    open.remove(reply);
    if (readToEnd && link.rest() && !closed && idle.size() < MOST_IDLE) {
      idle.push(link);
    } else {
      link.close();
    }
  }

  /** Stops the requests under way. */
  void cancelAll() {
    List<Reply> running;
    synchronized (this) {
      running = List.copyOf(open);
    }
    running.forEach(reply -> reply.cancel(CLOSED));
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    synchronized (this) {
      closed = true;
      idle.forEach(Link::close);
      idle.clear();
    }
    cancelAll();
  }
}
