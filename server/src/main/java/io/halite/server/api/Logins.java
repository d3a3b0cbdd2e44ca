package io.halite.server.api;

import io.halite.access.User;
import io.halite.server.core.ServerCore;
import io.halite.server.http.BrowserLogins;
import io.halite.server.http.Exchange;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Map;

/** {@code /api/login}, where the web page trades a password for a login that expires. */
record Logins(ServerCore core, BrowserLogins browsers) {
  void open(Exchange exchange) throws IOException {
    exchange.reply(Map.of("token", browsers.logIn(exchange)));
  }

  void show(Exchange exchange) throws IOException {
    User user = exchange.user();
    exchange.reply(Map.of("user", user.name(), "admin", core.isAdmin(user)));
  }

  void close(Exchange exchange) {
    browsers.logOut(exchange);
    exchange.status(HttpURLConnection.HTTP_NO_CONTENT);
  }
}
