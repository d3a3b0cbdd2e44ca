package io.halite.server.http;

import java.io.IOException;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Tells whether a client has hung up. Jetty does not read a socket between a request's end and its
 * reply's, so only in that time can this read it without taking anything from Jetty.
 */
final class Presence {
  private final EndPoint socket;
  private boolean watching;
  private boolean gone;
  private boolean tookBytes;

  Presence(EndPoint socket) {
    this.socket = socket;
  }

  synchronized void watch() {
    watching = true;
  }

  /** Tells whether the socket is still good for another request. */
  synchronized boolean stopWatching() {
    watching = false;
    return !tookBytes;
  }

  synchronized boolean isGone() {
    if (watching && !gone) {
      try {
        int read = socket.fill(BufferUtil.allocate(1));
        gone = read < 0;
        tookBytes |= read > 0;
      } catch (IOException reset) {
        gone = true;
      }
    }
    return gone;
  }
}
