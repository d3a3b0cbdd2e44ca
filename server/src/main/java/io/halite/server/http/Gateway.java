package io.halite.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.BaseEncoding;
import io.halite.access.User;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.server.core.ServerCore;
import io.halite.server.http.Route.Audience;
import io.halite.server.http.Route.Endpoint;
import io.halite.session.Failures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Checks a request, hands it to its route, and turns any failure into a reply. */
final class Gateway extends Handler.Abstract {
  private static final String BASIC = "Basic ";
  private static final Endpoint NO_CONTENT = exchange -> exchange.status(HttpStatus.NO_CONTENT_204);

  private record Match(Route route, List<String> variables) {}

  private final ServerCore core;
  private final BrowserLogins browsers;
  private final List<Route> routes;
  private final Sites sites;

  Gateway(ServerCore core, BrowserLogins browsers, List<Route> routes) {
    this.browsers = browsers;
    this.core = core;
    this.routes = List.copyOf(routes);
    sites = new Sites(core.settings());
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A socket is not idle while the engine works for it. A read or write that stalls still fails.
    request.addIdleTimeoutListener(timeout -> false);
    HttpFields.Mutable headers = response.getHeaders();
    headers.put(HttpHeader.CACHE_CONTROL, "no-store");
    headers.put("X-Content-Type-Options", "nosniff");
    headers.put("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    try (Exchange exchange = new Exchange(request, response, core.settings().limits())) {
      serve(exchange, request, headers);
      exchange.finish();
    } catch (IOException | RuntimeException | Error broken) {
      // Jetty then closes the socket with the reply unfinished, which no client takes for success.
      callback.failed(broken);
      return true;
    }
    callback.succeeded();
    return true;
  }

  private void serve(Exchange exchange, Request request, HttpFields.Mutable headers)
      throws IOException {
    Endpoint endpoint = NO_CONTENT;
    try {
      sites.checkHost(request);
      boolean preflight =
          sites.checkOrigin(request, headers) && request.getMethod().equals("OPTIONS");
      if (!preflight) {
        Match match = find(request, headers);
        endpoint = match.route().endpoint();
        exchange.setVariables(match.variables());
        if (match.route().audience() != Audience.ANYONE) {
          exchange.setUser(admit(request, headers, match.route().audience()));
        }
      }
      endpoint.serve(exchange);
    } catch (RuntimeException | Error thrown) {
      if (exchange.hasBegun()) {
        exchange.flush();
        throw thrown;
      }
      HaliteException failure = Failures.explain(thrown);
      int status = thrown instanceof Refusal own ? own.status() : Problem.status(failure.code());
      // The challenge would put the browser's own dialog in front of the page's.
      if (status == HttpStatus.UNAUTHORIZED_401 && !BrowserLogins.comesFromPage(request)) {
        headers.put(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"Halite\", charset=\"UTF-8\"");
      }
      exchange.status(status);
      exchange.reply(endpoint.describe(failure));
    }
  }

  private Match find(Request request, HttpFields.Mutable headers) {
    List<String> segments = segments(request.getHttpURI().getPath());
    List<String> methods = new ArrayList<>();
    for (Route route : routes) {
      List<String> variables = route.match(segments);
      if (variables != null) {
        if (route.method().equals(request.getMethod())) {
          return new Match(route, variables);
        }
        methods.add(route.method());
      }
    }
    String hint = "; GET /api/openapi.json describes the API";
    if (methods.isEmpty()) {
      throw new Refusal(
          HttpStatus.NOT_FOUND_404,
          ErrorCode.UNDEFINED_OBJECT.error("There is no such path" + hint));
    }
    String allowed = String.join(", ", methods);
    headers.put(HttpHeader.ALLOW, allowed);
    throw new Refusal(
        HttpStatus.METHOD_NOT_ALLOWED_405,
        ErrorCode.NOT_SUPPORTED.error("This path takes " + allowed + hint));
  }

  private static List<String> segments(String path) {
    try {
      return Splitter.on('/')
          .splitToStream(path)
          .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
          .toList();
    } catch (IllegalArgumentException malformed) {
      throw ErrorCode.PROTOCOL_VIOLATION.error("The path has a malformed escape", malformed);
    }
  }

  private User admit(Request request, HttpFields.Mutable headers, Audience audience) {
    User user =
        BrowserLogins.comesFromPage(request) && audience != Audience.USERS_BY_PASSWORD
            ? browsers.admit(request)
            : logIn(request, headers);
    if (audience == Audience.ADMINS && !core.isAdmin(user)) {
      throw ErrorCode.PERMISSION_DENIED.error("This needs ADMIN on the database");
    }
    return user;
  }

  private User logIn(Request request, HttpFields.Mutable headers) {
    String credential = credential(request.getHeaders());
    int colon = credential.indexOf(':');
    if (colon < 0) {
      throw ErrorCode.INVALID_AUTHORIZATION.error(
          "Give a user name and a password, by Basic authentication");
    }
    InetSocketAddress peer =
        (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
    try {
      return core.logins()
          .logIn(credential.substring(0, colon), credential.substring(colon + 1), peer);
    } catch (HaliteException refused) {
      headers.put(HttpHeader.CONNECTION, "close");
      throw refused;
    }
  }

  /** Empty if there is none that can be read. */
  private static String credential(HttpFields headers) {
    String header = headers.get(HttpHeader.AUTHORIZATION);
    if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return "";
    }
    String encoded = header.substring(BASIC.length()).strip();
    BaseEncoding base64 = BaseEncoding.base64();
    return base64.canDecode(encoded) ? new String(base64.decode(encoded), UTF_8) : "";
  }
}
