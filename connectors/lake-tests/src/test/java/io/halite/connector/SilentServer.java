package io.halite.connector;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;

/** Accepts connections on loopback and never answers, unless it is told to pass them on. */
final class SilentServer implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Semaphore unanswered = new Semaphore(0);
  private volatile int realPort;

  SilentServer() throws IOException {
    untilClosed(this::serve);
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  void passOnTo(int port) {
    realPort = port;
  }

  void fallSilent() {
    realPort = 0;
  }

  /** Each is one timeout that the caller has waited out. */
  void assertCalls(int expected) throws InterruptedException {
    assertThat(unanswered.tryAcquire(expected, 1, MINUTES)).as("as many calls").isTrue();
    assertThat(unanswered.availablePermits()).as("further calls").isZero();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private Void serve() throws IOException {
    while (true) {
      Socket caller = listener.accept();
      sockets.add(caller);
      if (realPort == 0) {
        unanswered.release();
      } else {
        Socket real = new Socket(listener.getInetAddress(), realPort);
        sockets.add(real);
        untilClosed(() -> caller.getInputStream().transferTo(real.getOutputStream()));
        untilClosed(() -> real.getInputStream().transferTo(caller.getOutputStream()));
      }
    }
  }

  private static void untilClosed(Callable<?> work) {
    new Thread(new FutureTask<>(work)).start();
  }
}
