package io.halite.server.api;

import static io.halite.server.http.Route.Audience.ADMINS;
import static io.halite.server.http.Route.Audience.ANYONE;
import static io.halite.server.http.Route.Audience.USERS;
import static io.halite.server.http.Route.Audience.USERS_BY_PASSWORD;

import com.google.common.io.Resources;
import io.halite.server.core.Metrics;
import io.halite.server.core.ServerCore;
import io.halite.server.http.BrowserLogins;
import io.halite.server.http.Exchange;
import io.halite.server.http.Route;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;

/** The API's routes. A test holds {@code openapi.json} to them. */
public final class Api {
  private Api() {}

  public static List<Route> routes(ServerCore core, BrowserLogins browsers) {
    Logins logins = new Logins(core, browsers);
    Models models = new Models(core);
    Jobs jobs = new Jobs(core);
    return List.of(
        new Route("POST", "/api/query", USERS, new Queries(core)),
        new Route("POST", "/api/preview", USERS, new Previews(core)),
        new Route("GET", "/api/files", ADMINS, new Folders(core.settings().roots())),
        new Route("POST", "/api/login", USERS_BY_PASSWORD, logins::open),
        new Route("GET", "/api/login", USERS, logins::show),
        new Route("DELETE", "/api/login", USERS, logins::close),
        new Route("GET", "/api/models", USERS, models::list),
        new Route("GET", "/api/models/{name}", USERS, models::show),
        new Route("PUT", "/api/models/{name}", USERS, models::save),
        new Route("DELETE", "/api/models/{name}", USERS, models::drop),
        new Route("POST", "/api/models/{name}/builds", USERS, jobs::build),
        new Route("GET", "/api/jobs", USERS, jobs::list),
        new Route("GET", "/api/jobs/{id}", USERS, jobs::show),
        new Route("POST", "/api/jobs/{id}/cancel", USERS, jobs::cancel),
        new Route("POST", "/api/jobs/{id}/retry", USERS, jobs::retry),
        new Route("POST", "/kylin/api/query", USERS, new KylinQueries(core)),
        new Route("GET", "/api/health", ANYONE, exchange -> health(core, exchange)),
        new Route("GET", "/api/openapi.json", ANYONE, Api::describe),
        new Route(
            "GET",
            "/metrics",
            ADMINS,
            exchange -> core.metrics().write(exchange.output(Metrics.CONTENT_TYPE))));
  }

  private static void health(ServerCore core, Exchange exchange) throws IOException {
    boolean draining = core.isDraining();
    exchange.status(draining ? HttpURLConnection.HTTP_UNAVAILABLE : HttpURLConnection.HTTP_OK);
    exchange.reply(Map.of("status", draining ? "draining" : "ok"));
  }

  private static void describe(Exchange exchange) throws IOException {
    Resources.copy(
        Resources.getResource(Api.class, "openapi.json"), exchange.output(Exchange.JSON_TYPE));
  }
}
