package io.halite.server.core;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.session.Accounts;
import io.halite.session.Session;
import io.halite.session.settings.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A protocol's only way to the database: it logs a user in, and runs statements as that user. */
public final class ServerCore implements AutoCloseable {
  private static final Set<Setting> CLIENT_SETTINGS =
      Set.of(
          Setting.INDEXES,
          Setting.TIME_ZONE,
          Setting.SCHEMA,
          Setting.THREADS,
          Setting.BATCH_SIZE,
          Setting.ENGINE,
          Setting.MIN_SCANNED_PERCENT,
          Setting.SPARK_MIN_ROWS,
          Setting.SPARK_TREE_DEPTH);

  private final Session root;
  private final ServerSettings settings;
  private final Metrics metrics = new Metrics();
  private final LoginGate logins;
  private final Admission admission;
  private final Set<Session> sessions = new HashSet<>();
  private final List<Runnable> reclaimers = new ArrayList<>();
  private final ScheduledExecutorService watchman =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("halite-watchman").setDaemon(true).build());

  /** Takes over a session that has no user. Every connection starts with its settings. */
  public ServerCore(Session root, ServerSettings settings) {
    this.root = root;
    this.settings = settings;
    logins = new LoginGate(root.accounts(), metrics);
    admission = new Admission(settings.limits(), metrics);
    metrics.gauge("halite_connections", "Open sessions", () -> openSessions().size());
    watch(admission::watch);
  }

  public ServerSettings settings() {
    return settings;
  }

  public Accounts accounts() {
    return root.accounts();
  }

  public LoginGate logins() {
    return logins;
  }

  public Metrics metrics() {
    return metrics;
  }

  public boolean isAdmin(User user) {
    try (Session session = root.forkAs(user, Map.of(), List.of())) {
      return session.isAdmin();
    }
  }

  /** With settings that a client gave by name, which may only be a connection's own. */
  public Session connect(User user, Map<String, String> given) {
    Session session = connect(user);
    try {
      given.forEach((key, value) -> session.set(clientSetting(key), value));
      return session;
    } catch (RuntimeException refused) {
      session.close();
      throw refused;
    }
  }

  private static Setting clientSetting(String key) {
    Setting setting = Setting.named(key);
    if (!CLIENT_SETTINGS.contains(setting)) {
      throw ErrorCode.PERMISSION_DENIED.error(setting.key() + " is the server's to choose");
    }
    return setting;
  }

  /** Runs at the limit of connections, to close any that nobody is left to use. */
  public synchronized void whenFull(Runnable reclaim) {
    reclaimers.add(reclaim);
  }

  /** A session of a user who has logged in. It counts as a connection until it is closed. */
  public synchronized Session connect(User user) {
    admission.checkAccepting();
    sessions.removeIf(Session::isClosed);
    if (sessions.size() >= settings.limits().connections()) {
      reclaimers.forEach(Runnable::run);
      sessions.removeIf(Session::isClosed);
    }
    if (sessions.size() >= settings.limits().connections()) {
      throw ErrorCode.SERVER_BUSY.error(
          "The server is at its limit of " + sessions.size() + " connections");
    }
    Session session = root.forkAs(user, Map.of(), settings.roots());
    sessions.add(session);
    return session;
  }

  private synchronized List<Session> openSessions() {
    sessions.removeIf(Session::isClosed);
    return List.copyOf(sessions);
  }

  /**
   * @param clientIsGone asked ten times a second, on another thread, until the statement ends; it
   *     must neither block nor throw
   */
  public ServedStatement newStatement(
      Session session, Protocol protocol, BooleanSupplier clientIsGone) {
    return new ServedStatement(admission, session, protocol, clientIsGone);
  }

  /** Runs a short check ten times a second, until the server closes. It must not throw. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  public void watch(Runnable check) {
    long tick = Admission.TICK.toMillis();
    watchman.scheduleWithFixedDelay(check, tick, tick, TimeUnit.MILLISECONDS);
  }

  public boolean isDraining() {
    return admission.isDraining();
  }

  /**
   * Refuses new connections and statements, lets the open statements finish within the drain time,
   * and cancels the rest. Listeners stay up meanwhile, so that results can still be fetched.
   */
  public void drain() {
    admission.drain();
  }

  @Override
  public void close() {
    watchman.shutdownNow();
    openSessions().forEach(Session::close);
    root.close();
  }
}
