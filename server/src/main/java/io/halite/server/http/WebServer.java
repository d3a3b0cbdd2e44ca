package io.halite.server.http;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import io.halite.error.ErrorCode;
import io.halite.server.core.ServerCore;
import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings.Listening;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The HTTP port. */
public final class WebServer implements AutoCloseable {
  private static final int SOCKETS_PER_CONNECTION = 4;
  private static final int SPARE = 64;

  /** How long a socket may be silent before anyone has logged in on it. */
  private static final Duration STRANGER_IDLE = Duration.ofSeconds(30);

  /** For the last bytes of replies whose statements have ended. */
  private static final Duration LAST_WRITES = Duration.ofSeconds(5);

  private final Server jetty;
  private final GracefulHandler requests;
  private final URI uri;

  public WebServer(ServerCore core, BrowserLogins browsers, List<Route> routes) {
    ServerLimits limits = core.settings().limits();
    Listening listening = core.settings().listening();
    int sockets = SOCKETS_PER_CONNECTION * limits.connections() + SPARE;
    // A thread for every socket, so that a health check never waits behind queries.
    QueuedThreadPool threads = new QueuedThreadPool(sockets + SPARE, 4);
    threads.setName("halite-http");
    jetty = new Server(threads);
    ServerConnector connector =
        new ServerConnector(jetty, null, null, null, 1, 1, factories(listening.tls()));
    connector.setHost(listening.address().getHostAddress());
    connector.setPort(listening.port());
    connector.setAcceptQueueSize(sockets);
    connector.setIdleTimeout(Math.min(STRANGER_IDLE.toMillis(), limits.idleTime().toMillis()));
    jetty.addConnector(connector);
    jetty.addBean(new NetworkConnectionLimit(sockets, jetty));
    requests = new GracefulHandler(new Gateway(core, browsers, routes));
    jetty.setHandler(requests);
    String host = InetAddresses.toUriString(listening.address());
    try {
      jetty.start();
    } catch (Exception failure) {
      LifeCycle.stop(jetty);
      String reason = Throwables.getRootCause(failure).getMessage();
      throw ErrorCode.IO_ERROR.error(
          "Cannot listen on " + host + ":" + listening.port() + ": " + reason, failure);
    }
    String scheme = listening.tls() == null ? "http" : "https";
    uri = URI.create(scheme + "://" + host + ":" + connector.getLocalPort());
  }

  private static ConnectionFactory[] factories(@Nullable SSLContext tls) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Routes are matched on the raw segments, so a model's name may hold any character.
    http.setUriCompliance(UriCompliance.UNSAFE);
    SslContextFactory.Server secure = null;
    if (tls != null) {
      secure = new SslContextFactory.Server();
      secure.setSslContext(tls);
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    }
    return AbstractConnectionFactory.getFactories(secure, new HttpConnectionFactory(http));
  }

  public URI uri() {
    return uri;
  }

  @Override
  public void close() {
    requests
        .shutdown()
        .completeOnTimeout(null, LAST_WRITES.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    LifeCycle.stop(jetty);
  }
}
