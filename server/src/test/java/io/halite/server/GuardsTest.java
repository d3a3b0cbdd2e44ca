package io.halite.server;

import static io.halite.server.testing.Served.ADMIN;
import static io.halite.server.testing.Served.json;
import static io.halite.server.testing.Served.query;
import static io.halite.testing.WithWarehouse.assertState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.server.core.ServerLimits;
import io.halite.server.core.ServerSettings;
import io.halite.server.core.ServerSettings.Listening;
import io.halite.server.core.Tls;
import io.halite.server.testing.Served;
import io.halite.server.testing.WithServer;
import io.halite.testing.Client;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What keeps a server safe with no option given. */
class GuardsTest extends WithServer {
  private static final ServerLimits USUAL = ServerLimits.DEFAULTS;
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration LONG = Duration.ofMinutes(5);

  private static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  /** Only the settings are made, so nothing listens there. */
  @Test
  void plainTextBeyondLoopbackNeedsItsFlag() throws Exception {
    InetAddress every = InetAddress.getByAddress(new byte[4]);
    assertThatThrownBy(() -> new Listening(every, 0, null, null, false))
        .hasMessageContaining("--allow-plain-text");
    assertThat(new Listening(every, 0, null, null, true).plainText()).isTrue();
  }

  @Test
  void otherSitesAreRefusedByHostAndByOrigin() throws Exception {
    served =
        new Served(
            folder,
            usual ->
                new ServerSettings(
                    usual.listening(),
                    usual.roots(),
                    List.of("cubes.example"),
                    List.of("https://bi.example"),
                    USUAL));
    for (String host : List.of("localhost:1", "127.0.0.1", "[::1]:80", "CUBES.example")) {
      assertThat(statusForHost(host)).as(host).isEqualTo("200");
    }
    for (String host : List.of("other.example", "localhost.example", "127.0.0.1.example")) {
      assertThat(statusForHost(host)).as(host).isEqualTo("421");
    }
    String own = served.server.uri().toString();
    for (String origin : List.of("https://other.example", "null", own + "1", "http://bi.example")) {
      assertThat(fromOrigin("POST", origin).statusCode()).as(origin).isEqualTo(403);
    }
    assertThat(fromOrigin("POST", own).statusCode()).isEqualTo(200);
    for (String method : List.of("OPTIONS", "POST")) {
      HttpResponse<String> reply = fromOrigin(method, "https://bi.example");
      assertThat(reply.statusCode()).isBetween(200, 204);
      assertThat(reply.headers().firstValue("Access-Control-Allow-Origin"))
          .hasValue("https://bi.example");
    }
  }

  private String statusForHost(String host) throws IOException {
    try (Socket socket = served.socket("GET /api/health HTTP/1.1\r\nHost: " + host, "")) {
      return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
    }
  }

  private HttpResponse<String> fromOrigin(String method, String origin) throws Exception {
    return Served.send(
        served.request(ADMIN, method, "/api/query", query("SELECT 1")).header("Origin", origin));
  }

  @Test
  void aRequestPastTheSizeLimitIsRefusedWhetherOrNotItSaysSo() throws Exception {
    served = new Served(folder, new ServerLimits(500, 9, 9, LONG, LONG, LONG, LONG));
    String sql = "SELECT 1" + " ".repeat(500);
    assertThat(served.send(ADMIN, "POST", "/api/query", query(sql)).statusCode()).isEqualTo(413);
    var chunked =
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(query(sql).getBytes(UTF_8)));
    assertThat(
            Served.send(served.request(ADMIN, "POST", "/api/query", "").POST(chunked)).statusCode())
        .isEqualTo(413);
    try (Connection connection = served.connect(ADMIN)) {
      assertState("54000", () -> lines(connection, sql));
      assertThat(lines(connection, "SELECT 1")).containsExactly("1");
      // More than the socket's buffers hold, so the refusal comes while it is being sent.
      assertState("54000", () -> lines(connection, " ".repeat(20 << 20)));
    }
  }

  @Test
  void aRefusedRequestWhoseBodyComesLateLeavesItsSocketUsable() throws Exception {
    served = new Served(folder);
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), served.server.uri().getPort())) {
      String head = "POST /api/query HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      Thread.sleep(SHORT.toMillis());
      socket.getOutputStream().write("{}GET /api/health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("401 Unauthorized", "200 OK");
    }
  }

  @Test
  void aClientThatHangsUpOrCancelsGivesUpItsTurn() throws Exception {
    start(new Served(folder, USUAL.withQueries(1, SHORT, LONG)));
    try (Socket unused =
        served.socket("POST /api/query HTTP/1.1\r\nHost: localhost", query(ENDLESS))) {
      awaitEndless(1, "TRUE");
      HttpResponse<String> busy = served.send(ADMIN, "POST", "/api/query", query("SELECT 1"));
      assertThat(busy.statusCode()).isEqualTo(429);
      assertThat(json(busy).at("/error/message").asText()).contains("1 concurrent");
    }
    awaitEndless(1, "sql_state = '57014'");
    try (Connection connection = served.connect(ADMIN)) {
      Statement statement = connection.createStatement();
      var running = inBackground(() -> assertState("57014", () -> statement.execute(ENDLESS)));
      awaitEndless(2, "TRUE");
      statement.cancel();
      running.get();
      awaitEndless(2, "sql_state = '57014'");
    }
  }

  @Test
  void theDriverGivesAConnectionUpAtItsNetworkTimeout() throws Exception {
    start(new Served(folder));
    try (Connection connection = served.connect(ADMIN)) {
      connection.setNetworkTimeout(Runnable::run, (int) LONG.toMillis());
      assertThat(lines(connection, "SELECT 1")).containsExactly("1");
      assertState("22023", () -> connection.setNetworkTimeout(Runnable::run, -1));
      connection.setNetworkTimeout(Runnable::run, (int) SHORT.toMillis());
      assertThat(connection.getNetworkTimeout()).isEqualTo(SHORT.toMillis());
      assertState("08006", () -> lines(connection, ENDLESS));
      assertThat(connection.isClosed()).isTrue();
    }
  }

  @Test
  void aStatementStopsAtTheTimeLimit() throws Exception {
    start(new Served(folder, USUAL.withQueries(1, LONG, SHORT)));
    assertThat(
            json(served.send(ADMIN, "POST", "/api/query", query(ENDLESS)))
                .at("/error/message")
                .asText())
        .contains("limit of 0.1 s");
  }

  @Test
  void connectionsAreLimitedButAnAbandonedOneMakesRoom() throws Exception {
    served = new Served(folder, USUAL.withConnections(1, LONG));
    try (Connection unused = served.connect(ADMIN)) {
      assertState("53300", () -> served.connect(ADMIN));
      assertThat(served.send(ADMIN, "GET", "/metrics", "").body()).contains("halite_connections 1");
    }
    String open = "{\"request\": \"openConnection\", \"connectionId\": \"c\"}";
    try (Socket socket = served.socket("POST / HTTP/1.0", open)) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains("200 OK");
    }
    Client.await(() -> served.send(ADMIN, "GET", "/api/models", "").statusCode() == 200);
  }

  @Test
  @Tag("cluster")
  void anIdleConnectionIsClosedAndABusyOneIsNot() throws Exception {
    ServerLimits limits = USUAL.withConnections(9, Duration.ofSeconds(3));
    start(new Served(folder, limits.withQueries(9, LONG, Duration.ofSeconds(4))));
    try (Connection idle = served.connect(ADMIN);
        Connection busy = served.connect(ADMIN)) {
      assertThat(assertState("57014", () -> lines(busy, ENDLESS)).getMessage())
          .contains("limit of 4");
      Client.await(
          () -> !served.send(ADMIN, "GET", "/metrics", "").body().contains("halite_connections 2"));
      assertState("08003", () -> lines(idle, "SELECT 1"));
      assertThat(idle.isClosed()).isTrue();
    }
  }

  @Test
  void failedLoginsAreSlowedButLockNobodyOut() throws Exception {
    served = new Served(folder);
    long start = System.nanoTime();
    for (int i = 0; i < 2; i++) {
      assertState("28P01", () -> DriverManager.getConnection(served.url(ADMIN) + "x"));
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(300));
    assertThat(served.send(ADMIN, "GET", "/metrics", "").body())
        .contains("halite_failed_logins_total 2");
  }

  @Test
  void aDrainRefusesNewWorkAndCancelsWhatOutlastsIt() throws Exception {
    start(new Served(folder, new ServerLimits(9999, 9, 9, LONG, LONG, LONG, SHORT)));
    try (Connection connection = served.connect(ADMIN)) {
      var running = inBackground(() -> assertState("57014", () -> lines(connection, ENDLESS)));
      awaitEndless(1, "TRUE");
      served.close();
      assertThat(running.get().getMessage()).contains("shutting down");
    }
  }

  @Test
  @Tag("cluster")
  void tlsServesOnlyThoseWhoSpeakItAndTrustIt() throws Exception {
    Path store = folder.resolve("keys.p12");
    String options =
        "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass secret -keystore";
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.command().addAll(List.of(options.split(" ")));
    keytool.command().add(store.toString());
    assertThat(keytool.start().waitFor()).isZero();
    assertThatThrownBy(() -> Tls.load(store, "wrong".toCharArray()))
        .hasMessageContaining("cannot be used");
    Listening secure =
        new Listening(
            InetAddress.getLoopbackAddress(),
            0,
            null,
            Tls.load(store, "secret".toCharArray()),
            false);
    start(new Served(folder, usual -> usual.with(secure)));

    String trusting = served.url(ADMIN) + ";trust_store=" + store + ";trust_store_password=secret";
    try (Connection connection = DriverManager.getConnection(trusting)) {
      Statement statement = connection.createStatement();
      try (ResultSet rows = statement.executeQuery("SELECT a.x FROM t a, t b, t c")) {
        assertThat(rows.next()).isTrue();
      }
      var running = inBackground(() -> assertState("57014", () -> statement.execute(ENDLESS)));
      awaitEndless(1, "TRUE");
      statement.cancel();
      running.get();
      awaitEndless(1, "sql_state = '57014'");
    }
    assertThat(refusal(served.url(ADMIN))).contains("certification path");
    assertThat(refusal(trusting.replace("127.0.0.1", "localhost"))).contains("localhost found");
    assertThat(refusal(served.url(ADMIN).replace(";tls=true", ""))).contains("tls=true");
  }

  private static String refusal(String url) {
    SQLException failure = assertState("08006", () -> DriverManager.getConnection(url));
    return failure.getMessage();
  }
}
