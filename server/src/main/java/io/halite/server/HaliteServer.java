package io.halite.server;

import io.halite.server.api.Api;
import io.halite.server.avatica.AvaticaEndpoint;
import io.halite.server.core.ServerCore;
import io.halite.server.core.ServerSettings;
import io.halite.server.driver.DriverEndpoint;
import io.halite.server.http.BrowserLogins;
import io.halite.server.http.Route;
import io.halite.server.http.WebServer;
import io.halite.server.page.Page;
import io.halite.server.postgres.PostgresListener;
import io.halite.session.Session;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A database on the network, until it is closed. */
public final class HaliteServer implements AutoCloseable {
  private final ServerCore core;
  private final List<Route> routes = new ArrayList<>();
  private final WebServer web;
  private final @Nullable PostgresListener postgres;
  private boolean closed;

  private HaliteServer(ServerCore core) {
    this.core = core;
    routes.add(new AvaticaEndpoint(core).route());
    routes.add(new DriverEndpoint(core).route());
    BrowserLogins browsers = new BrowserLogins(core, System::nanoTime);
    routes.addAll(Api.routes(core, browsers));
    routes.addAll(new Page().routes());
    web = new WebServer(core, browsers, routes);
    Integer postgresPort = core.settings().listening().postgresPort();
    try {
      postgres = postgresPort == null ? null : new PostgresListener(core, postgresPort);
    } catch (RuntimeException failure) {
      web.close();
      throw failure;
    }
  }

  /** Takes over a session that has no user, and closes it if the server cannot start. */
  public static HaliteServer start(Session root, ServerSettings settings) {
    ServerCore core = new ServerCore(root, settings);
    try {
      return new HaliteServer(core);
    } catch (RuntimeException failure) {
      core.close();
      throw failure;
    }
  }

  /** Where the page, HTTP and Avatica are served, with no path. */
  public URI uri() {
    return web.uri();
  }

  public String jdbcUrl() {
    boolean tls = core.settings().listening().tls() != null;
    return "jdbc:halite://" + uri().getAuthority() + (tls ? ";tls=true" : "");
  }

  /** As psql takes it. Empty if that protocol is off. */
  public Optional<URI> postgresUri() {
    return Optional.ofNullable(postgres)
        .map(
            listener ->
                URI.create("postgresql://" + uri().getHost() + ":" + listener.port() + "/halite"));
  }

  List<Route> routes() {
    return routes;
  }

  /** Drains, and then closes the ports and the database. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (core;
        web;
        postgres) {
      core.drain();
    }
  }
}
