package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import io.halite.error.ErrorCode;
import io.halite.pgcatalog.Client;
import io.halite.server.core.Protocol;
import io.halite.server.core.ServedStatement;
import io.halite.server.core.ServerCore;
import io.halite.server.core.ServerLimits;
import io.halite.session.Session;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's hold on the engine, through which other threads can stop its work. */
final class Backend implements Client, AutoCloseable {
  private final Backends backends;
  private final int processId;
  private final int secret;
  private final ServerCore core;
  private final Session session;
  private final Socket socket;
  private final WatchedInput input;
  private final SessionParameters parameters;
  private volatile @Nullable ServedStatement running;
  private volatile @Nullable String termination;
  private @Nullable Future<?> timeout;

  Backend(
      Backends backends,
      int processId,
      int secret,
      ServerCore core,
      Session session,
      Socket socket,
      WatchedInput input) {
    this.backends = backends;
    this.processId = processId;
    this.secret = secret;
    this.core = core;
    this.session = session;
    this.socket = socket;
    this.input = input;
    parameters = new SessionParameters(session);
  }

  Session session() {
    return session;
  }

  SessionParameters sessionParameters() {
    return parameters;
  }

  ServerLimits limits() {
    return core.settings().limits();
  }

  int secret() {
    return secret;
  }

  ServedStatement newStatement() {
    ServedStatement statement = core.newStatement(session, Protocol.POSTGRES, this::isGone);
    work(statement);
    return statement;
  }

  /** Between messages the connection's own thread is reading, and notices by itself. */
  private boolean isGone() {
    return running != null && input.hasEnded();
  }

  /**
   * Until {@link #rest}, a cancel request and {@code statement_timeout} apply to this statement.
   */
  void work(ServedStatement statement) {
    if (statement.equals(running)) {
      return;
    }
    rest();
    running = statement;
    long millis = parameters.timeoutMillis();
    if (millis > 0) {
      String reason = "The statement ran past its statement_timeout of " + millis + " ms";
      timeout =
          session.schedule(() -> statement.cancel(reason), TimeUnit.MILLISECONDS.toNanos(millis));
    }
  }

  void rest() {
    running = null;
    if (timeout != null) {
      timeout.cancel(false);
      timeout = null;
    }
  }

  void cancel() {
    cancel("The statement was cancelled at the user's request");
  }

  private void cancel(String reason) {
    ServedStatement statement = running;
    if (statement != null) {
      statement.cancel(reason);
    }
  }

  /** Wakes the connection's thread, which tells the client why and closes the socket. */
  void terminate(String reason) {
    termination = reason;
    cancel(reason);
    PostgresListener.closeQuietly(socket::shutdownInput);
  }

  void checkNotTerminated() {
    String reason = termination;
    if (reason != null) {
      throw ErrorCode.TERMINATED.error(reason);
    }
  }

  @Override
  public Integer processId() {
    return processId;
  }

  @Override
  public Map<String, String> parameters() {
    return parameters.all();
  }

  private Stream<Backend> ofSameUser() {
    String id = requireNonNull(session.user()).id();
    return backends.all().stream()
        .filter(other -> requireNonNull(other.session.user()).id().equals(id));
  }

  @Override
  public List<Peer> peers() {
    return ofSameUser()
        .map(peer -> new Peer(peer.processId, peer.parameters.application(), peer.running != null))
        .toList();
  }

  @Override
  public boolean interrupt(long target, boolean disconnect) {
    Backend peer = ofSameUser().filter(other -> other.processId == target).findAny().orElse(null);
    if (peer != null && disconnect) {
      peer.terminate("The connection was ended by pg_terminate_backend");
    } else if (peer != null) {
      peer.cancel();
    }
    return peer != null;
  }

  @Override
  public void close() {
    rest();
    backends.remove(processId);
  }
}
