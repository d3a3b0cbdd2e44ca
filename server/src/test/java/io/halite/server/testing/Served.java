package io.halite.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.halite.access.Grant;
import io.halite.access.QuickPasswords;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.access.User;
import io.halite.catalog.Catalog;
import io.halite.server.HaliteServer;
import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings;
import io.halite.server.http.Exchange;
import io.halite.session.Session;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A server on free loopback ports, for the database in {@code db} under a folder that is its root.
 * It has the user {@code admin}, and each user's password is {@link #password}.
 */
public final class Served implements AutoCloseable {
  public static final String ADMIN = "admin";
  public static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  public final HaliteServer server;

  /** With these users too, who have no grant. */
  public Served(Path folder, String... users) {
    this(folder, settings -> settings, users);
  }

  public Served(Path folder, ServerLimits limits, String... users) {
    this(folder, settings -> settings.with(limits), users);
  }

  public Served(Path folder, UnaryOperator<ServerSettings> change, String... users) {
    Path database = folder.resolve("db");
    try (Catalog catalog = Catalog.open(database)) {
      add(catalog, ADMIN, List.of(new Grant(ADMIN, Right.ADMIN, Target.DATABASE, null)));
      for (String user : users) {
        add(catalog, user, List.of());
      }
    }
    server =
        HaliteServer.start(
            Session.open(database, Map.of()),
            change.apply(ServerSettings.onLoopback(List.of(folder))));
  }

  private static void add(Catalog catalog, String name, List<Grant> grants) {
    User user = User.create(name, QuickPasswords.of(password(name)));
    catalog.commit(
        version -> version.withAccess(version.access().withUser(user).withGrants(grants)));
  }

  public static String password(String user) {
    return "pass:wörd of " + user;
  }

  public static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** For Halite's driver. */
  public String url(String user) {
    return server.jdbcUrl() + ";user=" + user + ";password=" + password(user);
  }

  public Connection connect(String user) throws SQLException {
    return DriverManager.getConnection(url(user));
  }

  /** Through the stock client. */
  public Connection avatica(String user, String serialization) throws SQLException {
    return DriverManager.getConnection(avaticaUrl(user, serialization));
  }

  public String avaticaUrl(String user, String serialization) {
    return "jdbc:avatica:remote:url=%s;serialization=%s;authentication=BASIC;avatica_user=%s;avatica_password=%s"
        .formatted(server.uri(), serialization, user, password(user));
  }

  /** A request with a JSON body, which may be empty, from a user or from null for nobody. */
  public HttpRequest.Builder request(String user, String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.uri().resolve(path))
            .method(method, BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    return user == null ? request : request.header("Authorization", basic(user, password(user)));
  }

  public HttpResponse<String> send(String user, String method, String path, String body)
      throws IOException, InterruptedException {
    return send(request(user, method, path, body));
  }

  public static HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return HTTP.send(request.build(), BodyHandlers.ofString());
  }

  /** Sends the admin's request as it is written, and leaves the reply to be read. */
  public Socket socket(String firstLines, String body) throws IOException {
    Socket socket = new Socket(server.uri().getHost(), server.uri().getPort());
    String request =
        String.join(
            "\r\n",
            firstLines,
            "Authorization: " + basic(ADMIN, password(ADMIN)),
            "Content-Type: application/json",
            "Content-Length: " + body.getBytes(UTF_8).length,
            "",
            body);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  public static String query(String sql) {
    return Exchange.JSON.createObjectNode().put("sql", sql).toString();
  }

  public static JsonNode json(HttpResponse<String> reply) throws IOException {
    return Exchange.JSON.readTree(reply.body());
  }

  @Override
  public void close() {
    server.close();
  }
}
