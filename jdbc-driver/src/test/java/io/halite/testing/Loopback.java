package io.halite.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports of 127.0.0.1 for the servers that tests start. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private Loopback() {}

  /** It takes connections, and never says a word. */
  public static ServerSocket silentServer() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = silentServer()) {
      return socket.getLocalPort();
    }
  }
}
