package io.halite.server.postgres;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.core.ServerCore;
import io.halite.session.Session;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/** Serves PostgreSQL's protocol on a port, with a thread for each connection. */
public final class PostgresListener implements AutoCloseable {
  private static final Duration LOGIN_TIME = Duration.ofSeconds(30);
  private static final Duration FAREWELL_TIME = Duration.ofSeconds(1);
  private static final int BACKLOG = 512;
  private static final int MOST_LOGGING_IN = 256;

  private final ServerCore core;
  private final ServerSocket port;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("halite-postgres-%d").setDaemon(true).build());
  private final Backends backends = new Backends();

  /** Each open socket, with the test of whether it has been stuck for too long. */
  private final Map<Socket, BooleanSupplier> sockets = new ConcurrentHashMap<>();

  /** The oldest first. */
  private final Queue<Socket> loggingIn = new LinkedBlockingQueue<>();

  public PostgresListener(ServerCore core, int portNumber) {
    this.core = core;
    InetAddress address = core.settings().listening().address();
    try {
      port = new ServerSocket(portNumber, BACKLOG, address);
    } catch (IOException e) {
      throw ErrorCode.IO_ERROR.error(
          "Cannot listen on port "
              + portNumber
              + " of "
              + address.getHostAddress()
              + ": "
              + e.getMessage(),
          e);
    }
    core.watch(this::dropStuck);
    threads.execute(this::accept);
  }

  public int port() {
    return port.getLocalPort();
  }

  private void accept() {
    while (!port.isClosed()) {
      try {
        admit(port.accept());
      } catch (IOException closedOrOutOfFiles) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
      }
    }
  }

  private void admit(Socket socket) {
    long start = System.nanoTime();
    sockets.put(socket, () -> System.nanoTime() - start > LOGIN_TIME.toNanos());
    loggingIn.add(socket);
    // The oldest gives way, so that sockets which say nothing cannot keep everyone else out.
    Socket oldest = loggingIn.size() > MOST_LOGGING_IN ? loggingIn.poll() : null;
    if (oldest != null) {
      drop(oldest);
    }
    try {
      threads.execute(() -> serve(socket));
    } catch (RejectedExecutionException closing) {
      drop(socket);
    }
  }

  private void serve(Socket socket) {
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      Handshake handshake = new Handshake(core, socket);
      try {
        Handshake.Outcome outcome = handshake.run();
        loggingIn.remove(socket);
        if (outcome instanceof Handshake.Cancel cancel) {
          backends.cancel(cancel.processId(), cancel.secret());
        } else {
          converse(socket, handshake, (Handshake.Login) outcome);
        }
      } catch (HaliteException fatal) {
        handshake.outbox().error("FATAL", Failure.of(fatal, null));
      }
      handshake.socket().close();
    } catch (IOException | Outbox.Broken gone) {
      // Nobody is left to tell.
    } finally {
      drop(socket);
    }
  }

  private void converse(Socket socket, Handshake handshake, Handshake.Login login)
      throws IOException {
    Duration idleTime = core.settings().limits().idleTime();
    Outbox outbox = handshake.outbox();
    sockets.put(socket, () -> outbox.isStalled(idleTime));
    socket.setSoTimeout(Ints.saturatedCast(idleTime.toMillis()));
    WatchedInput input = new WatchedInput(handshake.socket().getInputStream(), threads);
    try (Session session = core.connect(login.user());
        Backend backend = backends.open(core, session, socket, input)) {
      backend.sessionParameters().start(login.parameters());
      new Conversation(backend, new Inbox(new BufferedInputStream(input)), outbox).run();
    }
  }

  private void dropStuck() {
    sockets.forEach(
        (socket, isStuck) -> {
          if (isStuck.getAsBoolean()) {
            drop(socket);
          }
        });
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    loggingIn.remove(socket);
    closeQuietly(socket);
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // It is as closed as it can be.
    }
  }

  /** Tells each client why its connection ends, if it is listening. */
  @Override
  public void close() {
    closeQuietly(port);
    threads.shutdown();
    loggingIn.forEach(this::drop);
    backends.all().forEach(backend -> backend.terminate("The server is shutting down"));
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, FAREWELL_TIME)) {
      sockets.keySet().forEach(this::drop);
    }
  }
}
